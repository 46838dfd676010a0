import { expect, test } from 'vitest';
import { newNote } from '../api/note-writing';
import { noteKeys, runNotes, travelling } from '../api/notes';
import { open } from '../inputs/api';
import { addingNote, keeping, marking } from '../notes/changes';
import { analysisOf, sessionOf } from '../testing/open-trace';
import { agent, idOf, otlp, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { openStore, scratch } from '../testing/store';
import { exportFile } from './export-file';
import { SharedRuns } from './shared-runs';

const PASSWORD = 'Tr0ub4dor-x91';
const TRACE = traceIdOf('trace');
const RUN = otlp(agent('a', 'solo', [0, 9], [tool('t', 'login', [1, 2], { args: { password: PASSWORD }, result: 'Ada is in' })]));
const idless = (output: string) =>
  JSON.stringify({ spans: [{ id: 'a', name: 'step', start: 1_800_000_000, end: 1_800_000_001, output, password: PASSWORD }] });

async function exported(input: string, notes: unknown[], keepsPayloads = true, patterns: string[] = []) {
  const shared = await SharedRuns.of([await analysisOf(input)], keepsPayloads, { patterns });
  return (await exportFile(shared, { type: 'json', view: '', notices: [], notes })).text();
}
const reported = async (input: string, data = scratch()) => (await open(Buffer.from(input), { data }))[0].report();

const NOTES = [
  addingNote({ traceId: TRACE, spanId: idOf('t'), text: `Typed ${PASSWORD} for ACME-7`, quote: 'Ada is in' }, 1).note,
  marking(TRACE, 'wrong').note,
  keeping({ traceId: TRACE, id: 'score a', kind: 'judged', text: '{}', quote: '["what the judge said"]' }).note,
];

test('notes and the verdict are read back from a file, without credentials, and judged results stay behind', async () => {
  const file = await exported(RUN, NOTES, true, ['ACME-\\d']);
  expect(file).not.toMatch(/Tr0ub4dor|ACME-7|the judge/);
  expect(Object.keys(JSON.parse(file))).toEqual(['resourceSpans', 'hopscope']);
  expect(await reported(file)).toMatchObject({
    verdict: 'wrong',
    notes: [{ text: 'Typed [REDACTED] for [REDACTED]', quote: 'Ada is in', spanId: idOf('t') }],
  });
});

test('a file without payloads holds no quote, and one without notes no extension', async () => {
  const file = await exported(RUN, NOTES, false);
  expect(file).not.toMatch(/Ada|Tr0ub4dor/);
  expect((await reported(file)).notes).toMatchObject([{ quote: '[payload left out]' }]);
  expect(Object.keys(JSON.parse(await exported(RUN, [])))).toEqual(['resourceSpans']);
});

test('what is no note, or is another run’s, is passed over', async () => {
  const [good] = NOTES;
  const notes = [
    null,
    7,
    { ...good, text: {} },
    { ...good, updatedAt: 1e30 },
    { ...NOTES[1], text: 'maybe' },
    { ...good, traceId: 'other' },
  ];
  expect(await reported(JSON.stringify({ ...JSON.parse(RUN), hopscope: { notes } }))).toMatchObject({ verdict: null, notes: [] });
});

test('a kept note or verdict comes before the file’s copy', async () => {
  const session = await sessionOf(await exported(RUN, NOTES));
  const kept = [{ ...NOTES[0], text: 'Edited since' }, marking(TRACE, 'right', 0).note];
  const found = runNotes(session.runs()[0].analysis, { kept, carried: session.carriedNotes });
  expect(travelling(found).map(({ text }) => text)).toEqual(['right', 'Edited since']);
});

test('a new note loses what its run shows to be a credential', async () => {
  const { note } = newNote(await analysisOf(RUN), { span: idOf('t'), text: `Sent ${PASSWORD}`, quote: PASSWORD });
  expect(note).toMatchObject({ traceId: TRACE, spanId: idOf('t'), text: 'Sent [REDACTED]', quote: '[REDACTED]' });
});

test('a run without ids has one key under any name, in an export and once redacted, and shares it with no other', async () => {
  const keyOf = async (input: string, name?: string) => noteKeys(await analysisOf(input, { name }))[0];
  const key = await keyOf(idless('one'));
  expect(await keyOf(idless('one'), 'elsewhere/renamed.json')).toBe(key);
  expect(await keyOf(await exported(idless('one'), []))).toBe(key);
  expect(await keyOf(idless('two'))).not.toBe(key);

  const { store, folder } = openStore();
  store.changeNote(newNote(await analysisOf(idless('one')), { span: 'a', text: 'Mine' }));
  expect((await reported(idless('one'), folder)).notes).toMatchObject([{ text: 'Mine', spanId: 'a' }]);
  expect((await reported(idless('two'), folder)).notes).toEqual([]);
});

test('two lists of messages that differ only in a tool call have different keys', async () => {
  const chat = (order: number) => {
    const call = { id: 'c', type: 'function', function: { name: 'find', arguments: `{"order":${order}}` } };
    return JSON.stringify([
      { role: 'user', content: 'Where is it?' },
      { role: 'assistant', content: null, tool_calls: [call] },
    ]);
  };
  expect(noteKeys(await analysisOf(chat(1)))).not.toEqual(noteKeys(await analysisOf(chat(2))));
});
