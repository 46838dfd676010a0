import type { Payload, StateChange } from '../../trace/content';
import type { Run } from '../../trace/run';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Turn, Turns } from './turns';

/** A payload, and the span on which it was found. */
export interface Located {
  span: IndexIntoSpans;
  payload: Payload;
}

function firstWith(run: Run, side: 'input' | 'output', candidates: readonly IndexIntoSpans[]): Located | undefined {
  for (const span of candidates) {
    const payload = run.content(span)[side];
    if (payload) return { span, payload };
  }
  return undefined;
}

/** A turn's few first or last spans are enough to find its content, where any was recorded. */
const SPANS_TRIED = 3;
const CONTAINER_REACH = 16;

export const modelCalls = (turn: Turn, { kinds }: Turns): IndexIntoSpans[] =>
  turn.spans.filter((index) => kinds[index] === 'model');
const ownSpans = (turn: Turn, { kinds }: Turns) => turn.spans.filter((index) => kinds[index] === 'agent').slice(0, SPANS_TRIED);

/** A container makes no model call of its own: it passes what it was given to the first agent that it runs. */
function firstCallBelow(run: Run, { kinds }: Turns, { span }: Turn): IndexIntoSpans[] {
  const at = kinds.slice(span, Math.min(run.after[span]!, span + CONTAINER_REACH)).indexOf('model');
  return at < 0 ? [] : [span + at];
}

/** What a turn was given: its own input, else that of its first model call. */
export const turnInput = (run: Run, turns: Turns, turn: Turn): Located | undefined =>
  firstWith(run, 'input', [
    ...ownSpans(turn, turns),
    ...modelCalls(turn, turns).slice(0, SPANS_TRIED),
    ...(turns.kinds[turn.span] === 'tool' ? [] : [turn.span]),
    ...firstCallBelow(run, turns, turn),
  ]);

/** What a turn produced: its own output, else that of its last model call. */
export const turnOutput = (run: Run, turns: Turns, turn: Turn): Located | undefined =>
  firstWith(
    run,
    'output',
    [...ownSpans(turn, turns), ...modelCalls(turn, turns).slice(-SPANS_TRIED).reverse(), turn.spans.at(-1)!].filter(
      (index) => turns.kinds[index] !== 'tool',
    ),
  );

/** What a span produced, whether or not it is a turn. */
export function spanOutput(run: Run, turns: Turns, index: IndexIntoSpans): Located | undefined {
  const turn = turns.turnOf[index];
  if (turn?.span === index && !turn.isImplicit) return turnOutput(run, turns, turn);
  const below = turn?.spans.filter((other) => other > index && other < run.after[index]! && turns.kinds[other] === 'model') ?? [];
  return firstWith(run, 'output', [index, ...below.slice(-1)]);
}

/** What a graph's node wrote to the state. */
export const stateAt = ({ run }: { run: Run }, span: IndexIntoSpans): StateChange | undefined =>
  run.facts[span]!.plumbing ? undefined : run.facts[span]!.readState?.(run.spans[span]!, run.spans[run.parent[span]!]);
