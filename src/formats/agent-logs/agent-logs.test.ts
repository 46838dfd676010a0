import { expect, test } from 'vitest';
import { inputsOf, messageTable } from '../../analysis/messages/table';
import { Session } from '../../session/session';
import { asLines, ATIF, CLAUDE_CHILD, CLAUDE_MAIN, CODEX_CHILD, CODEX_MAIN } from '../../testing/agent-logs';
import { analysisOf, buildReport, download, edgesOf, reportOf, runOf } from '../../testing/open-trace';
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

test('a sub-agent whose log is not open is shown, with a notice on its own run only', async () => {
  const [run, other] = (await reportOf([CLAUDE_MAIN, CODEX_MAIN, CODEX_CHILD].map(asLines))).runs;
  expect([run.status, other.status, other.notices]).toEqual(['incomplete', 'completed', []]);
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

/** Reads `first`, and then follows it with `rest` and with the files that are `found`. */
async function followed(first, rest, found = []) {
  const { signal } = new AbortController();
  const continuation = { idleMs: 0, next: async () => download(rest) };
  const session = new Session();
  const open = async () => ({ ...(await first.open()), continuation });
  await session.read([{ ...first, open }], signal);
  const before = await buildReport(session);
  await session.follow(signal, () => undefined, found);
  return { before: before.runs, after: (await buildReport(session)).runs };
}

test('a half-written line and a sub-agent’s missing file leave no notice once they have come', async () => {
  const child = download(asLines(CLAUDE_CHILD), { name: 'child' });
  const { before, after } = await followed(download(asLines(CLAUDE_MAIN).slice(0, -30)), asLines(CLAUDE_MAIN.slice(-1)), [child]);
  expect(before[0].notices.map(({ type }) => type).sort()).toEqual(['partial-trace', 'unreadable-line']);
  expect(after).toEqual([await runOf([CLAUDE_MAIN, CLAUDE_CHILD].map(asLines))]);
});

test('a trajectory that turns out to be a sub-agent’s is no longer a run of its own', async () => {
  const { subagent_trajectories: children, ...parent } = ATIF;
  const { before, after } = await followed(download(asLines(children)), asLines(children), [
    download(asLines([parent]), { name: 'main' }),
  ]);
  expect(before.map(({ goal }) => goal)).toEqual(['Find it']);
  expect(after).toMatchObject([{ goal: 'Which port is used?', usage: { inputTokens: 400 } }]);
});
