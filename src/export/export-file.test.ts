import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Session } from '../session/session';
import { API_KEY, BREAKOUT, FORMULA, leakyRun, PASSWORD, PRIVATE_TEXT } from '../testing/leaky-run';
import { download, edgesOf, reportOf, runOf } from '../testing/open-trace';
import { agent, chat, idOf, otlp, records, request, span, tool } from '../testing/otlp-builder.mjs';
import { traceIn } from '../testing/page-trace';
import { exportFile } from './export-file';
import { FILE_TYPES } from './file-types';
import { removalsOf } from './removals';
import { SharedRuns } from './shared-runs';

const sample = (name) => readFileSync(`public/samples/${name}`);

async function sharedOf(input, keepsPayloads = true, agentKey) {
  const session = new Session({ agentKey });
  await session.read([download(input)], new AbortController().signal);
  const analyses = session.runs().map(({ analysis }) => analysis);
  return SharedRuns.of(analyses, keepsPayloads, { agentKey });
}

async function exported(input, type, { view = {}, keepsPayloads = true, notices = [] } = {}) {
  const shared = await sharedOf(input, keepsPayloads, view.agentKey);
  return (await exportFile(shared, { type, notices, view: String(new URLSearchParams(view)), viewer: '' })).text();
}

test.each(readdirSync('public/samples'))('%s reads back from OTLP/JSON to the same report', async (name) => {
  expect(await reportOf(await exported(sample(name), 'json'))).toEqual(await reportOf(sample(name)));
});

test.each(['json', 'html'])('a partial trace is still said to be one in a .%s file', async (type) => {
  const file = await exported(sample('refund-desk.json'), type, { notices: ['partial-trace', 'unreadable-line'] });
  const session = new Session();
  await session.read([download(traceIn(file) || file)], new AbortController().signal);
  expect(session.notices).toMatchObject([
    { type: 'partial-trace', message: expect.stringContaining('spans are missing') },
    { type: 'unreadable-line', message: expect.stringContaining('spans may be missing') },
  ]);
});

test.each(Object.keys(FILE_TYPES))('no credential reaches a .%s file, even as a name or in the view', async (type) => {
  const trace = otlp(agent('a', API_KEY, [0, 9], [span('b', API_KEY, [1, 2], { password: PASSWORD })], { password: PASSWORD }));
  for (const view of [
    { agent: API_KEY, q: PASSWORD, origin: PASSWORD },
    { agentKey: 'password', agent: PASSWORD },
  ]) {
    const file = await exported(trace, type, { view });
    expect(file + traceIn(file)).toContain('REDACTED');
    expect(file + traceIn(file)).not.toMatch(new RegExp(`${API_KEY.slice(0, 24)}|${PASSWORD}`));
  }
});

describe('a page', () => {
  test('keeps the selection, and not where the run came from', async () => {
    const view = { url: 'https://traces.test/run?sig=1', span: idOf('policy'), agent: 'policy', q: 'refund', origin: '129.00' };
    const page = await exported(sample('refund-desk.json'), 'html', { view });
    expect(page).toContain(`data-view="span=${idOf('policy')}&#38;agent=policy&#38;q=refund&#38;origin=129.00"`);
  });

  test('has the same tags whatever the trace says', async () => {
    const tagsOf = (page) => page.match(/<[^\s>]*/g);
    const hostile = await exported(leakyRun(), 'html', { view: { agent: BREAKOUT } });
    expect(tagsOf(hostile)).toEqual(tagsOf(await exported(sample('refund-desk.json'), 'html')));
  });

  test('holds the same trace as OTLP/JSON does, however many parts it takes', async () => {
    const noise = Array.from({ length: 120_000 }, (_, at) => idOf(`${at}`)).join('é');
    const trace = otlp(span('a', 'a', [0, 9], { noise }));
    const page = await exported(trace, 'html');
    expect(page.match(/application\/gzip/g).length).toBeGreaterThan(1);
    expect(traceIn(page) === (await exported(trace, 'json'))).toBe(true);
  });
});

describe('without payloads', () => {
  test('what was said is gone from attributes and from errors', async () => {
    expect(await exported(leakyRun(), 'json')).toContain(PRIVATE_TEXT);
    expect(await exported(leakyRun(), 'json', { keepsPayloads: false })).not.toContain(PRIVATE_TEXT);
  });

  test('the graph and the figures stay, and the run says what it lacks', async () => {
    const whole = await runOf(sample('refund-desk.json'));
    const bare = await runOf(await exported(sample('refund-desk.json'), 'json', { keepsPayloads: false }));
    expect([edgesOf(bare), bare.usage, bare.durationMs]).toEqual([edgesOf(whole), whole.usage, whole.durationMs]);
    expect(bare.notices.map(({ type }) => type)).toContain('payloads-gone');
  });
});

test('the list of removals names kinds and fields', async () => {
  expect(removalsOf((await sharedOf(leakyRun())).cleaned)).toMatchObject({
    credentials: '1 API key, 1 password',
    fields: [
      { name: 'handoff.payload', spanCount: 1, firstSpanId: idOf('markup') },
      { name: 'db.password', spanCount: 1, firstSpanId: idOf('formula') },
    ],
    payloadCount: 0,
  });
});

