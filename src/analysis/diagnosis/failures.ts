import { groupBy } from '../../json/collections';
import { payloadText } from '../../trace/content';
import type { SpanKind } from '../../trace/facts';
import { CANCELLED, spaced, speaksOfFailure } from '../../trace/lexicon';
import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { Recovery } from './recovery';
import { timelineOf } from '../turns/timeline';
import type { ToolCall } from './tool-calls';
import { agentTotals } from '../usage/agent-rows';
import type { Work } from '../work';

/** Something that went wrong, counted once however many spans above it repeat the error. */
export interface FailedStep {
  /** The call or turn that failed. Where plumbing inside it failed first, that supplies the text. */
  span: IndexIntoSpans;
  text: string;
  /** The span's status is OK, and only its result shows the error. */
  isUnderOk: boolean;
  /** `limit`: the run's own budget stopped it. `recovered`: a retry or a fallback worked, or it was expected. */
  outcome: 'unrecovered' | 'recovered' | 'limit';
}

const CALLS = new Set<SpanKind>(['tool', 'model', 'retrieval']);
const isCancellation = (error: string) => CANCELLED.test(error.slice(0, 300));
/** An exception's class and nothing else, as in `flow.errors.Halt: Halt:`. */
const BARE_CLASS = /^(?:(?:\w+\.)*[A-Z][a-z]+(?:[A-Z][a-z]+)+(?:: ?|$))+$/;
const MAX_CLIMB = 32;
/** What a span's subtree already accounts for. */
const [ERROR, LIMIT] = [1, 2];

function errorText({ run }: Analysis, span: IndexIntoSpans): string {
  const { code, message } = run.facts[span]!.error || {};
  if (code && message) return code === 'Error' || message.includes(code) ? message : `${code}: ${message}`;
  return message ?? code ?? '';
}

/** The spans with an error that is no part of a failure left standing: it was recovered from, or went no further. */
export function handledErrors({ run, task }: Analysis, failures: readonly FailedStep[]): IndexIntoSpans[] {
  const [isBelow, isAbove] = [new Uint8Array(run.spans.length), new Uint8Array(run.spans.length)];
  for (const { span, outcome } of failures) if (outcome !== 'recovered') isBelow[span] = isAbove[span] = 1;
  const hasError = (span: IndexIntoSpans) => Boolean(run.facts[span]!.error);
  for (let span = isAbove.length - 1; span >= 0; span--)
    if (isAbove[span] && run.parent[span] !== NO_SPAN) isAbove[run.parent[span]!] = 1;
  // A run that ends in an error which no failure explains, such as an interrupt, has not got over it.
  if (hasError(task.span)) isBelow[task.span] = 1;
  for (const [span, up] of run.parent.entries()) if (isBelow[up] && hasError(span)) isBelow[span] = 1;
  const recovered = new Set(failures.flatMap(({ span, outcome }) => (outcome === 'recovered' ? span : [])));
  return [...run.facts.keys()].filter((span) => hasError(span) && (recovered.has(span) || !(isBelow[span] || isAbove[span])));
}

/** The names of the agents whose errors were all handled. */
export function agentsThatRecovered(analysis: Analysis, handled: readonly IndexIntoSpans[]): Set<string> {
  const byAgent = groupBy(handled, (span) => analysis.turns.turnOf[span]?.agent);
  const agents = agentTotals(analysis).filter(({ agent, errors }) => byAgent.get(agent)?.length === errors);
  return new Set(agents.map(({ name }) => name));
}

/** The run's failures, in order of start. */
export function* findFailures(analysis: Analysis, toolCalls: readonly ToolCall[]): Work<FailedStep[]> {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const failed = Uint8Array.from(run.facts, ({ error }) => (error ? 1 : 0));
  const returnedErrors = new Set(toolCalls.filter(({ returnsError }) => returnsError).map(({ span }) => span));
  for (const span of returnedErrors) failed[span] = 1;
  if (!failed.includes(1)) return [];
  yield;
  const recovery = new Recovery(analysis, toolCalls, failed);
  yield* recovery.prepare(toolCalls);

  /** The call that a failing span is part of. Plumbing whose error went no further is part of none. */
  function failingCall(deepest: IndexIntoSpans): IndexIntoSpans | undefined {
    let [call, hasSpread] = [deepest, true];
    for (let span = deepest, climbed = 0; span !== NO_SPAN && climbed < MAX_CLIMB; span = run.parent[span]!, climbed++) {
      const kind = turns.kinds[span]!;
      hasSpread &&= failed[span] === 1;
      if (CALLS.has(kind)) return failed[span] ? span : undefined;
      if (hasSpread && turns.kinds[call] === 'other') call = span;
      if (turns.turnOf[span]?.span === span) break;
    }
    if (turns.kinds[call] !== 'other') return call;
    return hasSpread ? deepest : undefined;
  }

  /** A step's exception that names no trouble, has no message and went no further may be how the program steers itself. */
  const maySteer = (span: IndexIntoSpans, text: string) =>
    turns.kinds[span] === 'step' &&
    failed[run.parent[span]!] === 0 &&
    text.length < 200 &&
    BARE_CLASS.test(text) &&
    !speaksOfFailure(spaced(text.replace(/\w+\./g, '')).replace('exception', 'error'));

  const failures = new Map<IndexIntoSpans, FailedStep>();
  const hasCauseBelow = new Uint8Array(failed.length);
  /** By span: its last child to start failed, so an error of its own is that one again. */
  const endsInFailure = new Map<IndexIntoSpans, boolean>();
  for (let index = failed.length - 1; index >= 0; index--) {
    const up = run.parent[index]!;
    if (failed[up] && !endsInFailure.has(up)) endsInFailure.set(up, failed[index] === 1);
    if (failed[index]) {
      yield;
      const isUnderOk = returnedErrors.has(index) && run.spans[index]!.status !== 'error';
      const text =
        (isUnderOk ? '' : errorText(analysis, index)) ||
        (isUnderOk || turns.kinds[index] === 'tool' ? payloadText(run.content(index).output) : '');
      const isLimit = !isUnderOk && turns.kinds[index] !== 'tool' && run.errorTexts.isLimitReached(text);
      const isOwn = isLimit ? hasCauseBelow[index] !== LIMIT : !hasCauseBelow[index] && !endsInFailure.get(index);
      const span = isLimit ? index : isOwn ? failingCall(index) : undefined;
      if (
        isOwn &&
        span !== undefined &&
        !isCancellation(text) &&
        !maySteer(span, text) &&
        run.facts[index]!.stopReason !== 'cancelled'
      ) {
        const isSpent = isLimit || run.facts[index]!.stopReason === 'budget_exhausted';
        const outcome = isSpent ? 'limit' : recovery.isRecovered(span, text) ? 'recovered' : 'unrecovered';
        failures.set(span, { span, text, isUnderOk, outcome });
        if (outcome !== 'recovered') hasCauseBelow[index] = isSpent ? LIMIT : ERROR;
      }
    }
    if (up !== NO_SPAN) hasCauseBelow[up] = Math.max(hasCauseBelow[up]!, hasCauseBelow[index]!);
  }
  return [...failures.values()].sort((a, b) => timeline.byStart(a.span, b.span));
}
