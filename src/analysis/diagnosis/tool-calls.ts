import { parseEmbedded } from '../../json/embedded';
import { isObject, plainText, type Json } from '../../json/value';
import { payloadText } from '../../trace/content';
import { digest } from '../../trace/ids';
import { effectOf, type Effect } from '../../trace/lexicon';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { isVolatileField } from '../text/fields';
import { tableOf } from '../messages/table';
import { timelineOf } from '../turns/timeline';
import { agentAt } from '../turns/turns';
import type { Work } from '../work';
import { isDataAboutError } from './returned-data';
import { hidesArguments, isMasked } from './tool-arguments';
import { toolNameOf } from '../../trace/run';

/** One use of a tool. Texts are kept as fingerprints, since a run may hold gigabytes of them. */
export interface ToolCall {
  span: IndexIntoSpans;
  tool: string;
  /** What its name says that it does, if that is known. */
  effect: Effect | undefined;
  /** The tool with its arguments. `undefined` when they are not recorded. */
  key: string | undefined;
  /** Its result is an error, whatever its status. */
  returnsError: boolean;
  /** How many messages the person had sent by then. */
  requests: number;
  /** It only passes control to another agent. */
  isTransfer: boolean;
}

const MAX_DEPTH = 16;

function canonical(value: Json | undefined, depth = 0): string {
  if (depth < MAX_DEPTH && Array.isArray(value)) return `[${value.map((item) => canonical(item, depth + 1)).join()}]`;
  if (depth === MAX_DEPTH || !isObject(value)) return plainText(value) ?? '';
  // Within one run, a timestamp is the time of the call. Between runs it may be data, so it is no volatile field.
  const keys = Object.keys(value).filter((key) => !isVolatileField(key, value) && key.toLowerCase() !== 'timestamp');
  return `{${keys.sort().map((key) => `${key}:${canonical(value[key], depth + 1)}`)}}`;
}

/** Equal for texts that are the same but for JSON's spacing, key order and volatile fields. */
const fingerprint = (text: string): string => String(digest(canonical(parseEmbedded(text) ?? text)));

/** Equal for calls with the same result. `undefined` when it is not recorded in full. */
export function resultKey({ run }: Analysis, { span }: ToolCall): string | undefined {
  const { output, redacted } = run.content(span);
  const text = payloadText(output);
  return output && !output.cut && !redacted?.length && !isMasked(text) ? fingerprint(text) : undefined;
}

/** The run's tool calls, in order of start. A group chat's participant that runs code counts as a tool. */
export function* readToolCalls(analysis: Analysis): Work<ToolCall[]> {
  const { run, turns, handoffs } = analysis;
  const transfers = new Set(handoffs.flatMap(({ kind, calls }) => (kind === 'transfer' ? calls : [])));
  const effects = new Map<string, Effect | undefined>();
  const calls: ToolCall[] = [];
  let requests = 0;
  for (const { span, given, wrote, isPartial } of tableOf(analysis).exchanges) {
    if (given.some((row) => row.author === 'user' && row.span === span)) requests++;
    const isTool = turns.kinds[span] === 'tool';
    if (!isTool && (turns.kinds[span] !== 'model' || wrote[0]?.author !== 'tool')) continue;
    yield;
    // What a tool threw is in the table as its result, but it was not returned.
    const { error } = run.facts[span]!;
    const result = error && wrote[0]?.text === error.message && !run.content(span).output ? undefined : wrote[0]?.text;
    const tool = isTool ? toolNameOf(run, span) : (agentAt(turns, span) ?? toolNameOf(run, span));
    if (!effects.has(tool)) effects.set(tool, effectOf(tool));
    calls.push({
      span,
      tool,
      effect: effects.get(tool),
      key:
        isTool && given[0] && !isPartial && !hidesArguments(analysis, span) ? `${tool} ${fingerprint(given[0].text)}` : undefined,
      returnsError:
        result !== undefined &&
        (isTool
          ? run.errorTexts.isErrorResult(result, given[0]?.text) && !isDataAboutError(tool, given[0]?.text ?? '', result)
          : run.errorTexts.isFailedExecution(result)),
      requests,
      isTransfer: transfers.has(span) || run.facts[span]!.handoffCall?.kind === 'transfer',
    });
  }
  const { byStart } = timelineOf(analysis);
  return calls.sort((a, b) => byStart(a.span, b.span));
}
