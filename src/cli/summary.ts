import { UNNAMED_MODEL } from '../analysis/usage/cost';
import { costText } from '../analysis/usage/cost-text';
import { coverageOf } from '../api/audit';
import type { JudgeReport } from '../api/judged-report';
import type { Report, RunReport } from '../api/report';
import { aboutScore } from '../api/scores';
import { scoreText } from '../trace/score';
import { append } from '../json/collections';
import { compact, duration, excerpt, plural } from '../trace/wording';
import { MAX_ROWS, omitted, section, table } from './layout';

/** The judge's part of a run's summary. Its detections stand among the others. */
function judgeLines({ judge }: RunReport & { judge?: JudgeReport }): string[] {
  if (!judge) return [];
  const { skipped, model, answered, requests, discarded, unsure, unreadable, scores } = judge;
  if (skipped) return [skipped];
  return [
    `${model} answered ${answered} of ${plural(requests, 'request')}: ${discarded} discarded for want of a quote, ${unsure} unsure. ${plural(unreadable, 'step')} had no text to judge.`,
    ...scores.map(
      ({ score, agent, spanId, reason }) =>
        `${score} of 5  ${excerpt(agent ?? '', 40)}, span ${excerpt(spanId, 40)}: ${excerpt(reason)}`,
    ),
  ];
}

const PATH_STEPS = 3;

const [ANSWER_LINES, ANSWER_LENGTH] = [20, 2000];

const name = (text: string) => excerpt(text, 40);

const time = (ms: number) => duration(ms * 1000);
const present = (parts: unknown[], separator: string) => parts.filter(Boolean).join(separator);

function spending({ usage: { inputTokens, outputTokens }, cost }: Pick<RunReport, 'usage' | 'cost'>): string {
  const counted =
    inputTokens + outputTokens > 0 ? `${compact(inputTokens)} tokens in, ${compact(outputTokens)} out` : 'no tokens recorded';
  return present([counted, cost.knownUsd === null && cost.unpriced.length > 0 ? 'cost unknown' : costText(cost)], ', ');
}

function agentRow(agent: RunReport['agents'][number]): string[] {
  const { ownMs, waitingMs, cachedTokens, reasoningTokens, errors } = agent;
  return [
    name(agent.name),
    plural(agent.spanCount, 'span'),
    agent.turns > 0 || agent.spanCount === 0 ? plural(agent.turns, 'turn') : '',
    present([ownMs !== null && time(ownMs), waitingMs && `${time(waitingMs)} waiting`], ' + '),
    spending(agent),
    present(
      [
        cachedTokens && `${compact(cachedTokens)} cached`,
        reasoningTokens && `${compact(reasoningTokens)} reasoning`,
        errors && plural(errors, 'error'),
      ],
      ', ',
    ),
  ];
}

export interface SummaryOptions {
  /** Adds what is about the tracing and not the run: MAST's failure modes, and the attributes that the trace lacks. */
  verbose?: boolean;
}

function coverageLines({ audit, notices, detections, status }: RunReport): string[] {
  const { checked, unchecked } = coverageOf(audit, notices);
  // Most rules wait for the end of a run that is still arriving.
  return [detections.length === 0 && status !== 'running' ? checked : '', unchecked].filter(Boolean);
}

function detectionLines({ detections }: RunReport, { verbose }: SummaryOptions): string[] {
  const lines = detections
    .slice(0, MAX_ROWS)
    .flatMap(({ type, message, mast, quotes, tokens, durationMs, spanIds }) => [
      `${type}: ${excerpt(message, 400)}`,
      ...quotes.map(({ text }) => `  > ${excerpt(text)}`),
      `  ${present([`span ${name(spanIds[0]!)}`, verbose && (mast ? `MAST ${mast.mode} ${mast.name}` : 'outside MAST'), tokens && `${compact(tokens)} tokens`, durationMs && time(durationMs)], ' · ')}`,
    ]);
  return detections.length === 0 ? ['None.'] : [...lines, ...omitted(detections.length)];
}

