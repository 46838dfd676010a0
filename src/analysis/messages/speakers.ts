import { firstPassing } from '../../json/collections';
import type { Content } from '../../trace/content';
import { ROUNDING_SLACK } from '../../trace/time';
import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import { perAnalysis, type Analysis } from '../analyse';
import { timelineOf } from '../turns/timeline';
import type { Work } from '../work';
import { toolNameOf } from '../../trace/run';

/** `wrapper`: what it records is what the spans inside it say. `inner`: it is part of a call that another span describes. */
export type Standing = 'model' | 'tool' | 'agent' | 'code' | 'wrapper' | 'inner';

/** A moment at which a span is given its input, or has written its output. */
export interface Moment {
  span: IndexIntoSpans;
  isOutput: boolean;
}

const [MODEL, AGENT, TOOL] = [1, 2, 4];

const richness = ({ input, output }: Content) => (input?.messages ? 2 : input ? 1 : 0) + (output?.messages ? 2 : output ? 1 : 0);

/** By span: the model span that it lies in, with no tool or agent between them. */
function modelsAbove({ run, turns }: Analysis): Int32Array {
  const above = new Int32Array(run.spans.length).fill(NO_SPAN);
  run.parent.forEach((up, span) => {
    const kind = turns.kinds[up];
    if (up !== NO_SPAN && kind !== 'tool' && kind !== 'agent') above[span] = kind === 'model' ? up : above[up]!;
  });
  return above;
}

/** Of the spans that describe one model call, such as a framework's and its client's, the one that records most speaks for it. */
function* silenceTwins(analysis: Analysis, standings: Standing[]): Work<void> {
  const { run } = analysis;
  const above = modelsAbove(analysis);
  const inside = new Map<IndexIntoSpans, IndexIntoSpans[]>();
  const byResponse = new Map<string, IndexIntoSpans>();
  const keepRicher = (first: IndexIntoSpans, second: IndexIntoSpans) => {
    const isSecond = richness(run.content(second)) > richness(run.content(first));
    standings[isSecond ? first : second] = 'inner';
    return isSecond ? second : first;
  };
  for (let span = standings.length - 1; span >= 0; span--) {
    if (standings[span] !== 'model') continue;
    let calls = inside.get(span) ?? [span];
    if (calls[0] !== span) {
      yield;
      // A span around several calls is a loop of them, unless they record nothing.
      if (calls.length === 1) calls = [keepRicher(calls[0]!, span)];
      else if (richness(run.content(calls[0]!)) > 0) standings[span] = 'inner';
    }
    if (above[span] !== NO_SPAN) inside.set(above[span]!, [...(inside.get(above[span]!)?.slice(0, 1) ?? []), ...calls]);
    const { responseId, tokens } = run.facts[span]!;
    if (standings[span] !== 'model' || responseId === undefined) continue;
    const response = `${responseId} ${tokens?.input} ${tokens?.output}`;
    const twin = byResponse.get(response);
    // Mock and proxy servers reuse response ids, but two records of one call overlap.
    const isTwin = twin !== undefined && standings[twin] === 'model' && !timelineOf(analysis).follows(twin, span);
    byResponse.set(
      response,
      isTwin && analysis.turns.turnOf[twin] === analysis.turns.turnOf[span] ? keepRicher(twin, span) : span,
    );
  }
}

