import type { Pairs } from '../../../api/span';
import { duration } from '../../../trace/wording';
import { Section } from '../../kit/Fields';
import { Highlight } from '../../kit/Highlight';
import { SpanLink } from '../../kit/links';
import { useHasMarks } from '../../kit/marks';
import { Paged } from '../../kit/Paged';
import { CopyButton, useRawText } from '../../kit/text-buttons';
import { TraceText } from '../../kit/TraceText';
import { useAnswer } from '../../state/hooks';
import { PayloadView } from './PayloadView';

function PairList({ pairs }: { pairs: Pairs }) {
  const hasMarks = useHasMarks();
  return (
    <div className="divide-y">
      <Paged items={pairs} size={100} isWanted={(pair) => pair.some(hasMarks)}>
        {([key, value]) => (
          <div key={key} className={`py-1.5 font-mono text-xs ${value.length < 60 ? 'flex flex-wrap gap-x-3' : ''}`}>
            <div className="flex items-start justify-between text-muted wrap-anywhere">
              <span>
                <Highlight text={key} />
              </span>
              {value.length >= 60 && <CopyButton text={value} what={key} />}
            </div>
            <TraceText text={value} />
          </div>
        )}
      </Paged>
    </div>
  );
}

const None = ({ what }: { what: string }) => <p className="text-muted">This span has no {what}.</p>;

export function AttributesView({ spanKey }: { spanKey: string }) {
  const { data: record } = useAnswer('spanRecord', spanKey);
  if (!record) return null;
  const origin: Pairs = [...record.resource, ...(record.scope ? [['instrumentation scope', record.scope] as Pairs[number]] : [])];
  return (
    <div className="space-y-4">
      {record.attributes.length > 0 ? <PairList pairs={record.attributes} /> : <None what="attributes" />}
      {origin.length > 0 && (
        <Section title="Resource">
          <PairList pairs={origin} />
        </Section>
      )}
    </div>
  );
}

export function EventsView({ spanKey }: { spanKey: string }) {
  const { data: record } = useAnswer('spanRecord', spanKey);
  const hasMarks = useHasMarks();
  if (!record) return null;
  if (record.events.length + record.links.length === 0) return <None what="events or links" />;
  return (
    <div className="space-y-3">
      <Paged items={record.events} size={30} isWanted={({ name, attributes }) => [name, ...attributes.flat()].some(hasMarks)}>
        {({ name, at, attributes }, index) => (
          <div key={index} className="rounded-lg border px-3 py-2">
            <p className="flex justify-between gap-2 font-medium wrap-anywhere">
              <span>
                <Highlight text={name} />
              </span>
              <span className="shrink-0 text-xs font-normal text-muted">at {duration(at)}</span>
            </p>
            <PairList pairs={attributes} />
          </div>
        )}
      </Paged>
      {record.links.length > 0 && (
        <Section title="Links">
          <Paged items={record.links} size={30} isWanted={({ attributes }) => attributes.flat().some(hasMarks)}>
            {({ span, spanId, traceId, attributes }, index) => (
              <div key={index} className="rounded-lg border px-3 py-2 wrap-anywhere">
                {span ? (
                  <SpanLink span={span} />
                ) : (
                  <p className="text-muted">{`Span ${spanId} of trace ${traceId}, which is not in this run`}</p>
                )}
                <PairList pairs={attributes} />
              </div>
            )}
          </Paged>
        </Section>
      )}
    </div>
  );
}

export function RawView({ spanKey }: { spanKey: string }) {
  const { data: record } = useAnswer('spanRecord', spanKey);
  const [isRaw, buttons] = useRawText(record?.raw ?? '', 'record');
  if (!record) return null;
  const aside = <span className="flex items-center gap-1.5">{buttons}</span>;
  return (
    <Section title="The record in the input" aside={aside}>
      <PayloadView payload={{ text: record.raw }} isRaw={isRaw} />
    </Section>
  );
}
