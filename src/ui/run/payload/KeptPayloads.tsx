import { useQuery } from '@tanstack/react-query';
import { loadPayload, placeOf, type LoadedPayload, type PayloadPlace } from '../../../sources/payloads';
import { FailureNote } from '../../app/FailureNote';
import { Badge, type Tone } from '../../kit/Badge';
import { useRawText } from '../../kit/text-buttons';
import { Code } from '../../kit/Empty';
import { Section } from '../../kit/Fields';
import { catalogQuery } from '../../state/catalog-query';
import { useHome, useHost } from '../../state/hooks';
import { PayloadView } from '../span/PayloadView';
import type { NamedPayload } from './kept-payloads';

const CHECKS: Record<LoadedPayload['check'], [Tone, label: string, warning?: string]> = {
  matches: ['good', 'matches its hash'],
  differs: [
    'error',
    'does not match its hash',
    'This is not the text that the span recorded. It may have been changed or redacted since.',
  ],
  'no-hash': ['neutral', 'no hash to check'],
  unchecked: ['warning', 'hash not checked', 'Only a whole SHA-256 hash can be checked, and only on HTTPS or loopback.'],
};

function Loadable({ payload, place }: { payload: NamedPayload; place: PayloadPlace }) {
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['payload', payload],
    queryFn: ({ signal }) => loadPayload(place, payload, signal),
    // What a trace names is never fetched unasked.
    enabled: false,
  });
  const name = payload.name.toLowerCase();
  const [isRaw, buttons] = useRawText(data?.text ?? '', name);
  if (!data) {
    return (
      <div className="space-y-2">
        <button className="control" disabled={isFetching} onClick={() => refetch()}>
          {isFetching ? 'Loading' : 'Load'} the {name}
        </button>
        {error && <FailureNote error={error} />}
      </div>
    );
  }
  const [tone, label, warning] = CHECKS[data.check];
  return (
    <section aria-label={`Stored ${name}`} className="space-y-2 rounded-lg border p-3">
      <div className="flex items-center gap-2">
        <span className="flex-1 font-medium">{payload.name}</span>
        <Badge tone={tone}>{label}</Badge>
        {buttons}
      </div>
      {warning && <p className="text-warning">{warning}</p>}
      <PayloadView payload={{ text: data.text }} isRaw={isRaw} isBare />
    </section>
  );
}

/** Texts that a span holds by reference or by hash alone. */
export default function KeptPayloads({ payloads }: { payloads: NamedPayload[] }) {
  const isApp = useHome() === 'app';
  const { data: catalog } = useQuery({ ...catalogQuery(useHost()), enabled: isApp });
  const rows = payloads.flatMap((payload) => {
    const place = catalog && placeOf(catalog.payloads, payload);
    if (place) return <Loadable key={payload.name} payload={payload} place={place} />;
    // A hash alone usually stands beside its text, so without a store it needs no remark.
    if (!payload.reference || (isApp && !catalog)) return [];
    if (!isApp)
      return (
        <p key={payload.name} className="text-muted">
          This page does not hold the {payload.name.toLowerCase()} that the span refers to.
        </p>
      );
    return (
      <p key={payload.name} className="text-muted">
        No payload store covers the {payload.name.toLowerCase()}’s reference. To load it, name one under <Code>payloads</Code> in
        the config file.
      </p>
    );
  });
  return rows.length > 0 && <Section title="Kept outside the trace">{rows}</Section>;
}