/** By span: whether it says something of its own, and as what. */
export function* standingsOf(analysis: Analysis): Work<Standing[]> {
  const { run, turns } = analysis;
  const { kinds, toolAbove, turnOf } = turns;
  const below = new Uint8Array(kinds.length);
  for (let span = kinds.length - 1; span >= 0; span--) {
    const kind = kinds[span];
    const own = kind === 'model' ? MODEL : kind === 'agent' ? AGENT : kind === 'tool' || kind === 'retrieval' ? TOOL : 0;
    if (run.parent[span] !== NO_SPAN) below[run.parent[span]!]! |= own | below[span]!;
  }
  const recordsCalls = new Set(kinds.flatMap((kind, span) => (kind === 'model' ? (turnOf[span]?.agent ?? []) : [])));
  // A graph's node whose model calls are recorded on other visits has called none on this one.
  const isOnlyCode = (span: IndexIntoSpans) =>
    run.facts[span]!.readState && !below[span] && recordsCalls.has(turnOf[span]!.agent);
  const standings: Standing[] = [];
  kinds.forEach((kind, span) => {
    const [tool, up] = [toolAbove[span]!, standings[run.parent[span]!]];
    const isInCall = up === 'model' || up === 'tool' || up === 'inner' || up === 'code';
    const { model, tokens } = run.facts[span]!;
    // An application may type the span around its agent as a model call.
    if (kind === 'model')
      standings.push(below[span]! & AGENT && below[span]! & MODEL && !model && !tokens && up === undefined ? 'wrapper' : 'model');
    else if (kind === 'tool' || kind === 'retrieval')
      standings.push(tool !== NO_SPAN && toolNameOf(run, tool) === toolNameOf(run, span) ? 'inner' : 'tool');
    else if (kind === 'agent' && turnOf[span]?.span === span)
      standings.push(below[span]! & MODEL ? 'wrapper' : isOnlyCode(span) ? 'code' : 'agent');
    else if (kind === 'handoff' || (isInCall && !below[span])) standings.push('inner');
    else
      standings.push(
        below[span] || run.facts[span]!.plumbing || (run.after[span]! > span + 1 && up === undefined) ? 'wrapper' : 'code',
      );
  });
  yield* silenceTwins(analysis, standings);
  return standings;
}

/** By span: its start, but never before its parent's, as rounded or skewed clocks may have it. */
export const startsOf = perAnalysis((analysis) => {
  const timeline = timelineOf(analysis);
  const starts = new Float64Array(analysis.run.parent.length);
  analysis.run.parent.forEach((up, span) => (starts[span] = Math.max(timeline.start(span), starts[up] ?? 0)));
  return starts;
});

/**
 * By span: when its output counts as written, and its place among spans with that time. That is once the last span inside it has
 * begun, since a span often ends a moment after its output has been passed on.
 */
export const outputTimesOf = perAnalysis((analysis) => {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const starts = startsOf(analysis);
  const [times, places] = [starts.slice(), Float64Array.from(run.after, (after) => after - 0.25)];
  const calls = turns.kinds.flatMap((kind, span) => (kind === 'model' ? span : [])).sort(timeline.byStart);
  for (let span = run.parent.length - 1; span >= 0; span--) {
    // Some instrumentations record a step's model calls beside it.
    const isStep = run.after[span] === span + 1 && (turns.kinds[span] === 'step' || turns.kinds[span] === 'workflow');
    const call = isStep ? calls[firstPassing(calls, (other) => timeline.start(other) >= timeline.end(span)) - 1] : undefined;
    if (call !== undefined && starts[call]! >= starts[span]! && timeline.end(call) <= timeline.end(span) + ROUNDING_SLACK)
      [times[span], places[span]] = [starts[call]!, Math.max(call, span) + 0.75];
    const up = run.parent[span]!;
    if (up !== NO_SPAN && !run.facts[span]!.isInBackground) times[up] = Math.max(times[up]!, times[span]!);
  }
  return { times, places };
});

/** The spans' inputs and outputs in an order in which causes come first. */
export function momentsOf(analysis: Analysis, standings: readonly Standing[]): Moment[] {
  const starts = startsOf(analysis);
  const { times, places } = outputTimesOf(analysis);
  const moments: (Moment & { time: number; place: number })[] = [];
  standings.forEach((standing, span) => {
    moments.push({ span, isOutput: false, time: starts[span]!, place: span });
    // Some frameworks keep a model call's span open around the tools that it asked for.
    if (standing === 'model') moments.push({ span, isOutput: true, time: starts[span]!, place: span + 0.5 });
    else if (standing !== 'wrapper' && standing !== 'inner')
      moments.push({ span, isOutput: true, time: times[span]!, place: places[span]! });
  });
  return moments.sort((a, b) => a.time - b.time || a.place - b.place || b.span - a.span);
}
