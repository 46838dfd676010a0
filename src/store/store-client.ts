import { existsSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { Child, type Caller } from './child';
import type { DeletionNote } from './deletion';
import { storePath } from './disk';
import { isFault, StoreFault } from './faults';
import type { Receipt, Store, StoreOptions } from './store';
import type { StoreEvent } from './summaries';

const CLOSE_WAIT_MS = 2000;

/**
 * The server's end of the store, which has a process of its own, so that nothing that is sent or stored can hold up a page or
 * end the server. Neither the process nor the file exists until it is needed.
 */
export class StoreClient {
  private child: Child<Store, StoreEvent> | undefined;
  private isClosed = false;
  private replacing = Promise.resolve();
  private lost: DeletionNote[] = [];
  /** Set while the requests that were under way when the process died are tried again, one by one. */
  private retries: Promise<unknown> | undefined;

  constructor(
    private readonly options: StoreOptions,
    private readonly heard: (event: StoreEvent) => void,
  ) {}

  /** A store that is open may have been removed, which the next call finds and tells. */
  get exists(): boolean {
    return this.child?.isAlive || existsSync(storePath(this.options.folder));
  }

  private async start(): Promise<Child<Store, StoreEvent>> {
    await this.replacing;
    if (this.child && !this.child.isAlive) await this.child.stop();
    if (this.isClosed) throw new StoreFault('unavailable', 'Hopscope is stopping.', 'Start it again.');
    if (!this.child?.isAlive)
      this.child = new Child('./store-process.js', { ...this.options, lost: this.lost.splice(0) }, this.heard);
    return this.child;
  }

  private async letGo(child: Child<Store, StoreEvent>): Promise<void> {
    const { folder } = this.options;
    if (child.isAlive && !existsSync(storePath(folder))) {
      this.heard({ told: `The store in ${folder} was removed while Hopscope ran, and its runs with it. A new one is started.` });
      this.lost = await child.call('notesOfRecent').catch(() => []);
    }
    await child.stop();
  }

  /** A store that has been removed or replaced is let go of, and the call goes to the one that is there now, or to a new one. */
  private callOnce: Caller<Store> = async (method, ...args) => {
    const child = await this.start();
    try {
      return await child.call(method, ...args);
    } catch (error) {
      if (!isFault(error, 'replaced')) throw error;
      this.replacing = this.replacing.then(() => this.letGo(child));
      return (await this.start()).call(method, ...args);
    }
  };

  call: Caller<Store> = (method, ...args) =>
    this.callOnce(method, ...args).catch((error: unknown) =>
      isFault(error, 'died') ? this.callOnce(method, ...args) : Promise.reject(error),
    );

  /** A request that ends the process even when it is alone there is refused for good. The others are stored. */
  async ingest(...request: Parameters<Store['ingest']>): Promise<Receipt> {
    while (this.retries) await this.retries;
    try {
      return await this.callOnce('ingest', ...request);
    } catch (error) {
      if (!isFault(error, 'died')) throw error;
    }
    const retry = Promise.resolve(this.retries).then(() => this.ingestAlone(request));
    const retries: Promise<void> = Promise.allSettled([retry]).then(() => {
      if (this.retries === retries) this.retries = undefined;
    });
    this.retries = retries;
    return retry;
  }

  private async ingestAlone(request: Parameters<Store['ingest']>): Promise<Receipt> {
    // A process that cannot even start says nothing about the request.
    await this.callOnce('locate', '');
    return this.callOnce('ingest', ...request).catch((error: unknown) => {
      if (!isFault(error, 'died') || this.isClosed) throw error;
      throw new StoreFault('oversized', 'Reading the request takes more memory than there is.', 'Send smaller batches.');
    });
  }

  /** Whatever has been acknowledged is on disk, so a store that is slow to close is simply stopped. */
  async close(): Promise<void> {
    this.isClosed = true;
    if (this.child?.isAlive)
      await Promise.race([this.child.call('close').catch(() => {}), pause(CLOSE_WAIT_MS, undefined, { ref: false })]);
    await this.child?.stop();
  }
}
