import { deferred } from '../../kit/deferred';
import { useDialog } from '../../kit/Guarded';
import { Paged } from '../../kit/Paged';
import { SpanLink } from '../../kit/links';
import { QUOTE } from '../../run/detections/FindingParts';
import { useFindings } from '../../run/detections/findings-context';
import { useHome, useRun } from '../../state/hooks';
import { useEvalExport } from '../evals/use-eval-export';
import { JudgedBadge } from './JudgedResults';
import { useJudged } from './use-judged';

const JudgeDialog = deferred(() => import('./JudgeDialog'));

/** Every turn that a detection names, as eval cases. */
function FlaggedExport() {
  const { judged, status, save } = useEvalExport();
  const detectionCount = useFindings()?.detectionCount ?? 0;
  if (detectionCount + judged.length === 0) return null;
  return (
    <span className="flex flex-wrap gap-x-2">
      <button className="link" title="As JSON Lines, without credentials" onClick={() => save()}>
        Export flagged turns as eval cases
      </button>
      <span role="status" className="text-muted">
        {status}
      </span>
    </span>
  );
}

/** What follows the rules' detections: the judge's, the way to ask for them, and the export of the turns that either flags. */
export function JudgedDetections() {
  const [dialog, open] = useDialog('judge', JudgeDialog);
  const { detections, rulings, running, failure } = useJudged();
  const isApp = useHome() === 'app';
  const isMultiAgent = useRun().summary.agents.length > 1;
  if (!isApp) return null;
  const asked = failure ? 'The judge did not finish…' : rulings.length > 0 ? 'See the judge’s scores…' : 'Judge with a model…';
  return (
    <>
      <Paged items={detections} size={20}>
        {({ type, title, message, span, quotes }, position) => (
          <SpanLink
            key={position}
            span={span}
            data-detection={type}
            className="flex w-full flex-col gap-1 border-b px-3 py-2 text-left wrap-anywhere hover:bg-hover"
          >
            <span className="flex flex-wrap items-center justify-between gap-x-2">
              <span className="font-semibold">{title}</span>
              <JudgedBadge />
            </span>
            <span className="text-xs">{message}</span>
            <span className={`${QUOTE} line-clamp-2 text-muted`}>{quotes[0]!.text}</span>
          </SpanLink>
        )}
      </Paged>
      <div className="flex flex-wrap gap-x-4 gap-y-1 px-3 py-2 text-xs empty:hidden">
        {isMultiAgent && (
          <button className="link" onClick={open}>
            {running ? `Judging: ${running.answered} of ${running.of}…` : asked}
          </button>
        )}
        <FlaggedExport />
      </div>
      {dialog}
    </>
  );
}
