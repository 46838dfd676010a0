import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { startsOf } from '../messages/speakers';
import type { MessageTable } from '../messages/table';
import { timelineOf } from '../turns/timeline';
import type { Turn } from '../turns/turns';

/** The run, a tool call, or a delegate's turn that no call stands for: whatever has other work inside it. */
export interface Scope {
  span: IndexIntoSpans;
  /** The scope that it stands in. It began before this one, so scopes never form a ring. */
  outer: Scope | undefined;
  turn?: Turn;
}

export interface Scopes {
  root: Scope;
  /** By span: the scope that it stands in. */
  around: Scope[];
  /** By the span of a tool call: its own scope. */
  ofCall: Map<IndexIntoSpans, Scope>;
}

/** A delegate stands inside the call that ran it, wherever it is recorded. An agent that takes over stands beside its sender. */
export function scopesOf(analysis: Analysis, { bySpan }: MessageTable): Scopes {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const starts = startsOf(analysis);
  const root: Scope = { span: NO_SPAN, outer: undefined };
  const around = Array.from(run.parent, () => root);
  const ofCall = new Map<IndexIntoSpans, Scope>();
  const ofTurn = new Map<Turn, Scope>();

  function scopeOfTurn(turn: Turn, inTree: Scope): Scope {
    const [handoff] = timeline.handoffsTo(turn);
    if (!handoff) return inTree;
    const { kind, calls, sender } = handoff;
    const beside = sender && ofTurn.get(sender);
    if (kind !== 'delegate') return kind === 'transfer' ? (beside ?? inTree) : inTree;
    const isInCall = inTree !== beside && inTree !== root && !inTree.turn;
    const call = calls.map((span) => ofCall.get(span)).find(Boolean) ?? (isInCall ? inTree : undefined);
    return call ?? { span: turn.span, outer: beside ?? inTree, turn };
  }

  for (const span of Array.from(run.parent.keys()).sort((a, b) => starts[a]! - starts[b]! || a - b)) {
    const [up, turn] = [run.parent[span]!, turns.turnOf[span]];
    let scope = ofCall.get(up) ?? around[up] ?? root;
    if (turn && turn !== turns.turnOf[up]) {
      if (!ofTurn.has(turn)) ofTurn.set(turn, scopeOfTurn(turn, scope));
      scope = ofTurn.get(turn)!;
    }
    around[span] = scope;
    if (bySpan.get(span)?.kind === 'tool') ofCall.set(span, { span, outer: scope });
  }
  return { root, around, ofCall };
}
