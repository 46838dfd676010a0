import { expect, test } from 'vitest';
import { inputsOf, messageTable } from '../../analysis/messages/table';
import { Session } from '../../session/session';
import { asLines, ATIF, CLAUDE_CHILD, CLAUDE_MAIN, CODEX_CHILD, CODEX_MAIN } from '../../testing/agent-logs';
import { analysisOf, buildReport, download, edgesOf, runOf } from '../../testing/open-trace';
import { writeOtlpJson } from '../otlp/writer';

test.each([
  ['Claude Code', [CLAUDE_CHILD, CLAUDE_MAIN]],
  ['Codex', [CODEX_CHILD, CODEX_MAIN]],
  ['ATIF', [[ATIF]]],
])('a log of %s is one run, also once it is exported', async (_, files) => {
  const inputs = files.map(asLines);
  const run = await runOf(inputs);
  expect(run).toMatchObject({
    goal: 'Which port is used?',
    status: 'completed',
    answer: { text: 'The port is 48213.' },
    usage: { inputTokens: 400, outputTokens: 20 },
  });
  expect(edgesOf(run)).toEqual(['main>Explore']);

  const analysis = await analysisOf(inputs);
  const table = await messageTable(analysis);
  const answering = table.exchanges.find(({ wrote }) => wrote[0]?.text === 'The port is 48213.');
  expect(answering.isPartial).toBe(true);
  const given = inputsOf(table, answering).map(({ author, text }) => `${author}: ${text}`);
  expect(given).toContain('user: Which port is used?');
  expect(given).not.toContain('tool: PORT=48213');
  expect(await runOf(writeOtlpJson(analysis.run.spans))).toEqual(run);
});

test('a sub-agent whose log is not open is shown, with a notice', async () => {
  const run = await runOf(asLines(CLAUDE_MAIN));
  expect(edgesOf(run)).toEqual(['main>Explore']);
  expect(run.notices.map(({ type }) => type)).toContain('partial-trace');
});

test.each([
  ['Claude Code', CLAUDE_MAIN, 3],
  ['Codex', CODEX_MAIN, 4],
])('a log of %s that is followed ends as if it had been read whole', async (_, records, cut) => {
  const { signal } = new AbortController();
  const continuation = { idleMs: 0, next: async () => download(asLines(records.slice(cut - 1))) };
  const first = download(asLines(records.slice(0, cut)));
  const session = new Session();
  await session.read([{ ...first, open: async () => ({ ...(await first.open()), continuation }) }], signal);
  expect(session.runs()[0].analysis.task.status).toBe('running');
  await session.follow(signal, () => undefined);
  expect((await buildReport(session)).runs).toEqual([await runOf(asLines(records))]);
});
