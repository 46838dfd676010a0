// A shell is one tool that does anything, so its command line says what a call does.
import { objectIn } from '../../json/embedded';
import { ASKING_PROGRAM, effectOf, LOOKING_PROGRAM, type Effect } from '../../trace/lexicon';
import { leavesOf } from '../text/fields';

const MAX_ARGUMENTS_LENGTH = 20_000;
const HERE_DOCUMENT = /<<-? ?['"]?\w[^]*/;
const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
/** A program and its subcommands, as in `gh pr create`. */
const PROGRAM = /^\S+(?: [a-z]+\b(?![./-])){0,2}/;

/** The commands that a tool's arguments run, without their quoted text. Each is a pipeline, and does more than move or print. */
export function commandsIn(toolArguments: string): string[] {
  const fields = toolArguments.length <= MAX_ARGUMENTS_LENGTH ? objectIn(toolArguments) : undefined;
  return leavesOf(fields?.command ?? fields?.cmd)
    .join(' ')
    .replace(/^(?:ba|z)?sh -l?c /, '')
    .replace(HERE_DOCUMENT, '')
    .replace(QUOTED, '""')
    .split(/&&|\|\||[;\n]/)
    .map((command) => command.trim())
    .filter((command) => command && !/^(?:cd|echo) [^>|]*$/.test(command));
}

export function effectOfCommands(commands: readonly string[]): Effect | undefined {
  if (commands.some((command) => effectOf(PROGRAM.exec(command)![0]) === 'writes')) return 'writes';
  return commands.length > 0 && commands.every((command) => LOOKING_PROGRAM.test(command) && !/ >/.test(command))
    ? 'reads'
    : undefined;
}

/** Whether the exit code 1 only means "no": a pipeline's code is that of its last program. */
export const asksYesOrNo = (commands: readonly string[]): boolean =>
  commands.length === 1 && ASKING_PROGRAM.test(commands[0]!.split('|').at(-1)!.trim());
