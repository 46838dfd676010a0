// Steps that only wrap calls have no rows, yet their code writes to a graph's state and returns values of its own.
import { firstPassing, memoized } from '../../json/collections';
import { isDump, payloadText, type StateChange } from '../../trace/content';
import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import type { MessageRow } from '../messages/rows';
import { tableOf } from '../messages/table';
import { stateAt } from '../turns/turn-content';
import { timelineOf } from '../turns/timeline';
import type { Holder, Holders } from './holders';

/** How many spans above a prompt, and how many steps before it, are read. */
const [CLIMB, STEPS] = [64, 200];

/** How many rows the table had when a span began. */
export function rowsBefore(analysis: Analysis, span: IndexIntoSpans): number {
  const { byStart } = timelineOf(analysis);
  return firstPassing(tableOf(analysis).rows, (row) => byStart(row.span, span) > 0);
}

export function ancestorsOf({ run }: Analysis, span: IndexIntoSpans): IndexIntoSpans[] {
  const ancestors: IndexIntoSpans[] = [];
  for (let up = run.parent[span]!; up !== NO_SPAN && ancestors.length < CLIMB; up = run.parent[up]!) ancestors.push(up);
  return ancestors;
}

/** The steps that were over before `span` began, the latest first. With `NO_SPAN`, the last of the run. */
function* stepsBefore(analysis: Analysis, span: IndexIntoSpans): Iterable<IndexIntoSpans> {
  const { kinds } = analysis.turns;
  const timeline = timelineOf(analysis);
  for (let step = (span === NO_SPAN ? kinds.length : span) - 1, count = 0; step >= 0 && count < STEPS; step--) {
    if (kinds[step] === 'model' || kinds[step] === 'tool' || (span !== NO_SPAN && !timeline.follows(span, step))) continue;
    count++;
    yield step;
  }
}

const made = memoized<Holders, Map<string, Holder>>(() => new Map());

/** One holder for each step, so that two paths through it are seen to have the same origin. */
function holderAt(holders: Holders, analysis: Analysis, span: IndexIntoSpans, text: string, key?: string): Holder {
  const name = `${analysis.run.traceIds[0]} ${span}`;
  const index = rowsBefore(analysis, span);
  const row: MessageRow = {
    index,
    part: { type: 'text', text },
    text,
    author: 'program',
    role: 'state',
    name: key,
    span,
    isOutput: true,
  };
  if (!made(holders).has(name)) made(holders).set(name, { analysis, row, place: holders.placeIn(text)!, isStored: true });
  return made(holders).get(name)!;
}

/** The step that put the text into the state which the graph's node around `span` was given, in this run or an earlier one. */
export function storedFor(holders: Holders, analysis: Analysis, span: IndexIntoSpans): Holder | undefined {
  const holds = (state: ReturnType<StateChange['before']>, key: string) => holders.isTakenFrom(state.get(key)?.text ?? '');
  for (const node of [span, ...ancestorsOf(analysis, span)]) {
    const given = stateAt(analysis, node)?.before();
    const keys = given ? [...given.keys()].filter((key) => holds(given, key)) : [];
    const passed: { analysis: Analysis; span: IndexIntoSpans; change: StateChange }[] = [];
    for (const run of keys.length > 0 ? [analysis, ...(analysis.earlierRuns?.() ?? [])] : []) {
      for (const step of stepsBefore(run, run === analysis ? node : NO_SPAN)) {
        const change = stateAt(run, step);
        if (!change) continue;
        // Some nodes return the whole state, with what they found in it.
        const key = keys.find((one) => holds(change.wrote, one) && !holds(change.before(), one));
        if (key === undefined) {
          passed.push({ analysis: run, span: step, change });
          continue;
        }
        const holder = holderAt(holders, run, step, change.wrote.get(key)!.text!, key);
        // Stale state is a fault of omission: the node that should have replaced the value ran, and did not.
        holder.keptBy ??= passed.filter(
          (later) => later.analysis.run.spans[later.span]!.name === run.run.spans[step]!.name && !later.change.wrote.has(key),
        );
        return holder;
      }
    }
  }
  return undefined;
}

/** The first of the steps before `span` that returned the text without having been given it. */
export function computedBefore(holders: Holders, analysis: Analysis, span: IndexIntoSpans): Holder | undefined {
  const outputOf = (step: IndexIntoSpans) => {
    const { output } = analysis.run.content(step);
    return isDump(output) ? '' : payloadText(output);
  };
  const isComputed = (step: IndexIntoSpans) =>
    holders.placeIn(outputOf(step))?.isExact && !holders.placeIn(payloadText(analysis.run.content(step).input));
  const timeline = timelineOf(analysis);
  const [first] = [...stepsBefore(analysis, span)].filter(isComputed).sort((a, b) => timeline.end(a) - timeline.end(b) || b - a);
  return first === undefined ? undefined : holderAt(holders, analysis, first, outputOf(first));
}
