import { useState, type ReactNode } from 'react';
import type { MergeDetail, MergeInput } from '../../../api/merges';
import { AgentDot } from '../../kit/Agent';
import { Badge, type Tone } from '../../kit/Badge';
import { HowToRecord } from '../../kit/Disclosure';
import { Code } from '../../kit/Empty';
import { EvidenceBadge, NotRecorded } from '../../kit/Fields';
import { KindIcon } from '../../kit/KindIcon';
import { SpanLink } from '../../kit/links';
import { Paged } from '../../kit/Paged';
import { CopyButton, RawSwitch } from '../../kit/text-buttons';
import { RawText, TraceText } from '../../kit/TraceText';
import { useAnswer } from '../../state/hooks';

const EXAMPLE = `span.setAttributes({
 'merge.selected_output_refs':
   [billingId, policyId],
 'merge.excluded_output_refs':
   [shippingId],
 'merge.exclusion_reason':
   'Inconclusive.',
 'merge.conflicts':
   JSON.stringify([{
     a: billingId, b: policyId,
     description: 'Who pays?',
     resolution: 'Ledger wins.',
   }]),
});`;

function NoMergeRecord() {
  return (
    <div className="space-y-3 p-4">
      <p className="font-medium">This trace has no merge record</p>
      <p className="text-muted">So it does not say which results were used, dropped or in conflict.</p>
      <HowToRecord>
        <p>
          Start a span beside the workers where their results are combined, and name their span ids in <Code>merge.*</Code>{' '}
          attributes:
        </p>
        <div className="flex items-start justify-between rounded-lg border bg-sunken p-3">
          <pre className="min-w-0 font-mono text-xs whitespace-pre-wrap text-ink wrap-anywhere">{EXAMPLE}</pre>
          <CopyButton text={EXAMPLE} what="example" />
        </div>
      </HowToRecord>
    </div>
  );
}

type Body = (merge: MergeDetail, isRaw: boolean) => ReactNode;

function OneMerge({ position, children }: { position: number; children: Body }) {
  const { data: merge } = useAnswer('mergeDetail', position);
  const [isRaw, setRaw] = useState(false);
  if (!merge) return <div aria-busy className="h-32" />;
  return (
    <section className="space-y-4">
      <div className="flex items-center justify-between gap-2">
        <h2 className="flex flex-wrap items-center gap-2 text-[15px] font-semibold">
          <KindIcon kind="merge" agent={merge.span.agent} />
          <SpanLink span={merge.span} />
          <EvidenceBadge evidence={merge.evidence} />
        </h2>
        <RawSwitch isRaw={isRaw} setRaw={setRaw} />
      </div>
      {merge.evidence === 'inferred' && (
        <div className="-mt-2 text-xs text-muted">
          No span records this merge, so it is worked out from the workers’ results and this call’s prompt.
          <HowToRecord>
            Set <Code>merge.selected_output_refs</Code> on a span where the results are combined.
          </HowToRecord>
        </div>
      )}
      {children(merge, isRaw)}
    </section>
  );
}

/** Each merge of the run under its heading, or how to record one. Those with something under `heading` come first. */
export function EachMerge({ heading, children }: { heading: 'conflicts' | 'excluded'; children: Body }) {
  const { data: positions } = useAnswer('mergeList', heading);
  if (!positions)
    return (
      <p aria-busy className="p-4 text-muted">
        Looking for merges…
      </p>
    );
  if (positions.length === 0) return <NoMergeRecord />;
  return (
    <div className="space-y-8 p-4">
      <Paged items={positions} size={5}>
        {(position) => (
          <OneMerge key={position} position={position}>
            {children}
          </OneMerge>
        )}
      </Paged>
    </div>
  );
}

const REACHES: Record<NonNullable<MergeInput['reach']>, [Tone, string]> = {
  whole: ['good', 'whole in the prompt'],
  part: ['warning', 'partly in the prompt'],
  elsewhere: ['neutral', 'reached another prompt'],
  none: ['warning', 'not in the prompt'],
  late: ['warning', 'too late'],
  unknown: ['neutral', 'cannot tell'],
};

export const ReachBadge = ({ input: { reach } }: { input: MergeInput }) =>
  reach && <Badge tone={REACHES[reach][0]}>{REACHES[reach][1]}</Badge>;

export function InputName({ input: { span, spanId }, isCut }: { input: MergeInput; isCut?: boolean }) {
  if (!span)
    return (
      <span className="text-muted wrap-anywhere">
        {isCut ? 'The id is cut off' : spanId ? `Span ${spanId}, which is not in the trace` : 'No span is named'}
      </span>
    );
  return (
    <span className="inline-flex min-w-0 items-center gap-1.5 font-semibold">
      <AgentDot agent={span.agent} />
      <SpanLink span={span} />
    </span>
  );
}

export function InputOutputText({ input: { output }, isRaw }: { input: MergeInput; isRaw: boolean }) {
  if (output) return isRaw ? <RawText text={output} /> : <TraceText text={output} isProse />;
  return (
    <p>
      Output <NotRecorded />
    </p>
  );
}
