import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { proxy, wrap, type Remote } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import type { BodyKind, Store, StoreOptions } from './store';
import { storePath } from './store-path';

/**
 * The server's end of the store, which has a thread of its own so that reading, redacting and writing
 * never hold up a page. Neither the thread nor the file exists until it is needed.
 */
export class StoreClient {
  private thread: { worker: Worker; store: Promise<Remote<Store>> } | undefined;

  constructor(
    private readonly options: StoreOptions,
    private readonly changed: (traceIds: string[]) => void,
  ) {}

  get exists(): boolean {
    return existsSync(storePath(this.options.folder));
  }

  /** Runs `work` on the store, opening or creating it first. It rejects if the thread dies, and the next call starts another. */
  async use<Result>(work: (store: Remote<Store>) => Promise<Result>): Promise<Result> {
    const { worker, store } = (this.thread ??= this.start());
    let stopped = () => {};
    const stopping = new Promise<never>((_, reject) =>
      worker.once('exit', (stopped = () => reject(new Error('The store stopped before it had answered.')))),
    );
    try {
      return await Promise.race([store.then(work), stopping]);
    } finally {
      worker.off('exit', stopped);
    }
  }

  ingest(kind: BodyKind, body: Uint8Array): ReturnType<Store['ingest']> {
    return this.use(async (store) => store.ingest(kind, body));
  }

  private start() {
    // The build puts every chunk of the command in one folder.
    const worker = new Worker(new URL(/* @vite-ignore */ './store-thread.js', import.meta.url)).setMaxListeners(0);
    worker.on('error', (error) => process.emitWarning(error));
    worker.once('exit', () => (this.thread = undefined));
    const RemoteStore = wrap<typeof Store>(nodeEndpoint(worker));
    const store = new RemoteStore(this.options, proxy(this.changed));
    store.catch(() => setImmediate(() => void worker.terminate()));
    return { worker, store };
  }

  async close(): Promise<void> {
    if (this.thread) await this.use((store) => store.close()).catch(() => {});
    await this.thread?.worker.terminate();
  }
}
