import { useEffect, useState } from 'react';
import { watchConnection } from '../../sources/changes';
import { Badge } from '../kit/Badge';
import { useHost, useRun } from '../state/hooks';

/** Says that a run is still arriving, unless the server through which it came has stopped answering. */
export default function ArrivingBadge() {
  const { base, hasServer } = useHost();
  const input = new URLSearchParams(useRun().ref.session);
  const isOwn = (address: string) => URL.canParse(address, base) && new URL(address, base).origin === new URL(base).origin;
  const isServed = hasServer && !input.has('local') && input.getAll('url').every(isOwn);
  const [isLost, setLost] = useState(false);
  useEffect(() => {
    const abort = new AbortController();
    if (isServed) watchConnection(new URL(base), setLost, abort.signal);
    return () => abort.abort();
  }, [base, isServed]);
  return isLost ? (
    <Badge tone="warning" title="The run had not ended when the connection was lost. The page goes on when Hopscope is back.">
      not updating: Hopscope is not answering
    </Badge>
  ) : (
    <Badge tone="accent">still arriving</Badge>
  );
}
