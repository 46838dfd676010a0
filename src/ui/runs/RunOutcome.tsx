import { Check, MessageSquareText, X } from 'lucide-react';
import type { ListedRun } from '../../sources/source';
import { plural } from '../../trace/wording';
import { Badge, errorTone, StatusBadge } from '../kit/Badge';
import { detectionName } from './detection-names';

const STATUSES = { ok: 'completed', error: 'failed', stopped: 'stopped', running: 'running', incomplete: 'incomplete' } as const;
const SCORES_SHOWN = 3;
const ICON = 'mr-0.5 inline size-3 align-[-2px]';

const scoreText = ({ name, value }: NonNullable<ListedRun['scores']>[number]) =>
  `${name} ${typeof value === 'number' ? Number(value.toFixed(3)) : value}`;

function Status({ run: { status, errorCount, problem, tools } }: { run: ListedRun }) {
  // Only a row that was made from the run's spans names its tools.
  if (status === 'ok' && !tools)
    return (
      <Badge title="The source knows only that the root span ended without an error. Open the run to see whether it completed.">
        ended
      </Badge>
    );
  if (status) return <StatusBadge status={STATUSES[status]} />;
  return !errorCount && !problem && <span className="text-muted">{errorCount === 0 ? 'no errors' : '–'}</span>;
}

/** How a run went: by its trace, by the detectors, by its scores and by the reader. */
export function RunOutcome({ run }: { run: ListedRun }) {
  const { status, errorCount, problem, detections = [], scores = [], verdict, noteCount } = run;
  return (
    <>
      <Status run={run} />
      {errorCount ? <Badge tone={errorTone(status && STATUSES[status])}>{plural(errorCount, 'error')}</Badge> : null}
      {problem && (
        <Badge tone="warning" title={problem}>
          not summarised
        </Badge>
      )}
      {detections.map((type) => (
        <Badge key={type} tone="warning">
          {detectionName(type)}
        </Badge>
      ))}
      {verdict && (
        <Badge tone={verdict === 'wrong' ? 'error' : 'good'}>
          {verdict === 'wrong' ? <X aria-hidden className={ICON} /> : <Check aria-hidden className={ICON} />}
          marked {verdict}
        </Badge>
      )}
      {noteCount ? (
        <Badge tone="accent">
          <MessageSquareText aria-hidden className={ICON} /> {plural(noteCount, 'note')}
        </Badge>
      ) : null}
      {scores.slice(0, SCORES_SHOWN).map((score, at) => (
        <Badge key={at}>{scoreText(score)}</Badge>
      ))}
      {scores.length > SCORES_SHOWN && <Badge>+{plural(scores.length - SCORES_SHOWN, 'score')}</Badge>}
    </>
  );
}
