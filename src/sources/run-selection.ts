import { groupBy } from '../json/collections';
import type { ListedRun, RunQuery, RunSort } from './source';

// What a query means for rows that are in memory: those of open files, and the pages that a backend has given.

export const tokensOfRun = ({ inputTokens, outputTokens }: ListedRun): number | undefined =>
  (inputTokens ?? outputTokens) === undefined ? undefined : (inputTokens ?? 0) + (outputTokens ?? 0);

const scoresNamed = ({ scores = [] }: ListedRun, wanted: string) =>
  scores.flatMap(({ name, value }) => (name === wanted ? [value] : []));

const isWithin = (value: number | string | undefined, min: number | undefined, max?: number) =>
  (min ?? max) === undefined || (typeof value === 'number' && value >= (min ?? value) && value <= (max ?? value));

function hasStatus({ status, errorCount }: ListedRun, wanted: RunQuery['status']): boolean {
  if (wanted === 'error') return status === 'error' || Boolean(errorCount);
  return wanted === 'ok' ? (status ?? 'ok') === 'ok' && !errorCount : !wanted || status === wanted;
}

/** A run on which the detectors have not run is neither with detections nor without. */
function hasDetection({ detections }: ListedRun, wanted: string | undefined): boolean {
  if (!wanted || !detections) return !wanted;
  return wanted === 'none' ? detections.length === 0 : detections.some((type) => wanted === 'any' || type === wanted);
}

/** Whether a run meets the conditions that its row decides. `text` and `attributes` need its spans. */
export function meets(run: ListedRun, query: RunQuery): boolean {
  const { score } = query;
  const is = (wanted: string | undefined, ...values: (string | undefined)[]) => !wanted || values.includes(wanted);
  return (
    isWithin(run.start, query.from, query.to) &&
    isWithin(tokensOfRun(run), query.minTokens) &&
    isWithin(run.costUsd, query.minCostUsd) &&
    hasStatus(run, query.status) &&
    hasDetection(run, query.detection) &&
    is(query.service, run.service) &&
    is(query.conversation, run.conversation) &&
    is(query.agent, ...(run.agents ?? [])) &&
    is(query.tool, ...(run.tools ?? [])) &&
    is(query.model, ...(run.models ?? [])) &&
    is(query.verdict, run.verdict ?? 'none') &&
    (!query.hasNotes || Boolean(run.noteCount)) &&
    (!score ||
      scoresNamed(run, score.name).some((value) => isWithin(value, score.min, score.max) && is(score.value, String(value))))
  );
}

/** Whether the row itself holds the text, in any case. */
export const rowHolds = (
  { id, name, service, file, answer, agents = [], tools = [], detections = [] }: ListedRun,
  text = '',
): boolean =>
  [id, name, service, file, answer, ...agents, ...tools, ...detections]
    .join('\n')
    .toLowerCase()
    .includes(text.trim().toLowerCase());

type SortValue = (run: ListedRun) => number | string | undefined;

/** Runs that used the same ones come together. */
const namesText = (names: string[] = []) => names.toSorted().join(' ').toLowerCase() || undefined;

const SORT_VALUES: Record<Exclude<RunSort['by'], `score:${string}`>, SortValue> = {
  start: (run) => run.start,
  duration: (run) => run.duration,
  tokens: tokensOfRun,
  cost: (run) => run.costUsd,
  detections: (run) => run.detections?.length,
  status: (run) => run.status,
  goal: (run) => run.name.toLowerCase(),
  answer: (run) => run.answer?.toLowerCase(),
  verdict: (run) => run.verdict,
  notes: (run) => run.noteCount || undefined,
  agents: (run) => namesText(run.agents),
  tools: (run) => namesText(run.tools),
  models: (run) => namesText(run.models),
};

/** What a sort compares. */
export const sortValue = (run: ListedRun, by: RunSort['by']): ReturnType<SortValue> =>
  by.startsWith('score:') ? scoresNamed(run, by.slice('score:'.length))[0] : SORT_VALUES[by as keyof typeof SORT_VALUES](run);

function compare(a: number | string, b: number | string): number {
  if (typeof a !== typeof b) return typeof a === 'number' ? -1 : 1;
  return a < b ? -1 : Number(a > b);
}

export function sortedRuns(runs: readonly ListedRun[], { by, isAscending }: RunSort = { by: 'start' }): ListedRun[] {
  return runs
    .map((run) => ({ run, value: sortValue(run, by) }))
    .sort(
      (a, b) =>
        (a.value === undefined || b.value === undefined
          ? Number(a.value === undefined) - Number(b.value === undefined)
          : compare(a.value, b.value) * (isAscending ? 1 : -1)) || (b.run.start ?? 0) - (a.run.start ?? 0),
    )
    .map(({ run }) => run);
}

/** Each conversation's turns, gathered where the first of them stands. Any other run is a group of one. */
export const byConversation = (runs: readonly ListedRun[]): ListedRun[][] => [
  ...groupBy(runs, (run) => run.conversation ?? run).values(),
];

const MAX_KEYS = 500;
/** One of a flattened list's items, such as a message. */
const INDEXED_KEY = /\.\d+(?:\.|$)/;

/** Those of the attribute keys that a filter offers. */
export const offeredKeys = (keys: Iterable<string>): string[] =>
  [...keys].filter((key) => !INDEXED_KEY.test(key)).slice(0, MAX_KEYS);