const divergenceLines = ({ divergences }: RunReport) =>
  divergences.map(({ spanId, reason }, rank) => `${rank > 0 ? 'runner-up: ' : ''}span ${name(spanId)}: ${excerpt(reason, 400)}`);

const REACH_NOTES = {
  part: 'only part of the result is in the prompt',
  elsewhere: 'the result reached another prompt',
  unknown: 'cannot tell',
};

function mergeLines({ merges, handoffs }: RunReport): string[] {
  const workers = [
    ...handoffs.map(({ spanId, to }) => ({ spanId, agent: to })),
    ...merges.flatMap(({ results }) => results ?? []),
  ];
  const agents = new Map(workers.map(({ spanId, agent }) => [spanId, agent]));
  const who = (spanId: string) => name(agents.get(spanId) ?? spanId);
  const lines = merges.flatMap(({ spanId, evidence, selected, excluded, conflicts, results }) => {
    if (results?.every(({ reach }) => reach === 'unknown')) return `${name(spanId)} (inferred): cannot tell what it used`;
    return [
      `${name(spanId)} (${evidence}) used ${excerpt(selected.map(who).join(', '), 400) || 'nothing'}`,
      ...excluded.map((entry) => `  excluded ${who(entry.spanId)}: ${excerpt(entry.reason ?? 'no reason recorded')}`),
      ...(results ?? []).flatMap(({ reach, ...worker }) =>
        reach === 'part' || reach === 'elsewhere' || reach === 'unknown' ? `  ${who(worker.spanId)}: ${REACH_NOTES[reach]}` : [],
      ),
      ...conflicts.map(({ a, b, description, resolution, cut }) =>
        evidence === 'inferred'
          ? `  possible conflict: ${excerpt(description)}`
          : `  conflict, ${who(a)} and ${who(b)}: ${excerpt(description)}${resolution ? ` Resolved: ${excerpt(resolution)}` : cut ? '' : ' No resolution recorded.'}${cut ? ' (the record is cut off here)' : ''}`,
      ),
    ];
  });
  return [...lines.slice(0, MAX_ROWS), ...omitted(lines.length)];
}

function criticalPathLines({ criticalPath: { longest, waitingMs } }: RunReport): string[] {
  const steps = longest
    .slice(0, PATH_STEPS)
    .map((step) => [(step.isEstimated ? '~' : '') + time(step.durationMs), name(step.name), name(step.agent ?? '')]);
  return table(waitingMs >= 1 ? [...steps, [time(waitingMs), 'waiting between spans', '']] : steps);
}

const auditLines = ({ audit }: RunReport) =>
  table(
    audit.map(({ attributes, status, question }) => [attributes[0] + (status === 'partial' ? ' (on some spans)' : ''), question]),
  );

function answerLines({ answer, noAnswer }: RunReport): string[] {
  if (!answer) return [noAnswer!];
  const shown = answer.text.trim().slice(0, ANSWER_LENGTH).split(/\r?\n/, ANSWER_LINES);
  const isCut = shown.join('\n').length < answer.text.trim().replaceAll('\r\n', '\n').length;
  return [...shown.map((line) => `> ${line}`.trimEnd()), `span ${name(answer.spanId)}${isCut ? '; --json has all of it' : ''}`];
}

/** Those in the answer, and those that resemble a value that the model was given. The rest are in the JSON. */
function unsourcedLines({ unsourced }: RunReport): string[] {
  const byValue = new Map<string, RunReport['unsourced']>();
  for (const value of unsourced) if (value.inAnswer || value.nearest !== null) append(byValue, value.text, value);
  return table(
    Array.from(byValue, ([text, values]) => {
      const [{ spanId, nearest }, more] = [values[0]!, values.length - 1];
      return [
        name(text),
        `span ${name(spanId)}${more ? ` and ${more} more` : ''}`,
        nearest === null ? '' : `was given ${name(nearest)}`,
      ];
    }),
  );
}

