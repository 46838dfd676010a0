import { MAX_NESTING } from '../json/parser';
import { asList, asObject, isObject, plainText, type Json } from '../json/value';
import { InputError } from '../trace/input-error';
import { grouped, wholeWordExcerpt } from '../trace/wording';
import { LOG_FORMAT_NAMES } from './agent-logs/log-input';
import { ENVELOPE_KEYS, JSON_FORMATS } from './json-formats';

export interface BrokenPlace {
  line: number;
  column: number;
  isCut: boolean;
  endsInput: boolean;
  problem: string;
}

const FORMAT_NAMES = [...new Set(JSON_FORMATS.flatMap(({ name }) => name ?? [])), ...LOG_FORMAT_NAMES, 'chat messages'].join(
  ', ',
);
export const WHAT_IS_READ = `Export the trace in a format that Hopscope reads: ${FORMAT_NAMES}.`;

/** What backends send beside an empty page of results. */
const REPLY_KEYS = new Set(['meta', 'metrics', 'next_cursor', 'cursors', 'total', 'limit', 'offset', 'errors', 'scores']);

const WEB_PAGE = /^\s*<(?:!doctype html|html|head|body|!--|meta|script|title|form)/i;
const LOGIN = /log.?in|sign.?in|password|sso|oauth|authenticat/i;

export const MAX_INPUT_BYTES = 1e9;

export const declaredTooLarge = (name: string) =>
  new InputError(
    `${name} ends by saying that it is larger than 1 GB unpacked, which is the limit.`,
    'Export a single run or a shorter period. If it should be smaller, it is cut off: download it again.',
  );

/** The input is a valid export that holds nothing to show. */
export class NoRecords extends InputError {}

export const onlyLogs = (name: string) =>
  new InputError(`${name} holds log records and no spans.`, 'Open it together with the traces of the same run.');

export const strayLogs = (name: string) =>
  new InputError(
    `${name} holds only log records that name no span.`,
    'Turn tracing on in the emitter, and open the traces together with the logs.',
  );

export const emptyInput = (name: string) =>
  new InputError(`${name} is empty.`, 'Check that the export finished and that the exporter was flushed, then open it again.');

export const cutOff = (name: string, how: string) =>
  new InputError(`${name} is cut off: ${how}.`, 'Export or download it again, and let it finish.');

export class TooDeep extends InputError {}

export const tooDeep = (name: string, line?: number) =>
  new TooDeep(
    `${name} nests ${line ? 'JSON' : 'messages'} more than ${grouped(MAX_NESTING)} levels deep${line ? ` at line ${line}` : ''}, which is the limit.`,
    'Export the spans as a flat list with parent ids, and deep values as JSON text.',
  );

export function brokenJson(name: string, place: BrokenPlace, head: string): InputError {
  if (WEB_PAGE.test(head)) {
    return LOGIN.test(head)
      ? new InputError(`${name} is a login page, not a trace.`, 'Sign in there, download the trace, and open the file here.')
      : new InputError(
          `${name} is a web page, not a trace.`,
          'Use the address of the raw file. If the site asks you to sign in, download the trace there and open the file here.',
        );
  }
  if (head.trim() && !/^\s*[[{]/.test(head))
    return new InputError(`${name} is not a trace: it starts with "${wholeWordExcerpt(head, 40)}".`, WHAT_IS_READ);
  const where = `line ${grouped(place.line)}, column ${grouped(place.column)}`;
  return place.endsInput
    ? cutOff(name, `its JSON stops unfinished at ${where}`)
    : new InputError(`${name} is not valid JSON at ${where}: ${place.problem}.`, 'Repair that place, or export the trace again.');
}

export const silentLog = (name: string) =>
  new InputError(
    `${name} is from a coding agent's log, but holds no request and no reply.`,
    'Open the session’s main file, or the folder that holds it.',
  );

export function noSpans(name: string, document: Json | undefined): InputError {
  if (document === undefined) return emptyInput(name);
  const fields = asObject(document);
  const error = asList(fields.errors)[0] ?? fields.error ?? fields.detail ?? fields.message;
  const reported = plainText(isObject(error) ? (error.msg ?? error.message ?? error) : error);
  if (reported)
    return new InputError(
      `${name} holds an error reply and no spans: "${wholeWordExcerpt(reported)}".`,
      'Check the trace id and your access, then fetch it again.',
    );
  const keys = Object.keys(isObject(document) ? document : asObject(asList(document)[0]));
  const isEnvelope =
    keys.every((key) => ENVELOPE_KEYS.has(key) || REPLY_KEYS.has(key)) || 'resourceSpans' in fields || 'resourceLogs' in fields;
  return isEnvelope && typeof document === 'object'
    ? new NoRecords(
        `${name} holds no spans.`,
        'Check that the run was traced and that the exporter was flushed before the export.',
      )
    : new InputError(
        `${name} is JSON, but not a trace${keys.length ? `: its keys are ${wholeWordExcerpt(keys.join(', '), 80)}` : ''}.`,
        WHAT_IS_READ,
      );
}
