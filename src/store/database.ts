import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { freeBytes, isWritable, releaseReserve, storePath } from './disk';
import { explained, isFault, noRoomAtAll, noSqlite, notWritable, StoreFault } from './faults';
import { MIGRATIONS, PACKED_SINCE, TEMPORARY_LIST } from './schema';
import type Libsql from 'libsql';

const LOCK_WAIT_MS = 10_000;
/** A store that was opened for reading on a full disk is opened again once this much is free. */
const ROOM_TO_OPEN = 8e6;

/** libsql is native code, which some systems lack. All but the store works without it. */
export function loadSqlite(): typeof Libsql {
  try {
    return createRequire(import.meta.url)('libsql') as typeof Libsql;
  } catch {
    throw noSqlite();
  }
}

/** Tries `work` again while another program holds the lock. SQLite's own wait would hold up every other request meanwhile. */
export async function patiently<Result>(work: () => Result | Promise<Result>, waitMs = LOCK_WAIT_MS): Promise<Result> {
  const deadline = performance.now() + waitMs;
  for (let restMs = 2; ; restMs = Math.min(2 * restMs, 100)) {
    try {
      return await work();
    } catch (error) {
      if (!isFault(error, 'locked') || performance.now() > deadline) throw error;
    }
    await pause(restMs);
  }
}

const sideFiles = (path: string) => [`${path}-wal`, `${path}-shm`];
const inodeOf = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;

/** One connection to the store's file. Parameters go as one list, rows come back as lists, and every error is a `StoreFault`. */
export class Database {
  private readonly connection: Libsql.Database;
  private readonly prepared = new Map<string, Libsql.Statement<[unknown[]]>>();
  private inodes: [path: string, inode: bigint | undefined][] = [];

  private constructor(
    readonly folder: string,
    /** The query of a SQLite address. */
    private readonly readOnlyMode?: string,
  ) {
    const [Sqlite, path] = [loadSqlite(), storePath(folder)];
    try {
      this.connection = new Sqlite(readOnlyMode ? `${pathToFileURL(path)}?${readOnlyMode}` : path);
    } catch (error) {
      throw explained(Object.assign(error as Error, { code: 'SQLITE_CANTOPEN' }), folder);
    }
  }

  /** Creates or migrates the store as needed. One that may not be written to, or has no room for that, is opened for reading. */
  static open(folder: string, onMigrating?: () => void): Database {
    loadSqlite();
    const exists = existsSync(storePath(folder));
    if (exists && !isWritable(folder)) return Database.read(folder, 0);
    do {
      try {
        return Database.openToWrite(folder, onMigrating);
      } catch (error) {
        if (!exists || !isFault(error, 'full')) throw error;
      }
    } while (releaseReserve(folder));
    return Database.read(folder, 0);
  }

  private static openToWrite(folder: string, onMigrating?: () => void): Database {
    const path = storePath(folder);
    try {
      // Traces hold prompts, so only their owner may read them. SQLite gives its side files the same mode.
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      // Side files without their store are left from one that was removed, and another server may still have them open.
      if (!existsSync(path)) {
        for (const side of sideFiles(path)) rmSync(side, { force: true });
        writeFileSync(path, '', { flag: 'a', mode: 0o600 });
      }
    } catch (error) {
      throw explained(error, folder);
    }
    return new Database(folder).ready((db) => {
      // Most runs' packs fit in a page. A store keeps the page size and the vacuum mode that it was made with.
      if (db.version === 0) db.exec('PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL');
      db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON');
      db.exec('PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 2000');
      if (db.version === MIGRATIONS.length) return;
      db.transaction(() => {
        if (db.version > 0) onMigrating?.();
        for (let { version } = db; version < MIGRATIONS.length; version++)
          db.exec(`${MIGRATIONS[version]}; PRAGMA user_version = ${version + 1}`);
      });
    });
  }

