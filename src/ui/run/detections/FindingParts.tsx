import type { FindingCard } from '../../../engine/findings';
import { compact, duration } from '../../../trace/wording';
import { Badge } from '../../kit/Badge';
import { Disclosure } from '../../kit/Disclosure';

export function FindingTitle({ card: { title, rank } }: { card: FindingCard }) {
  return (
    <span className="flex flex-wrap items-center justify-between gap-x-2">
      <span className="font-semibold">{title}</span>
      {rank === 0 && (
        <Badge tone="warning" title="The earliest step that did not end normally and that the answer depended on.">
          first divergence
        </Badge>
      )}
      {rank !== undefined && rank > 0 && <Badge title="A later candidate for the first divergence.">runner-up</Badge>}
    </span>
  );
}

export function FindingFigures({ card: { type, tokens, time } }: { card: FindingCard }) {
  const figures = [!type && 'A lead, not a proven fault', tokens > 0 && `${compact(tokens)} tokens`, time > 0 && duration(time)];
  return (
    <span className="block text-xs text-muted empty:hidden" title="Tokens and time are those of the work that the fault spoiled.">
      {figures.filter(Boolean).join(' · ')}
    </span>
  );
}

export const FailureMode = ({ mast: { mode, name } }: { mast: { mode: string; name: string } }) => (
  <Disclosure label="Failure mode">
    MAST {mode} {name}
  </Disclosure>
);

export const QUOTE = 'border-l-2 border-warning/40 pl-2 text-xs';
