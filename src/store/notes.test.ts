import { describe, expect, test } from 'vitest';
import { addingNote, editing, keeping, marking, pricing, removing } from '../notes/changes';
import { NO_TRACE } from '../notes/note';
import { QUIET_WITHOUT_END_MS } from '../session/liveness';
import { agent, otlp, tool, traceIdOf } from '../testing/otlp-builder.mjs';
import { healthy, openStore, storeFixture } from '../testing/store';
import { EXPIRED } from '../trace/payload-markers';
import { storedNotes } from './notes';

const [A, B] = [traceIdOf('a'), traceIdOf('b')];
const DAY = 86_400_000;
const judged = (traceId: string, words: string[], now: number) =>
  keeping({ traceId, id: 'score a', kind: 'judged', text: '{}', quote: JSON.stringify(words) }, now);

test('notes, verdicts and prices outlast the store’s process, for runs that it does not hold too', () => {
  const { store, folder } = openStore();
  store.changeNote(addingNote({ traceId: A, spanId: 's', text: 'This is\0 the bug', quote: '42' }, 1));
  store.changeNote(marking(A, 'right', 2));
  store.changeNote(marking(A, 'wrong', 3));
  store.changeNote(pricing('My-Model', { input: 1, output: 2 }));
  expect(storedNotes(folder, [A, B])).toMatchObject([
    { kind: 'note', spanId: 's', text: 'This is\ufffd the bug', quote: '42' },
    { kind: 'verdict', text: 'wrong' },
  ]);
  expect(openStore({ folder }).store.notesOf([NO_TRACE])).toMatchObject([{ id: 'my-model', text: '{"input":1,"output":2}' }]);
});

test('a shared file that is stored brings its notes, and replaces none of the reader’s', async () => {
  const { store, send } = openStore({ redact: ['ACME-\\d'] });
  store.changeNote(marking(A, 'right', 1));
  const notes = [
    addingNote({ traceId: A, text: 'For ACME-7' }),
    addingNote({ traceId: B, text: 'Of no span here' }),
    marking(A, 'wrong'),
  ];
  const file = JSON.stringify({ ...JSON.parse(healthy('a')), hopscope: { notes: notes.map(({ note }) => note) } });
  await send(file);
  await send(file);
  expect(store.notesOf([A, B]).map(({ text }) => text)).toEqual(['right', 'For [REDACTED]']);
});

test('a store from before there were notes has none', () => {
  expect(storedNotes(storeFixture('version-1'), [A])).toEqual([]);
});

test('a change to a version that is no longer the latest is refused, and loses nothing', () => {
  const { store } = openStore();
  const { note } = addingNote({ traceId: A, text: 'First' }, 5);
  store.changeNote({ note });
  store.changeNote(editing(note, 'From one tab', 5));
  expect(() => store.changeNote(editing(note, 'From another'))).toThrow('changed elsewhere');
  expect(() => store.changeNote(removing(note))).toThrow('changed elsewhere');
  const [kept] = store.notesOf([A]);
  expect(kept.text).toBe('From one tab');
  store.changeNote(removing(kept));
  expect(() => store.changeNote(editing(kept, 'Too late'))).toThrow('deleted elsewhere');
  expect(store.notesOf([A])).toEqual([]);
});

test('a run with a note or a verdict is not sampled away', async () => {
  const { store, send, settled, ids } = openStore({ sampleHealthy: 0 });
  for (const name of ['a', 'b', 'c']) await send(healthy(name), 1000);
  store.changeNote(addingNote({ traceId: A, text: 'Keep' }));
  store.changeNote(marking(B, 'right'));
  await store.sweep(2000 + QUIET_WITHOUT_END_MS);
  await settled();
  expect(ids().sort()).toEqual([A, B].sort());
});

describe('text that must go leaves the file', () => {
  test('quotes expire with their run’s payloads, and what the reader wrote stays', async () => {
    const { store, send, settled, onDisk } = openStore({ payloadLifeMs: DAY });
    await send(healthy('a'), 1000);
    const { note } = addingNote({ traceId: A, text: 'My own words', quote: 'quoted-from-payload' }, DAY);
    store.changeNote({ note });
    store.changeNote(judged(A, ['judged-from-payload'], DAY));
    await store.sweep(DAY);
    await settled();
    expect(onDisk()).toContain('quoted-from-payload');
    await store.sweep(1.5 * DAY);
    store.changeNote(editing(note, 'My own words, edited'));
    await settled();
    expect(store.notesOf([A])).toMatchObject([{ text: 'My own words, edited', quote: EXPIRED }, { quote: EXPIRED }]);
    expect(onDisk()).not.toContain('from-payload');
  });

  test('a quote from a run that is not stored expires by its own age', async () => {
    const { store, settled, onDisk } = openStore({ payloadLifeMs: DAY });
    store.changeNote(addingNote({ traceId: A, text: 'Old', quote: 'old-quote' }, 0));
    store.changeNote(addingNote({ traceId: A, text: 'New', quote: 'new-quote' }, DAY));
    await store.sweep(1.5 * DAY);
    await settled();
    expect(store.notesOf([A]).map(({ quote }) => quote)).toEqual([EXPIRED, 'new-quote']);
    expect(onDisk()).not.toContain('old-quote');
  });

  test('a deleted note, an edited one’s old text, and all the notes of a deleted run', async () => {
    const { store, send, settled, onDisk } = openStore();
    await send(healthy('a'));
    const notes = [A, B, B].map(
      (traceId, at) => addingNote({ traceId, text: `vanishing${at}`, quote: at < 2 ? 'vanishingquote' : '' }).note,
    );
    for (const note of notes) store.changeNote({ note });
    await settled();
    store.changeNote(removing(notes[1]));
    store.changeNote(editing(notes[2], 'Stays'));
    await store.delete(A);
    await settled();
    expect(store.notesOf([A, B]).map(({ text }) => text)).toEqual(['Stays']);
    expect(onDisk()).not.toContain('vanishing');
  });

  test('a credential, whether a rule, a pattern, an earlier span or a later one gives it away', async () => {
    const { store, send, settled, onDisk } = openStore({ redact: ['ACME-\\d+'] });
    const login = (id: string, password: string) =>
      otlp(agent('a', 'solo', [0, 10], [tool(id, 'login', [1, 2], { args: { password } })]), 'a');
    await send(login('t1', 'Tr0ub4dor-early'));
    const text = `Used Tr0ub4dor-early, ACME-77 and ghp_${'a1B2'.repeat(9)}`;
    store.changeNote(addingNote({ traceId: A, text, quote: 'then Xk29fjq-later here' }, 1));
    store.changeNote(judged(A, ['said "Xk29fjq-later"'], 2));
    await send(login('t2', 'Xk29fjq-later'));
    await settled();
    expect(store.notesOf([A])).toMatchObject([
      { text: 'Used [REDACTED], [REDACTED] and [REDACTED]', quote: 'then [REDACTED] here' },
      { quote: JSON.stringify(['said "[REDACTED]"']) },
    ]);
    expect(onDisk()).not.toMatch(/Tr0ub4dor|ACME-77|ghp_a1B2|Xk29fjq/i);
  });
});
