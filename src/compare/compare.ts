import type { Analysis } from '../analysis/analyse';
import { Agents } from '../analysis/turns/agents';
import { agentAt } from '../analysis/turns/turns';
import type { Work } from '../analysis/work';
import { append } from '../json/collections';
import { nameKey } from '../trace/ids';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { align, pair } from './align';
import { ASPECTS, aspectsOf, type Aspect } from './aspects';
import { firstDifference } from './first-difference';
import { findReordering } from './order';
import { rangeOf, stepsOf, type Progress, type Scope, type Step, type StepPair, type Steps } from './steps';
import { maskFor, uuidsIn, type Mask } from './volatile';

/** Extends a mask to the values that were taken out of the runs before they were compared. */
export type Disguise = (mask: Mask) => Mask;

export interface Comparison {
  a: Scope;
  b: Scope;
  /** In the first side's tree order, with added steps where they were inserted. */
  pairs: StepPair[];
  /** `undefined` when the two agree apart from ids and timing. */
  first: StepPair | undefined;
  /** By side, by that run's agent: its position among the agents of both. The first side's keep theirs, and so their colours. */
  agents: { a: number[]; b: number[] };
  mask: Mask;
}

function listPairs(a: Steps, b: Steps): StepPair[] {
  const addedAfter = new Map<IndexIntoSpans, StepPair[]>();
  let anchor = NO_SPAN;
  for (const { span, partner } of b.bySpan.values()) {
    if (partner) anchor = partner.span;
    else append(addedAfter, anchor, { a: NO_SPAN, b: span, status: 'added', changes: [] });
  }
  const pairs: StepPair[][] = [];
  let waiting = addedAfter.get(NO_SPAN) ?? [];
  for (const { span, partner, aspects } of a.bySpan.values()) {
    if (!partner) {
      pairs.push([{ a: span, b: NO_SPAN, status: 'removed', changes: [] }]);
      continue;
    }
    const changes = ASPECTS.filter((_, at) => aspects![at] !== partner.aspects![at]);
    pairs.push(waiting, [{ a: span, b: partner.span, status: 'same', changes }]);
    waiting = addedAfter.get(span) ?? [];
  }
  return [...pairs, waiting].flat();
}

const agentKeyOf = ({ analysis: { turns }, root }: Scope) => nameKey(agentAt(turns, root) ?? '');

/** A UUID that both sides hold, or that the user typed, is not fresh: it names a thing, and using another one is a difference. */
function* readSides(
  a: Scope,
  b: Scope,
  progress: Progress,
  disguise: Disguise,
): Work<{ mask: Mask; stepsA: Steps; stepsB: Steps }> {
  const runs = [a.analysis.run, b.analysis.run];
  const lasting = new Set([a, b].flatMap(({ analysis }) => uuidsIn(analysis.task.goal?.text ?? '')));
  const mask = disguise(maskFor(runs, (uuid) => lasting.has(uuid)));
  function* read(scope: Scope) {
    const uuids = new Set<string>();
    const noting = disguise(maskFor(runs, (uuid) => lasting.has(uuid) || !uuids.add(uuid)));
    return { steps: yield* stepsOf(scope, noting, progress), uuids };
  }
  progress.total = [a, b].map(rangeOf).reduce((sum, [from, to]) => sum + to - from, 0);
  const [inA, inB] = [yield* read(a), yield* read(b)];
  const inBoth = [...inA.uuids].filter((uuid) => inB.uuids.has(uuid));
  if (inBoth.length === 0) return { mask, stepsA: inA.steps, stepsB: inB.steps };
  for (const uuid of inBoth) lasting.add(uuid);
  progress.total *= 2;
  return { mask, stepsA: yield* stepsOf(a, mask, progress), stepsB: yield* stepsOf(b, mask, progress) };
}

/** A model or a tool that ran nothing itself, and had the very same input, cannot owe the order of its output to parallel work. */
function choseItsOrder({ run, turns }: Analysis, { a: span, changes }: StepPair, { input }: Step): boolean {
  const kind = turns.kinds[span];
  return (kind === 'model' || (kind === 'tool' && run.after[span] === span + 1)) && input !== 0 && !changes.includes('input');
}

/** Aligns two runs, or two spans, by agent and operation, and finds what differs apart from ids and timing. */
export function* compare(
  a: Scope,
  b: Scope,
  progress: Progress = { read: 0, total: 0 },
  disguise: Disguise = (mask) => mask,
): Work<Comparison> {
  const { mask, stepsA, stepsB } = yield* readSides(a, b, progress, disguise);
  const [rootA, rootB] = [stepsA.bySpan.get(a.root), stepsB.bySpan.get(b.root)];
  if (rootA && rootB) pair(rootA, rootB);
  const relocated = new Set(align(stepsA, stepsB).map(({ span }) => span));
  yield;
  const pairs = listPairs(stepsA, stepsB);
  const shared = pairs.filter(({ status }) => status === 'same');
  const { moved, shuffledAt } = findReordering(a.analysis, b.analysis, shared);

  for (const step of shared) {
    yield;
    const own = stepsA.bySpan.get(step.a)!;
    const { lengths, partner } = own;
    // Only texts of one length can be the same in another order.
    const mayBeShuffled = (aspect: Aspect, at: number) => step.changes.includes(aspect) && lengths![at] === partner!.lengths![at];
    if (
      a.analysis.run.spans[step.a]!.end >= shuffledAt &&
      !choseItsOrder(a.analysis, step, own) &&
      ASPECTS.some((aspect, at) => aspect !== 'tokens' && mayBeShuffled(aspect, at))
    ) {
      const spelling = { mask, anyOrder: true };
      const [before, after] = [aspectsOf(a.analysis, step.a, spelling), aspectsOf(b.analysis, step.b, spelling)];
      step.changes = ASPECTS.filter((aspect) => step.changes.includes(aspect) && before[aspect] !== after[aspect]);
    }
    if (moved.has(step.a) || relocated.has(step.a)) step.changes.unshift('position');
    if (step.a === a.root && rootB && (rootA!.operation !== rootB.operation || agentKeyOf(a) !== agentKeyOf(b)))
      step.changes.unshift('operation');
    if (step.changes.length > 0) step.status = 'changed';
  }
  const known = new Agents();
  const positions = ({ analysis }: Scope) => analysis.turns.agents.names.map((name) => known.add(mask(name)));
  return {
    a,
    b,
    pairs,
    agents: { a: positions(a), b: positions(b) },
    first: firstDifference(a.analysis, b.analysis, pairs, mask),
    mask,
  };
}
