import type { Report, RunReport } from '../engine/report';
import { compact, dollars, duration, excerpt, grouped, plural } from '../trace/wording';

const MAX_ROWS = 40;

function table(rows: string[][]): string[] {
  const shown = rows.slice(0, MAX_ROWS);
  const widths = shown[0]?.map((_, column) => Math.max(...shown.map((row) => row[column]!.length))) ?? [];
  const lines = shown.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join('  ')
      .trimEnd(),
  );
  return rows.length > MAX_ROWS ? [...lines, `… and ${grouped(rows.length - MAX_ROWS)} more; --json lists all`] : lines;
}

const section = (title: string, lines: string[]) => (lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : []);
const name = (text: string) => excerpt(text, 40);

function tokens({ inputTokens, outputTokens, costUsd }: RunReport['usage']): string {
  const counted =
    inputTokens + outputTokens > 0 ? `${compact(inputTokens)} tokens in, ${compact(outputTokens)} out` : 'no tokens recorded';
  return costUsd === null ? counted : `${counted}, ${dollars(costUsd)}`;
}

function mergeLines({ merges, handoffs }: RunReport): string[] {
  const receivers = new Map(handoffs.map(({ spanId, to }) => [spanId, name(to)]));
  const who = (spanId: string) => receivers.get(spanId) ?? name(spanId);
  return merges
    .slice(0, MAX_ROWS)
    .flatMap(({ spanId, evidence, selected, excluded, conflicts }) => [
      `${name(spanId)} (${evidence}) used ${selected.map(who).join(', ') || 'nothing'}`,
      ...excluded.map((entry) => `  excluded ${who(entry.spanId)}: ${excerpt(entry.reason ?? 'no reason recorded')}`),
      ...conflicts.map(
        ({ a, b, description, resolution }) =>
          `  conflict, ${who(a)} and ${who(b)}: ${excerpt(description)} ${resolution ? `Resolved: ${excerpt(resolution)}` : 'No resolution recorded.'}`,
      ),
    ]);
}

function runLines(run: RunReport): string[] {
  const stopped = run.stopReason && run.stopReason !== run.status ? ` (${name(run.stopReason)})` : '';
  return [
    excerpt(run.goal ?? run.name),
    [
      run.status + stopped,
      duration(run.durationMs * 1000),
      plural(run.spanCount, 'span'),
      plural(run.agents.length, 'agent'),
      tokens(run.usage),
    ].join(' · '),
    `Trace ${excerpt(run.traceIds.join(', '))}`,
    ...section(
      'Agents',
      table(run.agents.map((agent) => [name(agent.name), plural(agent.spanCount, 'span'), tokens(agent.usage)])),
    ),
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
    ...section(
      'Notices',
      run.notices.map(({ type, message }) => `${type}: ${excerpt(message, 400)}`),
    ),
  ];
}

/** The report for a person to read. */
export function summaryText({ runs }: Report): string {
  const heading = (index: number) => (runs.length > 1 ? [`── Run ${index + 1} of ${runs.length} ──`] : []);
  return runs.map((run, index) => [...heading(index), ...runLines(run)].join('\n')).join('\n\n');
}
