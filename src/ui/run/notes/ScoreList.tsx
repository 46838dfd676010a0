import { aboutScore, type ShownScore } from '../../../api/scores';
import { isGone } from '../../../trace/payload-markers';
import { scoreText } from '../../../trace/score';
import { excerpt } from '../../../trace/wording';
import { Section } from '../../kit/Fields';
import { SpanLink } from '../../kit/links';
import { LongText } from '../../kit/LongText';
import { Paged } from '../../kit/Paged';
import { useAnswer } from '../../state/hooks';

function Score({ score, showsSpan }: { score: ShownScore; showsSpan: boolean }) {
  const { name, explanation, spanId, span } = score;
  const about = [spanId === null && 'whole trace', aboutScore(score)].filter(Boolean).join(' · ');
  return (
    <div className="space-y-0.5 px-3 py-1.5 wrap-anywhere">
      <p className="flex flex-wrap items-baseline gap-x-2">
        <span>{excerpt(name)}</span>
        <span className="font-semibold tabular-nums">{excerpt(scoreText(score), 400)}</span>
        <span className="ml-auto text-xs text-muted">
          {showsSpan && spanId !== null && (
            <>
              <SpanLink span={span} />
              {about && ' · '}
            </>
          )}
          {about}
        </span>
      </p>
      {explanation && !isGone(explanation) && (
        <p className="text-xs text-muted">
          <LongText text={explanation} />
        </p>
      )}
    </div>
  );
}

/** The scores that the trace carries: all of them, or those on the span with this key. */
export function ScoreList({ spanKey }: { spanKey?: string }) {
  const scores = useAnswer('scores').data?.filter(({ span }) => spanKey === undefined || span.key === spanKey);
  if (!scores?.length) return null;
  return (
    <Section title="Scores in the trace">
      <div role="group" aria-label="Scores in the trace" className="divide-y rounded-lg border [&>button]:px-3">
        <Paged items={scores} size={spanKey === undefined ? 50 : 3}>
          {(score, position) => <Score key={position} score={score} showsSpan={spanKey === undefined} />}
        </Paged>
      </div>
    </Section>
  );
}
