import type { MergeDetail, MergeInput } from '../../../api/merges';
import { grouped } from '../../../trace/wording';
import { Badge, type Tone } from '../../kit/Badge';
import { Fields, NotRecorded, Section, type Field } from '../../kit/Fields';
import { LongText } from '../../kit/LongText';
import { Marked } from '../../kit/Marked';
import { Paged } from '../../kit/Paged';
import { EachMerge, InputName, InputOutputText, ReachBadge } from './MergeParts';

const REVIEW_TONES = new Map<string, Tone>([
  ['approved', 'good'],
  ['edited', 'warning'],
  ['rejected', 'error'],
]);

const Reason = ({ title, text }: { title: string; text: string | null | undefined }) => (
  <div className="min-w-0 px-3 py-2">
    <p className="text-xs text-muted">{title}</p>
    <p>{text == null ? <NotRecorded /> : <LongText text={text} />}</p>
  </div>
);

const Result = ({ input, isRaw }: { input: MergeInput; isRaw: boolean }) => (
  <div className="space-y-1.5 p-3">
    <p className="flex flex-wrap items-center justify-between gap-x-2">
      <InputName input={input} />
      <ReachBadge input={input} />
    </p>
    {input.matched && !isRaw ? <Marked marked={input.matched} tone="found" /> : <InputOutputText input={input} isRaw={isRaw} />}
  </div>
);

const Results = ({ inputs, isRaw }: { inputs: MergeInput[]; isRaw: boolean }) => (
  <Paged items={inputs} size={20}>
    {(input) => (
      <div key={input.spanId} className="rounded-lg border">
        <Result input={input} isRaw={isRaw} />
      </div>
    )}
  </Paged>
);

function MergeCall({ merge }: { merge: MergeDetail }) {
  const missing = <NotRecorded />;
  const fields: Field[] = [
    ['Model', merge.model ?? missing],
    ...Object.entries(merge.settings),
    ['Prompt id', merge.promptId],
    ['Tokens', merge.tokens > 0 ? grouped(merge.tokens) : missing],
    ['Stop reason', merge.stopReason?.replaceAll('_', ' ') ?? missing],
    ['Human review', merge.humanReview ? <Badge tone={REVIEW_TONES.get(merge.humanReview)}>{merge.humanReview}</Badge> : missing],
  ];
  return <Fields fields={fields} />;
}

export function ExclusionsPanel() {
  return (
    <EachMerge heading="excluded">
      {(merge, isRaw) => (
        <>
          {merge.cut && (
            <p className="text-warning">
              This merge’s record is cut off, probably by an attribute length limit. Results and reasons may be missing below, and
              the last reason may be incomplete.
            </p>
          )}
          <Section title="Excluded">
            {merge.excluded.length === 0 && (
              <p className="text-muted">
                {merge.unknown.length + merge.unmentioned.length > 0 || merge.cut
                  ? 'No result is known to have been dropped.'
                  : 'This merge dropped no result.'}
              </p>
            )}
            <Paged items={merge.excluded} size={20}>
              {(input) => (
                <article key={input.spanId} className="divide-y overflow-hidden rounded-lg border wrap-anywhere">
                  <Result input={input} isRaw={isRaw} />
                  <div className="grid grid-cols-2 divide-x bg-sunken">
                    <Reason title="Why it was dropped" text={input.reason} />
                    <Reason title="Why it was delegated" text={input.delegationReason} />
                  </div>
                </article>
              )}
            </Paged>
          </Section>
          {merge.unmentioned.length > 0 && (
            <Section title="Neither selected nor excluded">
              <p className="text-muted">
                These agents started before the merge, beside its other workers. Its record does not say what became of their
                results.
              </p>
              <Results inputs={merge.unmentioned} isRaw={isRaw} />
            </Section>
          )}
          {(merge.selected.length > 0 || merge.unknown.length === 0) && (
            <Section title="Selected">
              {merge.selected.length === 0 && <p className="text-muted">This merge names no result as used.</p>}
              <Results inputs={merge.selected} isRaw={isRaw} />
            </Section>
          )}
          {merge.unknown.length > 0 && (
            <Section title="Cannot tell">
              <p className="text-muted">
                The prompt or the result is not recorded in full, or the result is too short to look for, or it may be there in
                other words.
              </p>
              <Results inputs={merge.unknown} isRaw={isRaw} />
            </Section>
          )}
          <Section title="The merge itself">
            <MergeCall merge={merge} />
          </Section>
        </>
      )}
    </EachMerge>
  );
}
