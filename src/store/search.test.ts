import { expect, test } from 'vitest';
import { addingNote, marking } from '../notes/changes';
import { agent, chat, idOf, noise, otlp, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { healthy, openStore, scratch } from '../testing/store';
import { blobText } from './packs';

const DAY = 86_400_000;
const RESULT = String.raw`{"order": "ORD-1042", "amount": 184.20, "to": "ana.li@example.org", "note": "\u5ba2\u6237\u8981\u6c42\u9000\u6b3e",
  "why": "The parcel was\ndamaged in transit", "path": "C:\\new\\reports"}`;
const refund = (result, trace) =>
  otlp(
    agent(
      'a',
      'BillingAgent',
      [0, 10],
      [tool('t', 'lookup_order', [1, 2], { result }), chat('m', [3, 9], { input: [['user', result]] })],
    ),
    trace,
  );

test('any payload is searched, and a match names the span that wrote it', async () => {
  const { store, send, settled, ids } = openStore();
  await send(refund(RESULT, 'wanted'));
  await send(refund('{"order": "ORD-1043", "ord": 1042, "amounts": [184, 20], "note": "退货客户"}', 'near'));
  await settled();
  const texts = [
    'ORD-1042',
    'ord-1042',
    '184.20',
    '"amount": 184.20',
    'was damaged in',
    'amount 184.20',
    'ana.li@example.org',
    'transi',
    '退款',
    '户要',
    'C:\\new',
  ];
  for (const text of texts)
    expect(store.list({ text }).runs, text).toMatchObject([{ id: traceIdOf('wanted'), match: { spanId: idOf('t') } }]);
  expect(store.list({ text: 'ord-1042' }).runs[0].match.excerpt).toEqual([
    '{"order": "',
    'ORD-1042',
    expect.stringMatching(/^", "am/),
  ]);
  for (const text of ['agent', 'lookup_order']) expect(ids({ text })).toHaveLength(2);
  expect(ids({ text: traceIdOf('near').slice(0, 8) })).toEqual([traceIdOf('near')]);
});

test('what is typed is never syntax', async () => {
  const { send, settled, ids } = openStore();
  await send(refund('Keep this AND NOT "that" (near*)', 'one'));
  await settled();
  for (const text of [
    '"',
    '*',
    '^',
    '-',
    '(',
    'words:',
    'this OR absent',
    'NEAR(a b)',
    '\0',
    "'; --",
    '\ud800',
    'a '.repeat(4000),
  ])
    expect(ids({ text }), text).toEqual([]);
  for (const text of ['AND NOT', 'NOT "that', '(near*)']) expect(ids({ text }), text).toHaveLength(1);
});

test('a phrase is found anywhere in a text that fills several pieces, also once the run has grown', async () => {
  const { send, settled, ids } = openStore();
  const words = noise(50_000).match(/.{10}/g);
  await send(refund(words.join(' '), 'long'));
  await settled();
  await send(otlp(tool('u', 'later', [11, 12], { result: 'A latecomer' }), 'long'));
  await settled();
  for (let at = 2800; at < 3000; at += 2) expect(ids({ text: words.slice(at, at + 4).join(' ') })).toHaveLength(1);
  expect(ids({ text: 'latecomer' })).toHaveLength(1);
});

test('notes are searched and filtered by, on any trace of a run', async () => {
  const { store, send, settled, ids } = openStore();
  const linked = otlp(agent('b', 'worker', [50, 60], [], { traceparent: `00-${traceIdOf('one')}-${idOf('a')}-01` }), 'two');
  for (const text of [healthy('one'), linked, healthy('other')]) await send(text);
  await settled();
  store.changeNote(addingNote({ traceId: traceIdOf('two'), spanId: idOf('b'), text: 'This is the bug' }));
  store.changeNote(marking(traceIdOf('one'), 'wrong'));
  const noted = { id: traceIdOf('one'), verdict: 'wrong', noteCount: 1 };
  expect(store.list({ text: 'the bug' }).runs).toMatchObject([{ ...noted, match: { spanId: idOf('b'), isInNote: true } }]);
  expect([{ hasNotes: true }, ...['wrong', 'right', 'none'].map((verdict) => ({ verdict }))].map(ids)).toEqual([
    [noted.id],
    [noted.id],
    [],
    [traceIdOf('other')],
  ]);
});

test('until a run is indexed the list says so and claims nothing, and a restart catches up', async () => {
  const folder = scratch();
  const first = openStore({ folder });
  first.store.parts.upkeep.close();
  await first.send(refund(RESULT, 'one'));
  expect(first.store.list({ detection: 'none' })).toMatchObject({ runs: [], pendingCount: 1 });
  expect(first.store.list({ text: 'billing' }).runs.map(({ detections }) => detections)).toEqual([undefined]);
  const { store, settled } = openStore({ folder });
  await settled();
  expect(store.list({ detection: 'none', text: 'transit' })).toMatchObject({ runs: [{ detections: [] }], pendingCount: 0 });
});

const SECRET = 'zyxqwvplumtree';

test.each([
  ['deleted', ({ store }) => store.delete(traceIdOf('gone'))],
  ['expired', ({ store }) => store.sweep(2 * DAY)],
  ['redacted', ({ send }) => send(otlp(tool('u', 'login', [4, 5], { args: { password: SECRET } }), 'gone'), 0)],
])('%s text leaves the index and the bytes of the file at once', async (_, remove) => {
  const opened = openStore({ payloadLifeMs: DAY });
  const { store, send, settled, ids, files, blobs, onDisk } = opened;
  await send(refund(`Log in with ${SECRET} now`, 'gone'), 0);
  await settled();
  const held = blobs()
    .filter((blob) => blobText(blob).includes(SECRET))
    .map((blob) => blob.toString('latin1', 100, 140));
  for (let at = 0; at < 20; at++) {
    await send(refund(`Log in with ${noise(2000, String(at)).replace(/.{8}/g, '$& ')}`, `kept ${at}`), 2 * DAY);
    await settled();
  }
  expect([ids({ text: SECRET }).length, held.length, held.every((bytes) => files().includes(bytes))]).toEqual([1, 4, true]);
  await remove(opened);
  expect([ids({ text: SECRET }), onDisk().includes(SECRET.slice(1)), held.some((bytes) => files().includes(bytes))]).toEqual([
    [],
    false,
    false,
  ]);
  await settled();
  expect(ids({ text: 'log in with' }).filter((id) => id !== traceIdOf('gone'))).toHaveLength(20);
  expect(store.parts.db.value('PRAGMA integrity_check')).toBe('ok');
});

test('a run that may go on is listed as its page shows it, and is judged in full once it is given up', async () => {
  const { store, send, settled } = openStore();
  const steps = [
    tool('t', 'refund', [1, 2], { error: 'timeout' }),
    chat('m', [3, 4], { output: 'Your refund has been issued.' }),
  ];
  const sent = JSON.parse(otlp(agent('a', 'solo', [0, 10], steps)));
  for (const scope of sent.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans))
    scope.spans = scope.spans.filter(({ spanId }) => spanId !== idOf('a'));
  await send(JSON.stringify(sent), DAY);
  await settled();
  const found = (now) => ['none', 'any', 'tool-error'].map((detection) => store.list({ detection }, now).runs.length);
  expect(store.list({}, DAY).runs).toMatchObject([{ status: 'running', answer: undefined, detections: [] }]);
  expect(found(DAY)).toEqual([1, 0, 0]);
  expect(store.list({}, 2 * DAY).runs).toMatchObject([{ status: 'incomplete', detections: ['tool-error'] }]);
  expect(found(2 * DAY)).toEqual([0, 1, 1]);
});
