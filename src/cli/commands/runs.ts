import { InvalidArgumentError, Option, type Command } from 'commander';
import { RUN_STATUSES, SORT_KEYS, type RunQuery, type RunSort } from '../../sources/source';
import type { RunsOptions } from '../runs';
import { dataOption, period, redactOption } from './options';

function amount(text: string): number {
  if (!/^\d+(?:\.\d+)?$/.test(text)) throw new InvalidArgumentError('Give a number, such as 20.');
  return Number(text);
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0, such as 20.');
  return Number(text);
}

/** In microseconds since 1970. */
function moment(text: string): number {
  const millis = /^[\d.]+[smhd]$/.test(text) ? Date.now() - period(text) : /^\d{4}-/.test(text) ? Date.parse(text) : NaN;
  if (Number.isNaN(millis))
    throw new InvalidArgumentError('Give an age, such as 12h or 7d, or a time, such as 2026-03-01T09:00Z.');
  return millis * 1000;
}

function attribute(text: string, earlier: [string, string][] = []): [string, string][] {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined) throw new InvalidArgumentError('Give a key and its value, such as user.id=42.');
  return [...earlier, [key, value!]];
}

function score(text: string): RunQuery['score'] {
  const [, name, sign, value = ''] = /^([^<>=]+)(?:(<=|>=|=)(.+))?$/s.exec(text) ?? [];
  if (name === undefined || (sign?.length === 2 && !Number.isFinite(Number(value))))
    throw new InvalidArgumentError('Give a name, alone or as in tone=rude, accuracy>=0.5 or accuracy<=0.5.');
  return sign ? { name, ...(sign === '=' ? { value } : { [sign === '>=' ? 'min' : 'max']: Number(value) }) } : { name };
}

function sortKey(text: string): RunSort['by'] {
  if (!text.startsWith('score:') && !SORT_KEYS.some((key) => key === text))
    throw new InvalidArgumentError(`Give one of ${SORT_KEYS.join(', ')}, or score:<name>.`);
  return text as RunSort['by'];
}

export function runsCommand(program: Command): void {
  program
    .command('runs')
    .description('list and search the stored runs, newest first, whether or not a server is running')
    .option('--search <text>', 'only runs that hold this text in any payload, attribute or note')
    .addOption(
      new Option('--status <status>', 'only runs with this status; error takes any run with an error').choices(RUN_STATUSES),
    )
    .option('--detection <type>', 'only runs with a detection of this type, with "any", or with "none"')
    .option('--agent <name>', 'only runs in which this agent took part')
    .option('--tool <name>', 'only runs that called this tool')
    .option('--model <name>', 'only runs that called this model')
    .option('--service <name>', 'only runs of this service')
    .option('--conversation <id>', 'only the turns of this conversation')
    .option('--attribute <key=value>', 'only runs with this attribute on a span or resource (repeatable)', attribute)
    .option('--score <condition>', 'only runs with this score: a name, name=value, name>=number or name<=number', score)
    .addOption(new Option('--verdict <verdict>', 'only runs that were marked so').choices(['right', 'wrong', 'none']))
    .option('--with-notes', 'only runs that have a note')
    .option('--min-tokens <number>', 'only runs that used at least this many tokens', amount)
    .option('--min-cost <dollars>', 'only runs that cost at least this much', amount)
    .option('--since <time>', 'only runs that started since then: an age such as 12h, or an ISO time', moment)
    .option('--until <time>', 'only runs that had started by then', moment)
    .option('--plain', 'also list traces in which no agent, model or tool ran')
    .option('--sort <key>', `${SORT_KEYS.join(', ')} or score:<name>, greatest first`, sortKey, 'start')
    .option('--ascending', 'put the least first')
    .option('--limit <number>', 'how many runs to list', count, 20)
    .option('--json', 'print the runs as JSON')
    .addOption(dataOption())
    .addOption(redactOption())
    .addHelpText('after', '\nExamples:\n  hopscope runs --search ORD-1042\n  hopscope runs --detection any --since 1d --json')
    .action(async (options: RunsOptions) => (await import('../runs')).printRunList(options));
}
