import type { Analysis } from '../analysis/analyse';
import { answerOf } from '../analysis/answer';
import { diagnose } from '../analysis/diagnosis/diagnose';
import { scoresOf } from '../analysis/scores';
import { summaryOf } from '../analysis/summary';
import { costsOf } from '../analysis/usage/cost';
import type { PriceOverrides } from '../analysis/usage/price-overrides';
import { tokensOf } from '../analysis/usage/usage';
import type { ListedRun } from '../sources/source';
import { excerpt } from '../trace/wording';

/** A row's texts and lists are cut short, so that no run can make the list slow. */
const MAX_LENGTH = 200;
const MAX_ANSWER_LENGTH = 300;
const MAX_CONVERSATION_LENGTH = 100_000;
const MAX_NAMES = 50;

const LISTED_STATUS = {
  completed: 'ok',
  failed: 'error',
  stopped: 'stopped',
  running: 'running',
  incomplete: 'incomplete',
} as const;

const short = (text: string) => (text.length > MAX_LENGTH ? excerpt(text, MAX_LENGTH) : text);
const someOf = (names: Iterable<string>) => [...names].slice(0, MAX_NAMES).map(short);

/** A name that the run itself is scored by stands for the run. Any other is listed with each value that a span has. */
function listedScores(analysis: Analysis): ListedRun['scores'] {
  const scores = scoresOf(analysis);
  const ofRun = new Set(scores.filter(({ isOfRun }) => isOfRun).map(({ name }) => name));
  const listed = scores
    .filter(({ name, isOfRun }) => isOfRun || !ofRun.has(name))
    .map(({ name, value, label }) => ({ name: short(name), value: value ?? short(label!) }));
  const distinct = new Map(listed.map((score) => [JSON.stringify(score), score]));
  return distinct.size > 0 ? [...distinct.values()].slice(0, MAX_NAMES) : undefined;
}

/** The part of a run's row that is known without reading its payloads at large. */
export function firstRow(analysis: Analysis): ListedRun {
  const { id, title, task, start, duration, spanCount, agents, errorCount, conversation, usage } = summaryOf(analysis);
  const { kinds } = analysis.turns;
  const [tools, models] = [new Set<string>(), new Set<string>()];
  analysis.run.facts.forEach(({ tool, model }, span) => {
    if (tool && kinds[span] === 'tool') tools.add(tool);
    if (model && kinds[span] === 'model') models.add(model);
  });
  const hasTokens = tokensOf(usage) > 0;
  return {
    id,
    name: excerpt(title, MAX_LENGTH),
    service: task.service ? short(task.service) : undefined,
    start: start ? Math.round(start) : undefined,
    duration: duration >= 0 ? Math.round(duration) : undefined,
    spanCount,
    agents: someOf(agents),
    tools: someOf(tools),
    models: someOf(models),
    errorCount,
    conversation: conversation?.slice(0, MAX_CONVERSATION_LENGTH),
    status: LISTED_STATUS[task.status],
    inputTokens: hasTokens ? usage.inputTokens : undefined,
    outputTokens: hasTokens ? usage.outputTokens : undefined,
    scores: listedScores(analysis),
    isPlain: agents.length === 0 && !hasTokens && !kinds.some((kind) => kind === 'model' || kind === 'tool'),
  };
}

/** A run's whole row, in every source's list. It reads the payloads, in slices. */
export async function runRow(analysis: Analysis, prices?: PriceOverrides): Promise<ListedRun> {
  const { detections } = await diagnose(analysis);
  const { knownUsd, isEstimated, unpriced } = (await costsOf(analysis, prices)).total;
  const answer = answerOf(analysis);
  return {
    ...firstRow(analysis),
    answer: typeof answer === 'string' ? undefined : excerpt(answer.text, MAX_ANSWER_LENGTH),
    detections: [...new Set(detections.map(({ type }) => type))],
    ...(knownUsd !== null && unpriced.length === 0 && { costUsd: knownUsd, isCostEstimated: isEstimated }),
  };
}