test('a key in a resource counts once, and a field that was redacted when recorded is not listed', async () => {
  const document = request(records(agent('a', 'a', [0, 9], [span('b', 'b', [1, 2])], { redacted: ['input.value'] })), API_KEY);
  expect(removalsOf((await sharedOf(JSON.stringify(document))).cleaned)).toMatchObject({
    credentials: '1 API key',
    fields: [{ name: 'resource.service.name', spanCount: 2 }],
  });
});

test('a credential that the run repeats counts once', async () => {
  const trace = otlp(span('a', 'a', [0, 9], { note: `Try ${PASSWORD}` }, [span('b', 'b', [1, 2], { password: PASSWORD })]));
  expect(removalsOf((await sharedOf(trace)).cleaned)).toMatchObject({ credentials: '1 password', repeats: ' in 2 places' });
  expect(removalsOf((await sharedOf(trace, false)).cleaned)).toMatchObject({ credentials: '', payloadCount: 2 });
});

test('an id that holds a credential is replaced, and the tree holds', async () => {
  const rows = [
    { trace_id: 't', span_id: API_KEY, name: 'a', start_time: '2027-01-02T09:00:00Z', end_time: '2027-01-02T09:00:02Z' },
    {
      trace_id: 't',
      span_id: 'b',
      parent_id: API_KEY,
      name: 'b',
      start_time: '2027-01-02T09:00:01Z',
      end_time: '2027-01-02T09:00:02Z',
    },
  ];
  const file = await exported(JSON.stringify(rows), 'json');
  expect(file).not.toContain(API_KEY);
  expect(await runOf(file)).toMatchObject({ spanCount: 2, notices: [] });
});

test('without payloads, the attribute that the reader chose still names the agents', async () => {
  const trace = otlp(span('a', 'a', [0, 9], { desk: 'north' }, [span('b', 'b', [1, 2], { desk: 'south', seat: 'window' })]));
  const file = await exported(trace, 'json', { keepsPayloads: false, view: { agentKey: 'desk' } });
  expect(file.match(/north|south|window/g)).toEqual(['north', 'south']);
});

describe('the graph and the table', () => {
  const call = chat('call', [1, 2], { tokens: [100, 20], 'gen_ai.usage.cost': 0.25 });
  const pair = otlp(agent('a', 'team_lead', [0, 9], [agent('b', 'end', [1, 2], [call]), agent('c', 'end', [3, 5])]));

  test('Mermaid has every agent and edge', async () => {
    expect(await exported(pair, 'mmd')).toBe('flowchart LR\n  a0["team_lead"]\n  a1["end"]\n  a0 -->|×2| a1\n');
  });

  test('the table has a row for each agent', async () => {
    expect((await exported(pair, 'csv')).split('\r\n').slice(1)).toEqual([
      'team_lead,1,1,0,6,3,0,0,0,0,,',
      'end,2,3,0,3,0,100,0,20,0,0.25,recorded',
      '',
    ]);
  });

  test.each(['svg', 'mmd', 'csv'])('a .%s file says that a trace is partial', async (type) => {
    const spans = records(agent('a', 'a', [0, 9], [agent('b', 'b', [1, 2]), agent('c', 'c', [3, 4])]));
    expect(await exported(pair, type)).not.toContain('Partial trace');
    expect(await exported(pair, type, { notices: ['unreadable-line'] })).toMatch(/Partial trace.* some lines could not be read/);
    expect(await exported(JSON.stringify(request(spans.slice(1))), type)).toMatch(/Partial trace.* parents are missing/);
  });

  test('a partial table keeps its columns, and gains one', async () => {
    const rowsOf = async (notices) => (await exported(pair, 'csv', { notices })).trim().split('\r\n');
    const [whole, partial] = [await rowsOf([]), await rowsOf(['partial-trace'])];
    expect(partial).toEqual(whole.map((row, at) => `${row},${at ? 'Partial trace: its source gave only part of it.' : 'note'}`));
  });

  test('a picture marks an agent’s error only if the run did not get over it', async () => {
    const calls = [tool('b', 'rates', [1, 2], { error: 'timed out' }), tool('c', 'rates', [3, 4], { result: '1.08' })];
    const pictureOf = (some) => exported(otlp(agent('a', 'a', [0, 9], some)), 'svg');
    expect(await pictureOf(calls)).not.toContain('<circle');
    expect(await pictureOf(calls.slice(0, 1))).toContain('<circle');
  });

  test('names stay text', async () => {
    const svg = await exported(leakyRun(), 'svg');
    expect(new Set(svg.match(/(?<=<)[^\s>/]+/g))).toEqual(new Set(['svg', 'title', 'rect', 'g', 'path', 'text', 'circle']));
    expect(svg.match(/data-from="lead"/g)).toHaveLength(2);
    expect((await exported(leakyRun(), 'mmd')).match(/^ {2}a\d\["[^"<>&$]*"\]$/gm)).toHaveLength(3);
    expect(await exported(leakyRun(), 'csv')).toContain(`\r\n"'${FORMULA.replaceAll('"', '""')}",`);
  });

  test('a run with no agents is refused', async () => {
    await expect(exported(otlp(span('a', 'a', [0, 1])), 'svg')).rejects.toThrow('no agents');
  });
});