function noteLines({ notes }: RunReport): string[] {
  const lines = notes
    .slice(0, MAX_ROWS)
    .flatMap(({ text, quote, spanId, author, time: written }) => [
      excerpt(text, 400),
      ...(quote ? [`  > ${excerpt(quote)}`] : []),
      `  ${present([spanId === null ? 'whole run' : `span ${name(spanId)}`, author && name(author), written.slice(0, 10)], ' · ')}`,
    ]);
  return [...lines, ...omitted(notes.length)];
}

const scoreLines = ({ scores }: RunReport) =>
  table(
    scores.map((score) => [
      name(score.name),
      name(scoreText(score)),
      score.spanId === null ? 'whole trace' : `span ${name(score.spanId)}`,
      present([aboutScore(score), excerpt(score.explanation ?? '', 70)], ' · '),
    ]),
  );

function priceLines({ cost: { unpriced } }: RunReport): string[] {
  const named = unpriced.filter((model) => model !== UNNAMED_MODEL);
  return [
    ...(named.length > 0 ? [`No price for ${excerpt(named.join(', '))}; give one with --prices.`] : []),
    ...(named.length < unpriced.length ? ['Calls that record no model have no price.'] : []),
  ];
}

function openingLines(run: RunReport): string[] {
  const stopped = run.stopReason && run.stopReason !== run.status ? ` (${name(run.stopReason)})` : '';
  return [
    excerpt(run.goal ?? run.name),
    [
      run.status + stopped,
      ...(run.verdict ? [`marked ${run.verdict}`] : []),
      ...(run.durationMs > 0 ? [time(run.durationMs)] : []),
      plural(run.spanCount, 'span'),
      plural(run.agents.length, 'agent'),
      spending(run),
    ].join(' · '),
    `Trace ${excerpt(run.traceIds.join(', '))}`,
    ...section('Last request', run.lastRequest ? [excerpt(run.lastRequest)] : []),
    ...section(run.answer?.evidence === 'inferred' ? 'Answer (the last reply)' : 'Answer', answerLines(run)),
    ...section('Values with no source (models also compute and recall)', unsourcedLines(run)),
  ];
}

const detectionSection = (run: RunReport, options: SummaryOptions) =>
  section('Detections', [...detectionLines(run, options), ...coverageLines(run)]);

const noticeSection = ({ notices }: RunReport) =>
  section(
    'Notices',
    notices.map(({ type, message }) => `${type}: ${excerpt(message, 400)}`),
  );

/** What was asked and answered, and what went wrong. */
export const briefText = (run: RunReport): string =>
  [...openingLines(run), ...detectionSection(run, {}), ...noticeSection(run)].join('\n');

function runLines(run: RunReport, options: SummaryOptions): string[] {
  return [
    ...openingLines(run),
    ...section('Notes', noteLines(run)),
    ...section('First divergence', divergenceLines(run)),
    ...detectionSection(run, options),
    ...section('Scores', scoreLines(run)),
    ...section('Judged by a model', judgeLines(run)),
    ...section('Agents', table(run.agents.concat(run.agents.length > 0 ? (run.outsideAgents ?? []) : []).map(agentRow))),
    ...section('Cost', priceLines(run)),
    ...section(
      'Hand-offs',
      table(
        run.handoffs.map(({ from, to, kind, evidence, payload }) => [
          `${name(from)} → ${name(to)}`,
          kind,
          payload ? evidence : '',
          excerpt(payload ?? 'payload not recorded', 70),
        ]),
      ),
    ),
    ...section('Merges', mergeLines(run)),
    ...section('Longest steps on the critical path', criticalPathLines(run)),
    ...section('Not recorded', options.verbose ? auditLines(run) : []),
    ...noticeSection(run),
  ];
}

/** The report for a person to read. */
export function summaryText({ runs }: Report, options: SummaryOptions = {}): string {
  const heading = (index: number) => (runs.length > 1 ? [`── Run ${index + 1} of ${runs.length} ──`] : []);
  return runs.map((run, index) => [...heading(index), ...runLines(run, options)].join('\n')).join('\n\n');
}
