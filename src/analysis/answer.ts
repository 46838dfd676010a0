import { objectIn, parseLiteral } from '../json/embedded';
import { isObject, isText, plainText, type JsonObject } from '../json/value';
import { isDump, payloadText, type Part, type Payload } from '../trace/content';
import type { Evidence } from '../trace/facts';
import { isPlaceholder } from '../trace/span';
import { ANSWER_FIELD, ANSWER_TOOL, BESIDE_VERDICT, SIGN_OFF, spaced, VERDICT_FIELD } from '../trace/lexicon';
import { childrenOf, isWithin, NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { perAnalysis, type Analysis } from './analyse';
import { isSameMessageText } from './messages/identity';
import { askedIn } from './task';
import { leavesOf } from './text/fields';
import { timelineOf } from './turns/timeline';
import { partsOf, spokenText, type Quote } from './turns/turn-text';

/** What a run gave back to whoever started it. `span` wrote it, as far as that is known. */
export interface Answer extends Quote {
  /** `inferred`: no span around the run records a result, so this is the last thing that an agent said. */
  evidence: Evidence;
}

/** Why a run has no answer to show. `ended`: its last step was no reply, such as a call of a tool. */
export type NoAnswer = 'running' | 'failed' | 'stopped' | 'ended' | 'removed' | 'unrecorded';

/** `writer` is the innermost span with the same result. */
interface Result {
  span: IndexIntoSpans;
  output: Payload;
  writer: IndexIntoSpans;
}

interface Call {
  span: IndexIntoSpans;
  parts: Part[];
}

/** How many of the last calls, and of the spans around the run, are read. The answer is shown before the table is there. */
const TRIED = 8;

const callsIn = ({ parts }: Call) => parts.filter((part) => part.type === 'tool-call');

/** The reply in a conversation. One that ends with the user's words or with a tool's result has none. */
function replyIn(payload: Payload | undefined, { turns }: Analysis): string {
  if (!payload?.messages) return payload?.text ?? '';
  const { role, name = '', parts } = payload.messages.at(-1)!;
  // Some graphs add a worker's result as the user's, under the worker's name.
  const isAsked = role === 'user' && turns.agents.find(name) < 0;
  return isAsked || role === 'system' || role === 'tool' ? '' : spokenText(parts);
}

/** In a session of several requests, the turn that was given the last one. */
const lastRequest = ({ run, turns }: Analysis) => turns.turns.findLast(({ span }) => run.facts[span]!.takesRequest);

/** The last model calls, the latest first. A guardrail's verdict is no reply, nor is that to an earlier request. */
function lastCalls(analysis: Analysis): Call[] {
  const { run, turns } = analysis;
  const spans: IndexIntoSpans[] = [];
  const asked = lastRequest(analysis);
  for (let span = 0; span < run.spans.length; span = turns.kinds[span] === 'guardrail' ? run.after[span]! : span + 1)
    if (turns.kinds[span] === 'model' && (!asked || turns.turnOf[span] === asked)) spans.push(span);
  const { byStart } = timelineOf(analysis);
  const last = spans.sort((a, b) => byStart(b, a)).slice(0, TRIED);
  return last.map((span) => ({ span, parts: partsOf(run.content(span).output) }));
}

/** The outermost recorded result: of the run's span, or of the span in it that ended last and is no call. */
function recordedResult(analysis: Analysis): Result | undefined {
  const { run, turns, task } = analysis;
  const timeline = timelineOf(analysis);
  const lastOf = (spans: IndexIntoSpans[]) =>
    spans
      .filter((span) => run.after[span]! > span + 1 || turns.kinds[span] === 'agent' || turns.kinds[span] === 'model')
      .reduce((a, b) => (a !== NO_SPAN && timeline.end(b) < timeline.end(a) ? a : b), NO_SPAN);
  let result: Result | undefined;
  const roots = childrenOf(run, NO_SPAN);
  let span = roots.length > 1 && !run.facts[task.span]!.isTask ? lastOf(roots) : task.span;
  for (
    let depth = 0;
    span !== NO_SPAN && depth < TRIED && !['model', 'tool', 'guardrail'].includes(turns.kinds[span]!);
    depth++
  ) {
    const { output } = run.content(span);
    const isResult =
      output &&
      !isDump(output) &&
      (span === task.span || !run.facts[span]!.plumbing) &&
      !/^(?:null|None|\{\}|\[\])$/.test(output.text ?? '');
    if (isResult && !result) result = { span, output, writer: span };
    else if (isResult && result && payloadText(output) === payloadText(result.output)) result.writer = span;
    if (turns.kinds[span] === 'agent' && timeline.modelCalls(turns.turnOf[span]).length > 0) break;
    // Under a missing root, a span is one worker among others.
    if (isPlaceholder(run.spans[span]!) && childrenOf(run, span).length > 1) break;
    span = lastOf(childrenOf(run, span));
  }
  return result;
}

/** The texts in a value, through any JSON inside its strings. */
const textsIn = (text: string, depth = 0): string[] => {
  const value = depth < TRIED ? parseLiteral(text) : undefined;
  return value === undefined ? [text] : leavesOf(value).flatMap((leaf) => textsIn(leaf, depth + 1));
};

/** Of a state or an envelope, the only field or the one that is named as an answer is, else the one with what a model wrote last. */
function answerField(state: JsonObject, replies: readonly Quote[], asked: string): string | undefined {
  const fields = Object.entries(state).flatMap(([key, value]) => {
    const text = plainText(value) ?? '';
    return text.trim() && !asked.includes(text) ? { name: spaced(key), isText: isText(value), text } : [];
  });
  const isOnly = (name: string) => Object.keys(state).length === 1 && !VERDICT_FIELD.test(name);
  const named = fields.findLast(({ name, isText: isPlain }) => isPlain && (ANSWER_FIELD.test(name) || isOnly(name)));
  const candidates = named ? [named] : fields.filter(({ name }) => !VERDICT_FIELD.test(name));
  // A reply of one word is a choice of route.
  const written = replies.find(
    ({ text }) =>
      text.includes(' ') &&
      candidates.some((field) => [field.text, ...textsIn(field.text)].some((one) => isSameMessageText(one, text))),
  );
  return written?.text ?? named?.text;
}

function recordedAnswer(analysis: Analysis, calls: Call[], isOver: boolean): Answer | undefined {
  const result = recordedResult(analysis);
  const whole = result && (isOver || result.span === analysis.task.span) ? replyIn(result.output, analysis) : '';
  if (!result || !whole.trim()) return undefined;
  const replies = calls.flatMap((call) =>
    [spokenText(call.parts), ...callsIn(call).map((part) => part.arguments)].flatMap((text) =>
      text ? { span: call.span, text } : [],
    ),
  );
  const state = replies.some(({ text }) => isSameMessageText(text, whole)) ? undefined : (objectIn(whole) ?? parseLiteral(whole));
  const text =
    (isObject(state) ? answerField(state, replies, payloadText(analysis.run.content(result.span).input)) : undefined) ?? whole;
  const writer =
    replies.find((reply) => isSameMessageText(reply.text, text)) ?? replies.find((reply) => reply.text.includes(text));
  return { text, span: writer?.span ?? result.writer, evidence: 'recorded' };
}

/** A record of nothing but a judgement of what came before. */
function isVerdict(reply: string): boolean {
  const keys = Object.keys(objectIn(reply) ?? {}).map(spaced);
  return keys.some((key) => VERDICT_FIELD.test(key)) && keys.every((key) => VERDICT_FIELD.test(key) || BESIDE_VERDICT.test(key));
}

/** What a call said, unless it also asked for a tool. */
function replyOf(call: Call): Quote | undefined {
  const text = spokenText(call.parts);
  return text && callsIn(call).length === 0 ? { span: call.span, text } : undefined;
}

/** The last reply, or what was given to a tool that is there to take the answer. */
function lastWords({ turns: { turnOf } }: Analysis, calls: Call[]): Quote | undefined {
  const [last, before] = calls.filter(
    ({ parts }, at) => !SIGN_OFF.test(spokenText(parts)) && !(calls[at + 1] && isVerdict(spokenText(parts))),
  );
  if (!last) return undefined;
  const final = callsIn(last).find(({ name }) => ANSWER_TOOL.test(spaced(name)));
  if (final) {
    const [only, other] = Object.values(objectIn(final.arguments) ?? {});
    return { span: last.span, text: isText(only) && other === undefined ? plainText(only)! : final.arguments };
  }
  if (callsIn(last).length === 0) return replyOf(last);
  // An agent that ends a loop by calling a tool leaves the reply of the agent before it standing.
  const [own, other] = [turnOf[last.span], turnOf[before?.span ?? NO_SPAN]];
  return before && other !== own && other?.above === own?.above ? replyOf(before) : undefined;
}

function findAnswer(analysis: Analysis): Answer | NoAnswer {
  const { run, task } = analysis;
  const all = lastCalls(analysis);
  if ([task, ...all].some(({ span }) => run.content(span).gone)) return 'removed';
  const calls = all.filter(({ parts }) => parts.length > 0);
  const isOver = task.status !== 'running' && task.status !== 'failed' && (!run.isGrowing || task.status === 'completed');
  // What a paused graph returns is its state so far.
  const isInterim = task.stopReason === 'paused' && !run.facts[task.span]!.isTask;
  const recorded = !isInterim && recordedAnswer(analysis, calls, isOver);
  if (recorded) return recorded;
  if (!isOver) return task.status === 'failed' ? 'failed' : 'running';
  const said = lastWords(analysis, calls);
  // Where the last agent's words are not recorded, those of the agent before it are only a draft.
  const { turnOf } = analysis.turns;
  if (said && !calls.some(({ span }) => turnOf[span]?.agent === turnOf[all[0]!.span]?.agent)) return 'unrecorded';
  if (said) return { ...said, evidence: 'inferred' };
  if (task.status === 'stopped') return 'stopped';
  // A later call that wrote tokens may have answered, though its reply is not recorded.
  const latest = all.find(({ span, parts }) => parts.length > 0 || run.facts[span]!.tokens?.output);
  if (calls.some((call) => callsIn(call).length > 0) && isWithin(run, calls[0]!.span, latest!.span)) return 'ended';
  return 'unrecorded';
}

/** A run's answer, or why it has none. It reads only a few spans. */
export const answerOf = perAnalysis(findAnswer);

/** What the answer replies to, where that is not the run's goal but a later request. */
export function laterRequest(analysis: Analysis): string | undefined {
  const asked = lastRequest(analysis);
  return asked && asked.span !== analysis.task.goal?.span ? askedIn(analysis.run.content(asked.span).input) : undefined;
}
