import { millis } from '../api/summary';
import { checkPeriod } from '../sources/run-query';
import { tokensOfRun } from '../sources/run-selection';
import type { ListedRun, RunPage, RunQuery, RunSort } from '../sources/source';
import { dataFolder } from '../store/disk';
import { storedList } from '../store/stored-list';
import { compact, dollars, duration, excerpt, plural } from '../trace/wording';
import { print, printError, redacted, showProgress } from './terminal';

export interface RunsOptions extends Pick<
  RunQuery,
  'status' | 'detection' | 'agent' | 'tool' | 'model' | 'service' | 'conversation' | 'score' | 'verdict' | 'minTokens'
> {
  search?: string;
  attribute?: RunQuery['attributes'];
  withNotes?: boolean;
  minCost?: number;
  since?: number;
  until?: number;
  plain?: boolean;
  sort: RunSort['by'];
  ascending?: boolean;
  limit: number;
  json?: boolean;
  data?: string;
}

const queryOf = (options: RunsOptions): RunQuery & { limit: number } => ({
  ...options,
  text: options.search,
  attributes: options.attribute,
  hasNotes: options.withNotes,
  minCostUsd: options.minCost,
  from: options.since,
  to: options.until,
  showsPlain: options.plain,
  sort: { by: options.sort, isAscending: options.ascending },
});

/** A credential may lie across the edge of the hit, so the excerpt is redacted whole, and then has no hit to show. */
function redactedExcerpt(parts: NonNullable<ListedRun['match']>['excerpt']) {
  const whole = redacted(parts.join(''));
  return whole === parts.join('') ? parts : [whole, '', ''];
}

/** These names are public: add to them, and rename none. What is not known is `null`. */
function reportOf(run: ListedRun) {
  const text = (value: string | undefined) => (value === undefined ? null : redacted(value));
  const names = (values: string[] = []) => values.map(redacted);
  const { match } = run;
  return {
    id: run.id,
    goal: redacted(run.name),
    answer: text(run.answer),
    status: run.status ?? null,
    detections: run.detections ?? [],
    /** Until it is, `detections` is empty and says nothing. */
    isAnalysed: run.detections !== undefined,
    scores: (run.scores ?? []).map(({ name, value }) => ({
      name: redacted(name),
      value: typeof value === 'string' ? redacted(value) : value,
    })),
    verdict: run.verdict ?? null,
    noteCount: run.noteCount ?? 0,
    startTimeMs: millis(run.start ?? NaN),
    durationMs: millis(run.duration ?? NaN),
    spanCount: run.spanCount ?? null,
    errorCount: run.errorCount ?? null,
    inputTokens: run.inputTokens ?? null,
    outputTokens: run.outputTokens ?? null,
    costUsd: run.costUsd ?? null,
    isCostEstimated: run.isCostEstimated ?? false,
    agents: names(run.agents),
    tools: names(run.tools),
    models: names(run.models),
    service: text(run.service),
    conversation: text(run.conversation),
    problem: text(run.problem),
    match: match
      ? { spanId: match.spanId ?? null, excerpt: redactedExcerpt(match.excerpt), isInNote: match.isInNote ?? false }
      : null,
  };
}

function linesOf(run: ListedRun): string[] {
  const { id, goal, answer, status, detections, scores, verdict, noteCount, startTimeMs, problem, match } = reportOf(run);
  const tokens = tokensOfRun(run);
  const facts = [
    id,
    startTimeMs !== null && new Date(startTimeMs).toISOString().replace(/\.\d+/, ''),
    status,
    run.errorCount && plural(run.errorCount, 'error'),
    run.duration !== undefined && duration(run.duration),
    tokens !== undefined && `${compact(tokens)} tokens`,
    run.costUsd !== undefined && (run.isCostEstimated ? '~' : '') + dollars(run.costUsd),
    verdict && `marked ${verdict}`,
    noteCount && plural(noteCount, 'note'),
  ];
  const place = match?.isInNote ? 'a note' : `span ${match?.spanId}`;
  const details = {
    Goal: goal,
    Answer: answer,
    Detections: detections.join(', '),
    Scores: scores.map(({ name, value }) => `${name} ${value}`).join(', '),
    Problem: problem,
    Match: match && `${place}: ${match.excerpt.join('')}`,
  };
  return [
    facts.filter(Boolean).join('  '),
    ...Object.entries(details).flatMap(([label, text]) => (text ? `  ${label.padEnd(12)}${excerpt(text, 400)}` : [])),
  ];
}

function listText({ runs, cursor, plainCount }: RunPage, { plain, data }: RunsOptions): string {
  const remarks = [
    runs.length === 0 && `No run in ${dataFolder(data)} matches.`,
    cursor && 'There are more; raise --limit to see them.',
    plainCount &&
      !plain &&
      !runs.some(({ isPlain }) => isPlain) &&
      `Left out: ${plural(plainCount, 'trace')} in which no agent, model or tool ran; add --plain to see them.`,
  ];
  return [...runs.map((run) => linesOf(run).join('\n')), remarks.filter(Boolean).join('\n')].filter(Boolean).join('\n\n');
}

export async function printRunList(options: RunsOptions): Promise<void> {
  const query = queryOf(options);
  checkPeriod(query);
  const page = await storedList(dataFolder(options.data), query, showProgress);
  const { runs, cursor, plainCount = 0, pendingCount = 0 } = page;
  const report = () => ({ runs: runs.map(reportOf), hasMore: cursor !== undefined, plainCount, pendingCount });
  print(options.json ? JSON.stringify(report(), null, 2) : listText(page, options));
  if (pendingCount > 0)
    printError(
      `Not yet indexed: ${plural(pendingCount, 'run')}, which filters and search may miss. A server that can write to the store indexes them.`,
    );
}
