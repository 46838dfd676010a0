import { payloadText } from '../../../trace/content';
import { append } from '../../../json/collections';
import type { IndexIntoSpans } from '../../../trace/tree';
import type { Analysis } from '../../analyse';
import { hasDigit } from '../../text/vocabulary';
import { timelineOf } from '../../turns/timeline';
import { agentName } from '../../turns/turn-text';
import type { Work } from '../../work';
import { errandsOf } from '../errands';
import { resultKey, type ToolCall } from '../tool-calls';
import type { Detector, DraftDetection, Observations } from './detector';

const TIMES = 3;
const WAITING_COMMAND = /\bsleep[ (]\d/;

/** A call, with its error if it failed. */
type Attempt = ToolCall & { error?: string };

function describe(analysis: Analysis, calls: Attempt[]): DraftDetection {
  const { run, turns } = analysis;
  const spans = calls.map(({ span }) => span);
  const [first, second] = spans as [IndexIntoSpans, IndexIntoSpans];
  const { input, output } = run.content(first);
  const [agent, { tool, error }] = [agentName(analysis, first), calls[0]!];
  const outcome = error === undefined ? 'got the same result each time' : 'it failed in the same way each time';
  const repeats = spans.slice(1);
  return {
    type: 'repeated-call',
    title: error === undefined ? 'Repeated call' : 'Retry storm',
    message: `${agent} called ${tool} ${calls.length} times with the same arguments, and ${outcome}.`,
    mast: '1.3',
    evidence: 'recorded',
    spans,
    quotes: [
      { span: first, text: `${tool}(${payloadText(input)})` },
      { span: spans.at(-1)!, text: error ?? payloadText(output) },
    ],
    origin: { span: second, reason: `${agent} began to repeat its call of ${tool} here.` },
    affected: repeats.flatMap((span) => [span, timelineOf(analysis).callBefore(turns.turnOf[span], span) ?? span]),
  };
}

/** Series of one call that succeeded with one result, while nothing happened that could have changed it. */
function* idleRepeats({ analysis, toolCalls }: Observations): Work<ToolCall[][]> {
  const timeline = timelineOf(analysis);
  const series = new Map<string, { calls: ToolCall[]; result: string; changes: number; longest: ToolCall[] }>();
  const polled = new Set<string>();
  const made = new Set<string | undefined>();
  const counts = new Map<string | undefined, number>();
  for (const { key } of toolCalls) counts.set(key, (counts.get(key) ?? 0) + 1);
  if (![...counts].some(([key, count]) => key && count >= TIMES)) return [];
  const isFrequent = (key: string | undefined) => key !== undefined && counts.get(key)! >= TIMES;
  const withCalls = new Set(toolCalls.map(({ span }) => analysis.turns.turnOf[span]));
  // Calling a traced worker changes nothing by itself: the worker's own calls show what was done.
  const delegations = new Set(
    analysis.handoffs.flatMap(({ receiver, calls }) => (receiver && withCalls.has(receiver) ? calls : [])),
  );
  const errandOf = yield* errandsOf(analysis, toolCalls);
  let [changes, requests] = [0, 0];
  for (const call of toolCalls) {
    const { span, effect, key } = call;
    if (call.isTransfer || (delegations.has(span) && !isFrequent(key)) || call.returnsError || analysis.run.facts[span]!.error)
      continue;
    yield;
    const isWait = effect === 'waits' || (isFrequent(key) && WAITING_COMMAND.test(payloadText(analysis.run.content(span).input)));
    if (isWait || (effect !== 'reads' && (!key || !made.has(key)))) changes++;
    // The person may have changed something, or may have asked for the call again.
    if (call.requests > requests) changes++;
    requests = call.requests;
    made.add(key);
    const result = isFrequent(key) && !isWait ? resultKey(analysis, call) : undefined;
    if (result === undefined) continue;
    // A worker that is sent a new task starts afresh, and may well look the same thing up again.
    const turn = analysis.turns.turnOf[span];
    const scope = `${turn && timeline.handoffsTo(turn).length > 0 ? `errand ${errandOf(turn).span}` : turn?.agent} ${key}`;
    const current = series.get(scope) ?? { calls: [], result, changes, longest: [] };
    const last = current.calls.at(-1);
    if (current.result !== result) {
      polled.add(scope);
      // What was done in between, such as a click on "next", had an effect.
      changes++;
      current.result = result;
    }
    // Calls made side by side are deliberate samples.
    if (last && !timeline.follows(span, last.span)) continue;
    if (current.changes !== changes) Object.assign(current, { calls: [], changes });
    current.calls.push(call);
    if (current.calls.length > current.longest.length) current.longest = current.calls;
    series.set(scope, current);
  }
  return [...series].filter(([scope]) => !polled.has(scope)).map(([, { longest }]) => longest);
}

/** Series of one call that failed with one error, and that nothing made good. */
function retryStorms({ analysis, toolCalls, failures }: Observations): Attempt[][] {
  const unrecovered = new Map(
    failures.filter(({ outcome }) => outcome === 'unrecovered').map((failure) => [failure.span, failure]),
  );
  const series = new Map<string, Attempt[]>();
  for (const call of toolCalls) {
    const failure = unrecovered.get(call.span);
    if (!failure || !call.key) continue;
    // An error often carries a request's id or a time.
    const error = failure.text.replace(/[\w\p{Co}-]+/gu, (word) => (hasDigit(word) ? '#' : word));
    const scope = `${analysis.turns.turnOf[call.span]?.agent} ${call.key} ${error}`;
    const last = series.get(scope)?.at(-1);
    if (!last || timelineOf(analysis).follows(call.span, last.span)) append(series, scope, { ...call, error: failure.text });
  }
  return [...series.values()];
}

function* find(observations: Observations): Work<DraftDetection[]> {
  const series = [...(yield* idleRepeats(observations)), ...retryStorms(observations)];
  return series.filter((calls) => calls.length >= TIMES).map((calls) => describe(observations.analysis, calls));
}

/** One call is made three times to no purpose. Polling that ends in a change, and retries that end in success, have one. */
export const repeatedCall: Detector = { waitsForEnd: true, find };
