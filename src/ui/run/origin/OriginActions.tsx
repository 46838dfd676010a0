import { Replace, RotateCw } from 'lucide-react';
import type { OriginDetail } from '../../../api/origin';
import { excerpt } from '../../../trace/wording';
import { deferred } from '../../kit/deferred';
import { useDialog } from '../../kit/Guarded';
import { useAnswer, useHome } from '../../state/hooks';

const SubstituteDialog = deferred(() => import('../../replay/SubstituteDialog'));
const ReplayDialog = deferred(() => import('../../replay/ReplayDialog'));

/** The ways to test the origin's step: put the right value in its output, or run its model call again. */
export function OriginActions({ origin: { text, source, steps, nearest } }: { origin: OriginDetail }) {
  const { span, run, act } = steps[0]!;
  const correction = { wrong: text, right: nearest?.text };
  const [substitution, substitute] = useDialog('Substitute dialog', SubstituteDialog, { spanKey: span.key, correction });
  const [replaying, replay] = useDialog('Replay dialog', ReplayDialog, { spanKey: span.key });
  const { data: answer } = useAnswer('answer');
  // Nothing consumes the answer, so a correction there would change nothing else.
  const isAnswer = answer?.text !== undefined && answer.span.key === span.key;
  const canSubstitute = ['wrote', 'called', 'returned'].includes(act) && !isAnswer;
  if (useHome() !== 'app' || run || !(canSubstitute || source === 'model')) return null;
  return (
    <div role="group" aria-label="Test the origin" className="flex flex-wrap gap-1.5">
      {canSubstitute && (
        <button
          className="control"
          title="Correct the value, and run again the model calls that consumed it"
          onClick={substitute}
        >
          <Replace aria-hidden className="size-3.5 text-muted" />
          {nearest ? `Substitute ${excerpt(nearest.text, 24)}` : 'Substitute another value'}…
        </button>
      )}
      {source === 'model' && (
        <button className="control" title="Run the model call that wrote it again" onClick={replay}>
          <RotateCw aria-hidden className="size-3.5 text-muted" />
          Replay this call…
        </button>
      )}
      {substitution}
      {replaying}
    </div>
  );
}
