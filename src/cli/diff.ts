import { costText } from '../analysis/usage/cost-text';
import type { DiffReport, FiguresReport, RunDiff } from '../compare/diff-report';
import { changeName, differenceText, stepTitle } from '../compare/wording';
import { diff } from '../inputs/api';
import type { DiffOptions } from '../inputs/options';
import { compact, duration, excerpt, grouped, plural } from '../trace/wording';
import { section, table } from './layout';
import { commandRedactor, onProgress, print, printError } from './terminal';

const SIGNS = { same: ' ', changed: '~', added: '+', removed: '-' };
const [LEAD_IN, SHOWN] = [50, 150];

/** Both texts from a little before the first character at which they part. */
function parting(a: string, b: string): string[] {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const from = Math.max(0, at - LEAD_IN);
  return [a, b].map((text) => `${from > 0 ? '…' : ''}${excerpt(text.slice(from), SHOWN)}`);
}

function firstLines(first: NonNullable<RunDiff['firstDifference']>): string[] {
  return [
    `First difference: ${excerpt(stepTitle(first))}, ${differenceText(first)}`,
    `  span ${[first.a && `${excerpt(first.a)} in A`, first.b && `${excerpt(first.b)} in B`].filter(Boolean).join(', ')}`,
    ...first.texts.flatMap(({ aspect, a, b }) => {
      const [before, after] = parting(a, b);
      const line = (sign: string, span: string | null, text?: string) =>
        span ? [`    ${sign} ${text || '(not recorded)'}`] : [];
      const remark = first.status === 'changed' && a === b ? ' (a redacted value differs)' : '';
      return [`  ${changeName(aspect, first.kind)}${remark}`, ...line('-', first.a, before), ...line('+', first.b, after)];
    }),
  ];
}

const FIGURES: ((figures: FiguresReport) => string | undefined)[] = [
  ({ tokens }) => (tokens > 0 ? `${compact(tokens)} tokens` : undefined),
  ({ cost }) => costText(cost),
  ({ timeMs }) => duration((timeMs ?? NaN) * 1000),
];

const figuresRow = (name: string, a: FiguresReport | null, b: FiguresReport | null) => [
  excerpt(name, 40),
  ...FIGURES.map((text) => [...new Set([a, b].map((figures) => (figures ? (text(figures) ?? '–') : 'none')))].join(' → ')),
  a && b ? '' : a ? 'only in A' : 'only in B',
];

function runLines({ a, b, firstDifference, steps, differences, agents, outsideAgents, edges }: RunDiff): string[] {
  if (!firstDifference) return [`The runs agree apart from ids and timing (${plural(steps.same, 'step')}).`];
  const counts = Object.entries(steps).map(([status, count]) => `${grouped(count)} ${status}`);
  return [
    ...firstLines(firstDifference),
    ...section(
      `Steps: ${counts.join(', ')}`,
      table(differences.map((pair) => [`${SIGNS[pair.status]} ${excerpt(stepTitle(pair), 70)}`, differenceText(pair)])),
    ),
    ...section(
      'Hand-offs',
      table(
        edges
          .filter(({ status }) => status !== 'same')
          .map((edge) => [
            `${SIGNS[edge.status]} ${excerpt(edge.from, 40)} → ${excerpt(edge.to, 40)}`,
            edge.a === edge.b ? 'what was handed over changed' : `${grouped(edge.a)} in A, ${grouped(edge.b)} in B`,
          ]),
      ),
    ),
    ...section(
      'From A to B',
      table([
        figuresRow('In all', a, b),
        ...agents.concat(outsideAgents ?? []).map((agent) => figuresRow(agent.name, agent.a, agent.b)),
      ]),
    ),
  ];
}

/** The report for a person to read. */
function diffText({ runs, unpaired }: DiffReport): string {
  const leftOver = Object.entries(unpaired)
    .filter(([, ids]) => ids.length > 0)
    .map(
      ([side, ids]) =>
        `The inputs differ: ${side.toUpperCase()} holds ${plural(ids.length, 'more run')} (${excerpt(ids.join(', '))}). To compare one, name it with --run-${side}.`,
    );
  const heading = ({ a, b }: RunDiff) =>
    runs.length + leftOver.length > 1 ? [`── ${excerpt(a.traceIds[0]!)} and ${excerpt(b.traceIds[0]!)} ──`] : [];
  return [...runs.map((run) => [...heading(run), ...runLines(run)].join('\n')), ...leftOver].join('\n\n');
}

const EXIT_DIFFERENT = 1;

export async function printDiff(a: string, b: string, options: DiffOptions & { json?: boolean }): Promise<void> {
  const onNotice = (message: string) => printError(`Notice: ${message}`);
  const report = await diff(a, b, { ...options, onProgress, onNotice, redactor: commandRedactor() });
  if (!report.agree) process.exitCode = EXIT_DIFFERENT;
  print(options.json ? JSON.stringify(report, null, 2) : diffText(report));
}
