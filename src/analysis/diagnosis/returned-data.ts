import { objectIn } from '../../json/embedded';
import { plainText } from '../../json/value';
import { effectOf, isOutage, LOG, REPORT_KEY, spaced } from '../../trace/lexicon';
import { statementsIn } from '../text/fields';
import { commandsIn, effectOfCommands } from './commands';

const HEAD_LENGTH = 300;
/** A time of day, or a second line. */
const LOG_ENTRY = /\b\d\d:\d\d\b|\n./;
const EXIT_CODE = /exit|return_?code/i;

function quotesLog(tool: string, asked: string, result: string): boolean {
  const head = result.slice(0, HEAD_LENGTH);
  const isAskedFor =
    LOG.test(`${spaced(tool)} ${asked.slice(0, HEAD_LENGTH)}`) || effectOfCommands(commandsIn(asked)) === 'reads';
  return (
    effectOf(tool) !== 'writes' &&
    isAskedFor &&
    LOG_ENTRY.test(head) &&
    !EXIT_CODE.test(head.split('\n')[0]!) &&
    !head.includes(tool)
  );
}

/** The record has the id that was asked for, and more to say than a report on the call would. */
function isRecordAskedFor(tool: string, asked: string, result: string): boolean {
  const fields = effectOf(tool) === 'reads' && !isOutage(result) ? objectIn(result) : undefined;
  const keys = Object.keys(fields ?? {}).filter(
    (key) => fields![key] !== null && !REPORT_KEY.test(key) && !/error|success|retry/i.test(key),
  );
  const echoed = keys.filter((key) => statementsIn(asked).includes(plainText(fields![key]) ?? ''));
  return echoed.some((key) => /\bid$/.test(spaced(key))) && keys.length > echoed.length;
}

/** Whether a result that reads like an error is what the call went to get, such as a log or the record of a failed job. */
export const isDataAboutError = (tool: string, asked: string, result: string): boolean =>
  quotesLog(tool, asked, result) || isRecordAskedFor(tool, asked, result);
