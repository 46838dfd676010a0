import { objectIn } from '../json/embedded';
import { isText, plainText, type JsonObject } from '../json/value';
import type { Payload } from '../trace/content';
import type { Evidence } from '../trace/facts';
import { isPlaceholder } from '../trace/span';
import { childrenOf, NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { perAnalysis, type Analysis } from './analyse';
import { isSamePart } from './messages/identity';
import { timelineOf } from './turns/timeline';
import { partsOf, spokenText, type Quote } from './turns/turn-text';

/** What a run gave back to whoever started it. `span` wrote it, as far as that is known. */
export interface Answer extends Quote {
  /** `inferred`: no span around the run records a result, so this is the last thing that an agent said. */
  evidence: Evidence;
}

/** Why a run has no answer to show. `ended`: its last step was no reply, such as a call of a tool. */
export type NoAnswer = 'running' | 'failed' | 'stopped' | 'ended' | 'removed' | 'unrecorded';

/** How many of the last calls, and of the spans around the run, are read. The answer is shown before the rest is. */
const TRIED = 8;
const ANSWER_KEYS = /^(?:final_?)?(?:answer|output|result|response|reply|report|raw|text|content)$/i;

const isSame = (a: string, b: string) => isSamePart({ type: 'text', text: a }, { type: 'text', text: b });

/** The reply in a conversation. One that ends with the user's words or with a tool's result has none. */
function replyIn(payload: Payload | undefined): string {
  if (!payload?.messages) return payload?.text ?? '';
  const last = payload.messages.at(-1)!;
  return last.role === 'user' || last.role === 'system' || last.role === 'tool' ? '' : spokenText(last.parts);
}

/** The last model calls, the latest first. A guardrail's verdict is no reply. */
function lastCalls(analysis: Analysis): IndexIntoSpans[] {
  const { run, turns } = analysis;
  const calls: IndexIntoSpans[] = [];
  for (let span = 0; span < run.spans.length; span = turns.kinds[span] === 'guardrail' ? run.after[span]! : span + 1)
    if (turns.kinds[span] === 'model') calls.push(span);
  const { byStart } = timelineOf(analysis);
  return calls.sort((a, b) => byStart(b, a)).slice(0, TRIED);
}

/** The outermost recorded result: of the run's span, or of the span in it that ended last and is no call. */
function recordedResult(analysis: Analysis): { span: IndexIntoSpans; output: Payload } | undefined {
  const { run, turns, task } = analysis;
  const timeline = timelineOf(analysis);
  const lastOf = (spans: IndexIntoSpans[]) =>
    spans
      .filter((span) => run.after[span]! > span + 1 || turns.kinds[span] === 'agent')
      .reduce((a, b) => (a !== NO_SPAN && timeline.end(b) < timeline.end(a) ? a : b), NO_SPAN);
  const roots = childrenOf(run, NO_SPAN);
  let span = roots.length > 1 && !run.facts[task.span]!.isTask ? lastOf(roots) : task.span;
  for (let depth = 0; span !== NO_SPAN && depth < TRIED && !['tool', 'guardrail'].includes(turns.kinds[span]!); depth++) {
    const { output } = run.content(span);
    if (output && !run.facts[span]!.plumbing && !/^(?:null|None|\{\}|\[\])$/.test(output.text ?? '')) return { span, output };
    if (turns.kinds[span] === 'agent' && timeline.modelCalls(turns.turnOf[span]).length > 0) break;
    // Under a missing root, a span is one worker among others.
    if (isPlaceholder(run.spans[span]!) && childrenOf(run, span).length > 1) break;
    span = lastOf(childrenOf(run, span));
  }
  return undefined;
}

/** Of a graph's state, the field that holds what a model wrote last, else one that is named as an answer is. */
function answerField(state: JsonObject, replies: readonly Quote[]): string | undefined {
  const fields = Object.entries(state).flatMap(([key, value]) =>
    plainText(value)?.trim() ? { key, value, text: plainText(value)! } : [],
  );
  const texts = fields.filter(({ value }) => isText(value));
  const named = texts.findLast(({ key }) => ANSWER_KEYS.test(key));
  if (named) return named.text;
  for (const reply of replies) {
    // A short reply is a verdict or a choice of route.
    const field = fields.find(({ text }) => text.includes(' ') && isSame(text, reply.text));
    if (field) return field.text;
  }
  return undefined;
}

function findAnswer(analysis: Analysis): Answer | NoAnswer {
  const { run, task } = analysis;
  const calls = lastCalls(analysis).map((span) => ({ span, parts: partsOf(run.content(span).output) }));
  const replies = calls.flatMap(({ span, parts }) =>
    [spokenText(parts), ...parts.flatMap((part) => (part.type === 'tool-call' ? part.arguments : []))]
      .filter(Boolean)
      .map((text) => ({ span, text })),
  );
  const isOver = task.status === 'completed' || task.status === 'incomplete' || task.status === 'stopped';
  const result = recordedResult(analysis);
  const whole = isOver || result?.span === task.span ? replyIn(result?.output) : '';
  if (whole.trim()) {
    const state = replies.some((reply) => isSame(reply.text, whole)) ? undefined : objectIn(whole);
    const text = (state && answerField(state, replies)) ?? whole;
    const writer = replies.find((reply) => isSame(reply.text, text)) ?? replies.find((reply) => reply.text.includes(text));
    return { text, span: writer?.span ?? result!.span, evidence: 'recorded' };
  }
  if (run.isGrowing && task.status !== 'completed') return 'running';
  if (!isOver) return task.status === 'running' ? 'running' : 'failed';
  const last = calls.find(({ parts }) => parts.length > 0);
  if (last) {
    const text = spokenText(last.parts);
    if (text && !last.parts.some(({ type }) => type === 'tool-call')) return { text, span: last.span, evidence: 'inferred' };
  }
  if (task.status === 'stopped') return 'stopped';
  if (last) return 'ended';
  return run.notices.some(({ type }) => type === 'payloads-gone') ? 'removed' : 'unrecorded';
}

/** A run's answer, or why it has none. It reads only a few spans. */
export const answerOf = perAnalysis(findAnswer);
