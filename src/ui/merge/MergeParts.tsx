import type { ReactNode } from 'react';
import type { MergeDetail, MergeInput } from '../../engine/questions/merges';
import { AgentDot } from '../kit/Agent';
import { EvidenceBadge } from '../kit/Badge';
import { CopyButton } from '../kit/CopyButton';
import { Code } from '../kit/Empty';
import { NotRecorded } from '../kit/Fields';
import { KindIcon } from '../kit/KindIcon';
import { Paged } from '../kit/Paged';
import { SpanLink } from '../kit/SpanLink';
import { TraceText } from '../kit/TraceText';
import { useAnswer } from '../state/hooks';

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
      <p className="text-muted">
        So it does not say which results were used, dropped or in conflict. To record that, start a span beside the workers where
        their results are combined, and name their span ids in <Code>merge.*</Code> attributes:
      </p>
      <div className="flex items-start justify-between rounded-lg border bg-sunken p-3">
        <pre className="min-w-0 font-mono text-xs whitespace-pre-wrap wrap-anywhere">{EXAMPLE}</pre>
        <CopyButton text={EXAMPLE} what="example" />
      </div>
    </div>
  );
}

/** Each merge of the run under its heading, or how to record one. */
export function EachMerge({ children }: { children: (merge: MergeDetail) => ReactNode }) {
  const { data: merges } = useAnswer('merges');
  if (!merges) return null;
  if (merges.length === 0) return <NoMergeRecord />;
  return (
    <div className="space-y-8 p-4">
      <Paged items={merges} size={10}>
        {(merge) => (
          <section key={merge.span.key} className="space-y-4">
            <h2 className="flex items-center gap-2 text-[15px] font-semibold">
              <KindIcon kind="merge" agent={merge.span.agent} />
              <SpanLink span={merge.span} />
              <EvidenceBadge evidence={merge.evidence} />
            </h2>
            {children(merge)}
          </section>
        )}
      </Paged>
    </div>
  );
}

export function InputName({ input: { span, spanId } }: { input: MergeInput }) {
  if (!span)
    return (
      <span className="text-muted wrap-anywhere">
        {spanId ? `Span ${spanId}, which is not in the trace` : 'No span is named'}
      </span>
    );
  return (
    <span className="inline-flex min-w-0 items-center gap-1.5 font-semibold">
      <AgentDot agent={span.agent} />
      <SpanLink span={span} />
    </span>
  );
}

export const InputOutputText = ({ input }: { input: MergeInput }) =>
  input.output ? (
    <TraceText text={input.output} isProse />
  ) : (
    <p>
      Output <NotRecorded />
    </p>
  );
