import { append } from '../../json/collections';
import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import type { Exchange } from '../messages/rows';
import { outputTimesOf, startsOf } from '../messages/speakers';
import type { MessageTable } from '../messages/table';
import { timelineOf } from '../turns/timeline';
import { stateAt } from '../turns/turn-content';
import type { Turn } from '../turns/turns';
import type { Work } from '../work';
import { entryOf, type Entry } from './entries';
import { scopesOf, type Scope } from './scopes';
import { spokenIn, type Spoken } from './spoken';

/** Entries that stay together, with their place in time. */
export interface Step {
  span: IndexIntoSpans;
  turn: Turn | undefined;
  start: number;
  /** Only a step in which work was done has an end. */
  end?: number;
  /** Orders steps with the same start. */
  place: number;
  entries: Entry[];
  exchange?: Exchange;
  /** The scope whose steps come after `entries`, and the entry that comes after them. */
  inside?: Scope;
  closing?: Entry;
}

/** Of spans that end together, the inner one comes first. */
export const byTime = (a: Step, b: Step): number => a.start - b.start || a.place - b.place || b.span - a.span;

export interface Steps {
  root: Scope;
  byScope: Map<Scope, Step[]>;
  around: readonly Scope[];
}

/** Turns what was said, the hand-offs, the changes of state and the failures into steps, each in its scope. */
export function* stepsOf(analysis: Analysis, table: MessageTable): Work<Steps> {
  const { run, turns, handoffs } = analysis;
  const timeline = timelineOf(analysis);
  const starts = startsOf(analysis);
  const spoken = yield* spokenIn(analysis, table);
  const { root, around, ofCall } = scopesOf(analysis, table);
  const byScope = new Map<Scope, Step[]>();
  const endOf = (span: IndexIntoSpans) => Math.max(starts[span]!, timeline.end(span));
  const outputs = outputTimesOf(analysis);

  const stepAt = (span: IndexIntoSpans, entries: Entry[]): Step => ({
    span,
    turn: turns.turnOf[span],
    start: starts[span]!,
    place: span,
    entries,
  });
  const stepAfter = (span: IndexIntoSpans, entry: Entry): Step => ({
    ...stepAt(span, [entry]),
    start: outputs.times[span]!,
    place: outputs.places[span]!,
  });
  function add(step: Step, scope = around[step.span]!): void {
    // A delegate's scope gets its own step with the first step inside it.
    for (; scope.turn && !byScope.has(scope); scope = scope.outer!) {
      append(byScope, scope, step);
      step = { ...stepAt(scope.span, []), end: timeline.turnEnd(scope.turn), inside: scope };
    }
    append(byScope, scope, step);
  }

  for (const turn of turns.turns) {
    const received = timeline.handoffsTo(turn);
    if (received.length > 0)
      add({ ...stepAt(turn.span, [{ ...entryOf('handoff', turn.span), handoffs: received }]), place: turn.span - 0.1 });
  }
  for (const handoff of handoffs)
    if (!handoff.receiver) add(stepAfter(handoff.span, { ...entryOf('handoff', handoff.span), handoffs: [handoff] }));

  const states = new Map<IndexIntoSpans, Entry>();
  const hasFailure = new Uint8Array(run.spans.length);
  const late: Step[] = [];
  for (let span = run.spans.length - 1; span >= 0; span--) {
    const kind = table.bySpan.get(span)?.kind;
    const isCall = kind === 'model' || kind === 'tool';
    // An error rises through the spans around the one that failed, and is told once.
    if (run.facts[span]!.error && !hasFailure[span] && !isCall) late.push(stepAfter(span, entryOf('error', span)));
    if ((hasFailure[span] || run.facts[span]!.error) && run.parent[span] !== NO_SPAN) hasFailure[run.parent[span]!] = 1;
    if (isCall || !run.facts[span]!.readState) continue;
    yield;
    const wrote = stateAt(analysis, span)?.wrote;
    // Inside one agent's loop, every step adds its messages, which the transcript shows anyway.
    if (wrote && (turns.kinds[span] === 'agent' || [...wrote.values()].some(({ text }) => text !== undefined)))
      states.set(span, entryOf('state', span));
  }

  const openedTraces = new Set<string>();
  const calls: (Spoken & { step: Step })[] = [];
  for (const one of spoken) {
    const { exchange, asked, given } = one;
    const { span, kind } = exchange;
    const { traceId } = run.spans[span]!;
    if (asked.length > 0 && openedTraces.has(traceId)) add(stepAt(span, asked));
    else if (asked.length > 0) {
      // The request opens its trace, whichever call was the first to get it.
      let top = span;
      while (run.spans[run.parent[top]!]?.traceId === traceId) top = run.parent[top]!;
      add({ ...stepAt(top, asked), turn: undefined, place: top - 0.2 }, root);
      openedTraces.add(traceId);
    }
    const state = states.get(span);
    const wrote = one.wrote.filter(({ row, use }) => {
      const isState = state && use === 'output' && (row.role === 'state' || /^\s*(?:[[{]|Command\()/.test(row.text));
      return !(isState && state.items.push({ row, use: 'repeat' }));
    });
    const work = { end: endOf(span), exchange };
    if (kind === 'tool') calls.push({ ...one, step: { ...stepAt(span, []), ...work } });
    else if (kind === 'model') {
      const items = [...given, ...wrote];
      const { error, stopReason } = run.facts[span]!;
      add({
        ...stepAt(span, items.length > 0 || error || stopReason === 'truncated' ? [entryOf('agent', span, items)] : []),
        ...work,
      });
    } else {
      const speaker = kind === 'agent' || turns.kinds[span] === 'agent' ? 'agent' : 'code';
      const isLeaf = run.after[span] === span + 1 && outputs.times[span] === starts[span];
      const first = isLeaf ? [...given, ...wrote] : given;
      add({
        ...stepAt(span, first.some(({ use }) => use !== 'repeat') ? [entryOf(speaker, span, first)] : []),
        ...(kind === 'agent' ? work : { exchange }),
      });
      if (!isLeaf && wrote.length > 0) add(stepAfter(span, entryOf(speaker, span, wrote)));
    }
  }
  for (const step of [...Array.from(states, ([span, entry]) => stepAfter(span, entry)), ...late]) add(step);
  const launches = new Set(turns.turns.flatMap(({ span }) => (run.facts[span]!.isInBackground ? run.parent[span]! : [])));
  // The latest first, since a call inside another is what gives that one an inside.
  for (const { step, given, wrote } of calls.reverse()) {
    const scope = ofCall.get(step.span)!;
    // A call that only starts work in the background has its result before that work.
    const hasInside = byScope.has(scope) && !launches.has(step.span);
    // A result that only a later prompt records has joined the call.
    const [call, result] = [given.slice(0, 1), [...given.slice(1), ...wrote]];
    const entries = [{ ...entryOf('tool', step.span, hasInside ? call : [...call, ...result]), hasInside }];
    add({
      ...step,
      entries,
      inside: byScope.has(scope) ? scope : undefined,
      closing: hasInside ? entryOf('return', step.span, result) : undefined,
    });
  }
  for (const steps of byScope.values()) steps.sort(byTime);
  return { root, byScope, around };
}
