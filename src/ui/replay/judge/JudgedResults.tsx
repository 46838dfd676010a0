import type { JudgedDetection, ShownQuote, ShownRuling } from '../../../judge/judging';
import { excerpt } from '../../../trace/wording';
import { SpanLink } from '../../kit/links';
import { FailureMode, QUOTE } from '../../run/detections/FindingParts';
import { AgentDot } from '../../kit/Agent';
import { Badge } from '../../kit/Badge';
import { useRun } from '../../state/hooks';
import { useJudged } from './use-judged';

type Score = NonNullable<ShownRuling['score']>;

const CARD = 'space-y-1.5 rounded-lg border px-3 py-2 wrap-anywhere';

export function JudgedBadge() {
  const { model } = useJudged();
  return (
    <Badge tone="accent" title={`${model} said so. Only the quotes were checked against the trace.`}>
      model-judged
    </Badge>
  );
}

export const ScoreBadge = ({ score }: { score: number }) => (
  <Badge tone={score >= 4 ? 'good' : score === 3 ? 'warning' : 'error'}>{score} of 5</Badge>
);

function Quotes({ quotes, onFollow }: { quotes: ShownQuote[]; onFollow?(): void }) {
  const { agents } = useRun().summary;
  return quotes.map(({ span, text }, position) => (
    <blockquote key={position} className={QUOTE}>
      <AgentDot agent={span.agent} />{' '}
      <SpanLink span={span} onFollow={onFollow}>
        {agents[span.agent] ?? span.label}
      </SpanLink>{' '}
      {excerpt(text, 400)}
    </blockquote>
  ));
}

export function JudgedCard({ detection, onFollow }: { detection: JudgedDetection; onFollow?(): void }) {
  const { title, message, mast, span, quotes } = detection;
  return (
    <article aria-label={title} className={`${CARD} border-warning/25 bg-warning-soft/30`}>
      <p className="flex flex-wrap items-center gap-2">
        <span className="font-semibold">{title}</span>
        <JudgedBadge />
      </p>
      <p>{message}</p>
      <Quotes quotes={quotes} onFollow={onFollow} />
      <p className="text-xs">
        <SpanLink span={span} onFollow={onFollow} />
      </p>
      <FailureMode mast={mast} />
    </article>
  );
}

function ScoreCard({ score: { score, reason, quotes } }: { score: Score }) {
  return (
    <article aria-label="Score" className={CARD}>
      <p className="flex flex-wrap items-center gap-2">
        <span className="font-semibold">On the input that it had</span>
        <ScoreBadge score={score} />
        <JudgedBadge />
      </p>
      <p>{reason}</p>
      <Quotes quotes={quotes} />
    </article>
  );
}

const cards = (detections: JudgedDetection[]) =>
  detections.map((detection, position) => <JudgedCard key={position} detection={detection} />);

/** The verdicts that name a span, and its turn's score. */
export function JudgedSpan({ spanKey }: { spanKey: string }) {
  const { detections, scores } = useJudged();
  const score = scores.find(({ span }) => span.key === spanKey);
  return (
    <>
      {cards(detections.filter(({ span, quotes }) => span.key === spanKey || quotes.some((quote) => quote.span.key === spanKey)))}
      {score && <ScoreCard score={score} />}
    </>
  );
}

/** The disagreements that the judge says a merge passed over. */
export function JudgedConflicts() {
  const { conflicts } = useJudged();
  return conflicts.length > 0 && <div className="space-y-3 px-4 pt-4">{cards(conflicts)}</div>;
}
