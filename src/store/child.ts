import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { InputError, type Failure } from '../trace/input-error';
import { patiently } from './database';
import { StoreFault, type FaultKind } from './faults';

// Calls between processes. A thread would not do: one that runs out of memory, or crashes in native code, can end its process.

type Call = { id: number; method: string; args: unknown[] };
type Reply = { id: number; value?: unknown; fault?: Failure & { kind?: FaultKind } };
type FromChild<Event> = Reply | { event: Event };

type Method<Api> = { [Key in keyof Api]: Api[Key] extends (...args: never[]) => unknown ? Key : never }[keyof Api] & string;
type ArgumentsOf<Member> = Member extends (...args: infer Args) => unknown ? Args : never;
type ResultOf<Member> = Member extends (...args: never[]) => infer Result ? Awaited<Result> : never;

export type Caller<Api> = <Name extends Method<Api>>(
  method: Name,
  ...args: ArgumentsOf<Api[Name]>
) => Promise<ResultOf<Api[Name]>>;

/** One process, from its start to its end. Calls that it has not answered by then are rejected as `died`. */
export class Child<Api, Event = never> {
  isAlive = true;
  private readonly process: ChildProcess;
  private readonly pending = new Map<number, (reply: Reply) => void>();
  private lastId = 0;

  /** The build puts every chunk of the command in one folder, so `script` is a name in it. */
  constructor(script: string, setup: unknown, heard?: (event: Event) => void) {
    const options = {
      serialization: 'advanced',
      // Nearly all that is made for a request or a run is let go with it, and in a larger nursery is never copied.
      execArgv: ['--max-semi-space-size=64'],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    } satisfies Parameters<typeof fork>[2];
    this.process = fork(new URL(/* @vite-ignore */ script, import.meta.url), [], options)
      .on('message', (message: FromChild<Event>) =>
        'event' in message ? heard?.(message.event) : this.pending.get(message.id)?.(message),
      )
      .on('error', () => void this.stop())
      .on('exit', () => void this.stop());
    this.process.send?.({ setup });
  }

  call: Caller<Api> = (method, ...args) =>
    new Promise((resolve, reject) => {
      const id = ++this.lastId;
      this.pending.set(id, ({ value, fault }) => {
        this.pending.delete(id);
        if (!fault) resolve(value as never);
        else reject(fault.kind ? new StoreFault(fault.kind, fault.cause, fault.nextStep) : new Error(fault.cause));
      });
      if (this.isAlive) this.process.send?.({ id, method, args } satisfies Call);
      else void this.stop();
    });

  /** Resolves once the process is gone, and with it its hold on any file. */
  async stop(): Promise<void> {
    this.isAlive = false;
    const fault = { kind: 'died', cause: 'The store’s process ended before it had answered.', nextStep: 'Try again.' } as const;
    for (const [id, settle] of this.pending) settle({ id, fault });
    if (this.process.kill('SIGKILL')) await once(this.process, 'exit');
  }
}

function faultOf(error: unknown): Reply['fault'] {
  if (error instanceof StoreFault) return { ...error.failure, kind: error.kind };
  return { cause: error instanceof InputError ? error.failure.cause : String(error), nextStep: '' };
}

/** The child's end. `start` gives a function that opens what is served, which may fail now and work at a later call. */
export function serveParent<Setup, Event>(start: (setup: Setup, emit: (event: Event) => void) => () => object): void {
  const send = (message: FromChild<Event>) => void process.send!(message, () => {});
  let open: () => object;
  process.on('message', (message: Call | { setup: Setup }) => {
    if ('setup' in message) return void (open = start(message.setup, (event) => send({ event })));
    const { id, method, args } = message;
    patiently(() => (open() as Record<string, (...all: unknown[]) => unknown>)[method]!(...args)).then(
      (value) => send({ id, value }),
      (error: unknown) => send({ id, fault: faultOf(error) }),
    );
  });
  // Ctrl+C reaches every process of the terminal. The parent decides when this one ends.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  process.on('disconnect', () => process.exit());
}