  /** Opens the store as it is, at any version, and changes nothing. */
  static read(folder: string, lockWaitMs = LOCK_WAIT_MS): Database {
    const connect = (mode: string, pragma: string) => {
      const db = new Database(folder, mode);
      db.exec(`PRAGMA ${pragma}`);
      return db.ready();
    };
    try {
      return connect('mode=ro', `busy_timeout = ${lockWaitMs}`);
    } catch (error) {
      if (!isFault(error, 'unavailable', 'full')) throw error;
      // SQLite cannot make the file that readers and writers share, so nothing is writing. The log may still hold runs.
      const withoutLocks = `mode=ro&vfs=${process.platform === 'win32' ? 'win32' : 'unix'}-none`;
      return connect(existsSync(`${storePath(folder)}-wal`) ? withoutLocks : 'immutable=1', 'locking_mode = EXCLUSIVE');
    }
  }

  private ready(prepare?: (db: Database) => void): Database {
    const path = storePath(this.folder);
    try {
      if (this.version > MIGRATIONS.length)
        throw new StoreFault(
          'unavailable',
          `The store ${path} was written by a newer Hopscope (version ${this.version} of the schema).`,
          'Upgrade Hopscope, or choose another folder with --data.',
        );
      prepare?.(this);
    } catch (error) {
      this.close();
      throw error;
    }
    this.inodes = (this.isReadOnly ? [path] : [path, ...sideFiles(path)]).map((file) => [file, inodeOf(file)]);
    return this;
  }

  get version(): number {
    return this.value<number>('PRAGMA user_version')!;
  }

  /** To be called before the list's tables are read, which an older store that is open for reading does not have. */
  needList(): void {
    if (this.version < PACKED_SINCE && !this.value('SELECT 1 FROM sqlite_temp_schema')) this.exec(TEMPORARY_LIST);
  }

  get isReadOnly(): boolean {
    return this.readOnlyMode !== undefined;
  }

  private get isInPlace(): boolean {
    return this.inodes.every(([path, inode]) => inodeOf(path) === inode);
  }

  /** SQLite goes on using files that have been removed or replaced, and what it writes there is lost. */
  checkInPlace(): void {
    const { folder, isReadOnly } = this;
    if (this.isInPlace && !(isReadOnly && isWritable(folder) && freeBytes(folder) > ROOM_TO_OPEN)) return;
    if (!isReadOnly) this.tryCheckpoint();
    throw new StoreFault('replaced', `The store in ${folder} was removed or replaced while in use.`, 'Try again.');
  }

  /** Runs `work` in a transaction, which is on disk, in the store's own file, when this returns. */
  transaction<Result>(work: () => Result): Result {
    this.checkInPlace();
    if (this.isReadOnly) throw isWritable(this.folder) ? noRoomAtAll(this.folder) : notWritable(this.folder);
    this.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.exec('COMMIT');
      this.checkInPlace();
      return result;
    } finally {
      // After some faults, such as a full disk, SQLite has rolled back by itself.
      if (this.connection.inTransaction) this.exec('ROLLBACK');
    }
  }

  /** Moves the write-ahead log into the file and empties it. Says whether readers and the disk allowed that. */
  tryCheckpoint(): boolean {
    // Where the log has been removed, this saves what it held. But it must not empty a log that others now write to without us.
    if (!this.isInPlace && statSync(`${storePath(this.folder)}-wal`, { throwIfNoEntry: false })?.size) return false;
    try {
      return this.value('PRAGMA wal_checkpoint(TRUNCATE)') === 0;
    } catch {
      return false;
    }
  }

  private attempt<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw explained(error, this.folder);
    }
  }

  private statement(sql: string) {
    if (!this.prepared.has(sql)) this.prepared.set(sql, this.connection.prepare<[unknown[]]>(sql));
    return this.prepared.get(sql)!;
  }

  exec(sql: string): void {
    this.attempt(() => this.connection.exec(sql));
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...parameters: unknown[]): number {
    return this.attempt(() => this.statement(sql).run(parameters).changes);
  }

  rows<Row extends unknown[]>(sql: string, ...parameters: unknown[]): Row[] {
    return this.attempt(() => this.statement(sql).raw().all(parameters) as Row[]);
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...parameters: unknown[]): Value | undefined {
    return this.attempt(() => (this.statement(sql).raw().get(parameters) as [Value] | undefined)?.[0]);
  }

  close(): void {
    this.connection.close();
  }
}
