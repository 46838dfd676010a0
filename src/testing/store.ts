import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { Store } from '../store/store';
import { agent, chat, otlp, tool } from './otlp-builder.mjs';

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'hopscope-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A folder that holds a copy of a store that a released version wrote. */
export function storeFixture(name) {
  const folder = scratch();
  writeFileSync(join(folder, 'hopscope.db'), gunzipSync(readFileSync(`src/store/fixtures/${name}.db.gz`)));
  return folder;
}

/** A store in this process, which is closed when the test ends. */
export function openStore(options = {}, analyst) {
  const folder = options.folder ?? scratch();
  const [told, progress] = [[], []];
  const store = new Store(
    { ...options, folder },
    (event) => (event.told ? told.push(event.told) : event.progress && progress.push(event.progress)),
    analyst,
  );
  onTestFinished(() => store.close());
  const blobs = () =>
    store.parts.db
      .rows(
        'SELECT body FROM packs UNION ALL SELECT body FROM pieces UNION ALL SELECT digest FROM listed_runs WHERE digest NOT NULL',
      )
      .map(([blob]) => Buffer.from(blob));
  const files = () =>
    readdirSync(folder)
      .filter((name) => !name.endsWith('-reserve'))
      .map((name) => readFileSync(join(folder, name), 'latin1'))
      .join('');
  return {
    store,
    folder,
    told,
    progress,
    blobs,
    files,
    send: (text, now, prints) => store.ingest('json', Buffer.from(text), prints, now),
    async read(traceId) {
      const reading = store.startReading(traceId);
      let text = '';
      for (let part; reading && (part = await store.readOn(reading));) text += part;
      return text;
    },
    /** Resolves once every summary is up to date and the log is in the file. */
    async settled() {
      await store.parts.upkeep.catchUp();
      store.parts.db.tryCheckpoint();
    },
    /** The bytes of the files, and of all that is compressed in them. */
    onDisk: () => files() + blobs().map((blob) => brotliDecompressSync(blob).toString('latin1')),
    ids: (query = {}) => store.list(query).runs.map(({ id }) => id),
  };
}

export const healthy = (trace, start = 0) =>
  otlp(
    agent('a', 'solo', [start, start + 10], [chat('m', [start + 1, start + 9], { input: `Ask ${trace}`, output: 'Fine' })]),
    trace,
  );
export const failed = (trace) => otlp(agent('a', 'solo', [0, 10], [tool('t', 'look', [1, 2], { error: 'boom' })]), trace);
