import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { InputError } from '../trace/input-error';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function notStarted(command: string, { code }: NodeJS.ErrnoException): InputError {
  const isScript = command.endsWith('.py');
  return new InputError(
    `“${command}” could not be started (${code}).`,
    isScript ? `Name the interpreter too: hopscope run -- python ${command}` : 'Check that it is installed and on your path.',
  );
}

/** Runs a program on our own input and output, and gives its exit code as a shell would. A signal is the program's to answer. */
export async function runProgram([command = '', ...args]: readonly string[], env: NodeJS.ProcessEnv): Promise<number> {
  const child = spawn(command, args, { env, stdio: 'inherit' });
  // A terminal sends Ctrl+C to the program itself, and a second one would cut its clean-up short.
  const isInTerminal = [0, 1, 2].some(isatty);
  const pass = (signal: NodeJS.Signals) => (signal === 'SIGINT' && isInTerminal) || child.kill(signal);
  for (const signal of SIGNALS) process.on(signal, pass);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    throw notStarted(command, error as NodeJS.ErrnoException);
  } finally {
    for (const signal of SIGNALS) process.off(signal, pass);
  }
}
