import { InputError } from '../trace/input-error';
import { storePath } from './disk';

/**
 * `malformed` and `oversized` are faults of one request, `refused` of a change to a note, and `unsupported` is for good.
 * `replaced` and `died` mean that the store's process must be started again. The others pass when their cause does.
 */
export type FaultKind =
  'malformed' | 'oversized' | 'refused' | 'unsupported' | 'full' | 'locked' | 'unavailable' | 'replaced' | 'died';

export class StoreFault extends InputError {
  constructor(
    readonly kind: FaultKind,
    cause: string,
    nextStep: string,
  ) {
    super(cause, nextStep);
  }
}

export const isFault = (error: unknown, ...kinds: FaultKind[]): error is StoreFault =>
  error instanceof StoreFault && kinds.includes(error.kind);

export const diskFull = (folder: string) =>
  new StoreFault('full', `The disk that holds ${folder} is full.`, 'Free some space, or delete runs on the Runs page.');

export const noRoomAtAll = (folder: string) =>
  new StoreFault(
    'unavailable',
    `The disk that holds ${folder} is so full that the store cannot even record a deletion.`,
    'Remove other files from that disk. 100 MB is enough, and runs can then be deleted.',
  );

export const notWritable = (folder: string) =>
  new StoreFault(
    'unavailable',
    `The folder ${folder} cannot be written to.`,
    'Change its permissions, or choose another with --data.',
  );

export const noSqlite = () =>
  new StoreFault(
    'unsupported',
    `The store needs SQLite from the package libsql, which has no working build here (${process.platform}, ${process.arch}).`,
    'Install Hopscope again with its optional dependencies. On Windows on ARM, use the x64 build of Node.',
  );

/** Says in the user's terms what an error of SQLite or of the file system means. Any other error is returned as it is. */
export function explained(error: unknown, folder: string): unknown {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (typeof code !== 'string' || !(syscall || code.startsWith('SQLITE_'))) return error;
  const path = storePath(folder);
  if (/^(?:SQLITE_(?:FULL|IOERR_SHMSIZE)|ENOSPC|EDQUOT)$/.test(code)) return diskFull(folder);
  if (/^SQLITE_(?:BUSY|LOCKED)/.test(code))
    return new StoreFault('locked', `Another program holds a lock on the store ${path}.`, 'Close it, or let it finish.');
  if (/^(?:SQLITE_READONLY|EROFS|EACCES|EPERM)/.test(code)) return notWritable(folder);
  if (/^SQLITE_(?:CORRUPT|NOTADB)/.test(code))
    return new StoreFault('unavailable', `The store ${path} is damaged (${message}).`, 'Move it away, and a new one is started.');
  return new StoreFault(
    'unavailable',
    `The store ${path} could not be used: ${message} (${code}).`,
    'Check that folder and its disk, or choose another with --data.',
  );
}
