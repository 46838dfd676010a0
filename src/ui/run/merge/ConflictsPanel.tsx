import type { MergeDetail, MergeInput } from '../../../api/merges';
import { Badge } from '../../kit/Badge';
import { NotRecorded } from '../../kit/Fields';
import { LongText } from '../../kit/LongText';
import { Paged } from '../../kit/Paged';
import { CutOff } from '../span/PayloadView';
import { EachMerge, InputName, InputOutputText } from './MergeParts';

function Side({ input, merge, isRaw, isCut }: { input: MergeInput; merge: MergeDetail; isRaw: boolean; isCut?: boolean }) {
  const isIn = (inputs: MergeInput[]) => inputs.some(({ spanId }) => spanId === input.spanId);
  return (
    <div className="min-w-0 space-y-1.5 p-3">
      <p className="flex flex-wrap items-center gap-x-2">
        <InputName input={input} isCut={isCut} />
        {isIn(merge.selected) && <Badge tone="good">selected</Badge>}
        {isIn(merge.excluded) && <Badge>excluded</Badge>}
      </p>
      <InputOutputText input={input} isRaw={isRaw} />
    </div>
  );
}

export function ConflictsPanel() {
  return (
    <EachMerge heading="conflicts">
      {(merge, isRaw) =>
        merge.conflicts.length === 0 ? (
          <p className="text-muted">
            {merge.evidence === 'recorded'
              ? 'This merge records no conflict.'
              : 'No conflict shows. Only structured results of parallel workers can be compared.'}
          </p>
        ) : (
          <Paged items={merge.conflicts} size={20}>
            {({ a, b, description, resolution, cut }, index) => (
              <article key={index} className="divide-y overflow-hidden rounded-lg border wrap-anywhere">
                <p className="bg-warning-soft/40 px-3 py-2 font-medium">
                  {merge.evidence === 'inferred' && <Badge tone="warning">possible conflict</Badge>}
                  {cut && <Badge tone="warning">cut off</Badge>}{' '}
                  {description ? <LongText text={description} /> : 'These two results disagree. How is not recorded.'}
                </p>
                <div className="grid grid-cols-2 divide-x">
                  <Side input={a} merge={merge} isRaw={isRaw} isCut={cut && !b.spanId && !description} />
                  <Side input={b} merge={merge} isRaw={isRaw} isCut={cut && !description} />
                </div>
                <div className="space-y-1 px-3 py-2">
                  {(resolution !== null || !cut) && (
                    <p>
                      <span className="text-muted">Resolution:</span>{' '}
                      {resolution === null ? <NotRecorded /> : <LongText text={resolution} />}
                    </p>
                  )}
                  {cut && <CutOff what="The record of conflicts" />}
                </div>
              </article>
            )}
          </Paged>
        )
      }
    </EachMerge>
  );
}
