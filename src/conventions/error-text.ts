import { objectIn } from '../json/embedded';
import { asList, asNumber, asText, isObject, plainText, type Json, type JsonObject } from '../json/value';
import { CODE_LABELS, ERROR_LABELS, EXPLAINS, NONE_LABELS, REPORT_KEY, SERVICE_TROUBLE } from '../trace/lexicon';
import type { ErrorTexts } from '../trace/run';

/** Only how a result begins counts, so that a text which merely discusses errors is none. */
const HEAD_LENGTH = 300;
const EXECUTION_FAILED =
  /^(?:(?:process |command )?exit(?:ed with)?[ _]?(?:code|status)\W{0,3}[1-9]|Traceback \(most recent call last\))/i;
const LEADING_ERROR =
  /^(?:<tool_use_error>|\[?(?:error|fatal|exception)\]?\s*:|(?:[\w.]+(?:Error|Exception)):|error (?:executing|calling|invoking|running|while|occurred|when)\b|an error (?:has )?occurred|(?:tool|code) (?:call |execution )?failed\b)/i;
/** Prose can begin so too, so these count only in a result that is one short line. */
const ERROR_LINE = new RegExp(
  `^(?:${[
    '(?:failed|unable) to [a-z][^:]{0,80}: ',
    'error [a-z]+ing\\b[^:]{0,80}: ',
    '(?:\\w+ )?error (?:code:? )?-?\\d+ ?[:-]|error - ',
    'request failed\\b',
    '(?:HTTP(?: error)?:? )?(?:5\\d\\d|429):? (?:internal server|bad gateway|service unavailable|gateway time|server error|too many)',
    'I encountered an error\\b',
    // Python's own spelling of an exception and of a dictionary.
    `\\w+(?:Error|Exception)\\(['"]|\\{'error': (?:['"]\\w|\\{')`,
  ].join('|')}).*\\s*$`,
  'i',
);
const LABELLED_ERROR = new RegExp(
  `^\\[?(?:${ERROR_LABELS})\\]?(?: \\d{3})?\\s*[:：](?!\\s*(?:\\d\\d?\\s*(?:[,;]|$)|(?:0|${NONE_LABELS})(?![\\p{L}\\d])))`,
  'iu',
);
/** In any language: a server's error code that is set apart from the sentence, as the cause of what that says. */
const CODE_APART =
  /(?:^|[(（[]|[:：,–—-] ?)(?:HTTP(?:[ -]?\p{L}+)?|status(?: ?code)?):? ?(5\d\d|429)(?: [a-z ]{0,25}(?=[)\]]))?\s*(?:[)）\]:：–—-]|[.。]?$)/iu;
/** Anywhere else, or under a looser label, such a code may be a topic or a product's. It needs words of trouble beside it. */
const CODE_WITHIN = new RegExp(
  String.raw`(?:(?:HTTP|${CODE_LABELS}|${ERROR_LABELS})\W{0,2}|(?=\d+ (?:internal server|bad gateway|service unavailable|gateway time|too many)))(50[0234]|429)(?![.,]?\d)`,
  'iu',
);
/** A line that begins with a compound such as "Serverfehler 503". */
const LEADING_COMPOUND = new RegExp(String.raw`^\p{L}*(?:${ERROR_LABELS}) \d`, 'iu');
/** A line with a time of day, or with a request that worked, is from a log. */
const LOG_LINE = /\d:\d\d|\b(?:HTTP|status) ?2\d\d\b|^[[{]\s*["'{]|\n./i;

function citesServerError(line: string, asked: string): boolean {
  if (LOG_LINE.test(line)) return false;
  const isTrouble = (SERVICE_TROUBLE.test(line) || LEADING_COMPOUND.test(line)) && !EXPLAINS.test(line);
  const code = (CODE_APART.exec(line.replace(/["'\s]+$/, '')) ?? (isTrouble ? CODE_WITHIN.exec(line) : undefined))?.[1];
  return code !== undefined && !new RegExp(`\\b(?:${code}|5xx)\\b`).test(asked);
}

const ERROR_KEY = new RegExp(`^(?:${ERROR_LABELS})$`, 'iu');
const FAILED_STATUS = /^(?:error|failure)$/i;
/** Spares parsing the long results that have no such key, and wrap no text that begins so. */
const MAY_HOLD_ERROR =
  /"(?:(?:is_?)?error|exception|fatal|mcp error|exit|return_?code|status|success|ok|traceback|an error|\w+(?:Error|Exception):)/i;
const NOTHING = new RegExp(String.raw`^(?:false|null|none|nil|0|\[\]|\{\}|no|ok|n/a|${NONE_LABELS})?$`, 'i');
/** A record with more fields than this is data that happens to have an `error` column. */
const MAX_ERROR_FIELDS = 6;
const WRAPPERS = ['output', 'result', 'response', 'content', 'value', 'text'];
const MAX_WRAPPERS = 3;

function isFailedEnvelope(fields: JsonObject): boolean {
  if (fields.data || !Object.keys(fields).every((key) => REPORT_KEY.test(key))) return false;
  return (
    fields.ok === false ||
    asList(fields.errors).length > 0 ||
    !NOTHING.test(asText(fields.error_message ?? fields.errorMessage) ?? '') ||
    /^(?:failed|401|403|429)$/i.test(asText(fields.status_code ?? fields.statusCode ?? fields.status) ?? '')
  );
}

function isErrorObject(fields: JsonObject): boolean {
  if (fields.isError === true || fields.is_error === true) return true;
  if (asText(fields.type)?.startsWith('error-') && 'value' in fields) return true;
  const exitCode = asNumber(fields.exit_code ?? fields.exitCode ?? fields.returncode);
  // A silent 1 is how grep and test say no.
  if (exitCode) return !(exitCode === 1 && fields.stdout === '' && fields.stderr === '');
  if (fields.success === true || fields.ok === true || Object.keys(fields).length > MAX_ERROR_FIELDS) return false;
  const error = fields.error ?? fields.exception ?? Object.entries(fields).find(([key]) => ERROR_KEY.test(key))?.[1];
  return (
    (typeof error !== 'number' && !NOTHING.test(plainText(error) ?? '')) ||
    FAILED_STATUS.test(asText(fields.status) ?? '') ||
    fields.success === false ||
    isFailedEnvelope(fields) ||
    /^5\d\d$/.test(
      asText(fields.http_status ?? fields.httpStatus ?? fields.status_code ?? fields.statusCode ?? fields.status) ?? '',
    )
  );
}

const isFailedExecution = (text: string): boolean => EXECUTION_FAILED.test(text.slice(0, HEAD_LENGTH).trimStart());

const EXIT_CODE = /\bexit(?:ed with)?[ _]?(?:code|status)\W{0,3}(\d+)/i;
const exitCodeIn = (error: string) => asNumber(EXIT_CODE.exec(error.slice(0, HEAD_LENGTH))?.[1]);

/** MCP returns a text as a list of one part. */
const soleItem = (value: Json | undefined) =>
  Array.isArray(value) && value.length === 1 && isObject(value[0]) && value[0].type === 'text' ? value[0] : value;

function isErrorResult(text: string, asked = '', depth = 0): boolean {
  const head = text.slice(0, HEAD_LENGTH).replace(/^[\s"']+/, '');
  if (isFailedExecution(head) || LEADING_ERROR.test(head) || (text.length <= HEAD_LENGTH && ERROR_LINE.test(head))) return true;
  if (LABELLED_ERROR.test(head) || (text.length <= HEAD_LENGTH && citesServerError(head, asked))) return true;
  const fields = text.length <= HEAD_LENGTH || MAY_HOLD_ERROR.test(text) ? objectIn(text) : undefined;
  if (!fields) return false;
  if (isErrorObject(fields)) return true;
  const wrapped = WRAPPERS.map((key) => soleItem(fields[key])).find((value) => isObject(value) || asText(value));
  return depth < MAX_WRAPPERS && Object.keys(fields).length <= 2 && isErrorResult(plainText(wrapped) ?? '', asked, depth + 1);
}

const UNITS = '(?:turn|iteration|step|round|recursion|request|(?:llm|model|tool)[ _]?call|handoff|auto[ _]repl(?:y|ie))s?';
const LIMIT_REACHED = new RegExp(
  [
    `max(?:imum)?[ _]?(?:number of |allowed )?${UNITS}[^.\\n]{0,40}(?:exceeded|reached|hit|error)`,
    `(?:exceed(?:ed|s)?|reached|hit)[^.\\n]{0,20}max(?:imum)?[ _]?(?:number of |allowed )?${UNITS}`,
    '(?:recursion|iteration|turn|step|handoff|cost|spend(?:ing)?)[ _]limit',
    '(?:request|tokens|calls)_limit of|(?:model|tool) call limits? (?:exceeded|reached)|maximum number of messages \\d+ reached',
    'budget[^.\\n]{0,20}(?:exceeded|exhausted)|(?:exceeded|exhausted|out of)[^.\\n]{0,20}budget',
    'GraphRecursion|UsageLimitExceeded|LlmCallsLimit|error_max_',
  ].join('|'),
  'i',
);

function isLimitReached(error: string): boolean {
  const head = error.slice(0, HEAD_LENGTH);
  return LIMIT_REACHED.test(head) && !/rate.?limit|\b429\b|per (?:second|minute|day)|recursion depth/i.test(head);
}

/** Some frameworks raise nothing, and put a notice such as these where the answer should be. */
const STOPPED_NOTICE = /^\W*(?:agent stopped|stopped|terminated|reached|max(?:imum)?[ _]|sorry, need more steps)/i;
const NOTICE_LENGTH = 160;

const isLimitNotice = (text: string) =>
  text.length < NOTICE_LENGTH && STOPPED_NOTICE.test(text) && (isLimitReached(text) || text.includes('more steps'));

export const errorTexts: ErrorTexts = { isErrorResult, isFailedExecution, exitCodeIn, isLimitReached, isLimitNotice };
