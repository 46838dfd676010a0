import { UNNAMED_AGENT, type SpanKind } from '../../trace/facts';
import type { Run } from '../../trace/run';
import type { Span } from '../../trace/span';
import { SKEW_SLACK, type Micros } from '../../trace/time';
import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import { NO_AGENT, type Agents, type IndexIntoAgents } from './agents';

/** One stretch of work by one agent. */
export interface Turn {
  agent: IndexIntoAgents;
  /** The turn's own span, or else the first span that names the agent. */
  span: IndexIntoSpans;
  /** The turn has no span of its own: it is a series of siblings that name the agent. */
  isImplicit: boolean;
  /** The turn inside which it lies. */
  above: Turn | undefined;
  start: Micros;
  end: Micros;
  /** In tree order. Spans of turns below it are not its own. */
  spans: IndexIntoSpans[];
}

export interface Turns {
  agents: Agents;
  /** In tree order. */
  turns: Turn[];
  /** By span: the turn that it belongs to. */
  turnOf: (Turn | undefined)[];
  /** By span: its kind, now that wrappers have been told from agents. */
  kinds: SpanKind[];
  /** By span: the nearest tool call above it inside the same turn. */
  toolAbove: Int32Array;
}

const isCall = (kind: SpanKind | undefined) => kind === 'model' || kind === 'tool';

/** By span: whether it has a model or tool call below it that no other agent claims. */
function ownWork({ facts, parent }: Run): Uint8Array {
  const works = new Uint8Array(facts.length);
  for (let index = facts.length - 1; index >= 0; index--) {
    const { kind, agent } = facts[index]!;
    if (parent[index] !== NO_SPAN && kind !== 'agent' && agent === undefined && (works[index] || isCall(kind)))
      works[parent[index]!] = 1;
  }
  return works;
}

/** Gives each span to the agent that it names, else to the nearest one above it, and groups the spans into turns. */
export function findTurns(run: Run, known: Agents): Turns {
  const { spans, facts, parent } = run;
  const result: Turns = { agents: known, turns: [], turnOf: [], kinds: [], toolAbove: new Int32Array(spans.length) };
  const { agents, turnOf, kinds, toolAbove } = result;
  const implicit = new ImplicitTurns(agents);
  let works: Uint8Array | undefined;

  for (let index = 0; index < spans.length; index++) {
    const fact = facts[index]!;
    const { start, end } = spans[index]!;
    const up = parent[index]!;
    const above = up === NO_SPAN ? undefined : turnOf[up];
    const tool = up === NO_SPAN ? NO_SPAN : kinds[up] === 'tool' ? up : above?.span === up ? NO_SPAN : toolAbove[up]!;
    let kind = fact.kind ?? 'other';
    let name = fact.agent;
    if (kind === 'agent' && name === undefined) {
      // Inside an agent, an "agent" span with nothing to call it by is one of its steps, unless a tool call started it.
      const standsAlone = !above || tool !== NO_SPAN || fact.fallbackName !== UNNAMED_AGENT;
      if (standsAlone && ((works ??= ownWork(run))[index] || (fact.tokens && run.after[index] === index + 1)))
        name = (fact.fallbackName === UNNAMED_AGENT && facts[tool]?.tool) || (fact.fallbackName ?? spans[index]!.name);
      else kind = above ? 'step' : 'workflow';
    }

    const agent = name === undefined ? NO_AGENT : agents.add(name);
    let turn = above;
    if (agent !== NO_AGENT) {
      if (fact.agentId !== undefined) agents.alias(fact.agentId, agent);
      const isOther = agent !== above?.agent;
      // A span that only names a new agent, and has spans below it, is that agent's turn in all but type.
      if (kind === 'other' && isOther && (fact.recordsHandoff || run.after[index]! > index + 1)) kind = 'agent';
      // The two ends of a remote call both say "invoke this agent"; an agent that calls itself does so through a tool.
      const startsTurn = isOther || (kind === 'agent' && tool !== NO_SPAN);
      const continued =
        startsTurn && kind !== 'agent' && !fact.recordsHandoff
          ? implicit.continued(up, agent, spans[index]!, fact.parentAgent)
          : undefined;
      if (continued) turn = continued;
      else if (startsTurn)
        result.turns.push((turn = { agent, span: index, isImplicit: kind !== 'agent', above, start, end, spans: [] }));
      if (startsTurn && kind === 'agent') implicit.noteRecorded(up, turn!);
      if (turn!.isImplicit && startsTurn) {
        if (end > turn!.end) turn!.end = end;
        implicit.note(up, turn!, spans[index]!);
      }
    }
    turn?.spans.push(index);
    turnOf.push(turn);
    kinds.push(kind);
    toolAbove[index] = tool;
    // A framework's machinery between an agent's steps is no act of its delegator's.
    if (turn && turn === above && !fact.plumbing) implicit.note(up, turn, spans[index]!, true);
  }
  return result;
}

interface Siblings {
  open: Map<IndexIntoAgents, Turn>;
  lastStart: Map<IndexIntoAgents, Micros>;
  last: Turn;
  beforeLast?: Turn;
}

/** By how much clocks may have started a turn too early, before the end of the one that it follows. */
const leewayOf = ({ isImplicit, start, end }: Turn): Micros => (isImplicit && Math.min(SKEW_SLACK, (end - start) / 3)) || 0;

/** Whether a span is a turn's last brief step, which clocks have put just inside the next turn. */
const isStraggler = ({ last, beforeLast }: Siblings, turn: Turn, { end }: Span): boolean =>
  beforeLast === turn && end < last.start + leewayOf(last);

/** Groups siblings that each name their agent, for emitters that write no span per turn. */
class ImplicitTurns {
  private readonly byParent = new Map<IndexIntoSpans, Siblings>();

  /** By parent and agent: the latest turn that has a span of its own. */
  private readonly recorded = new Map<string, Turn>();

  constructor(private readonly agents: Agents) {}

  noteRecorded(parent: IndexIntoSpans, turn: Turn): void {
    this.recorded.set(`${parent} ${turn.agent}`, turn);
  }

  note(parent: IndexIntoSpans, turn: Turn, span: Span, onlyIfKnown = false): void {
    let siblings = this.byParent.get(parent);
    if (!siblings) {
      if (onlyIfKnown) return;
      this.byParent.set(parent, (siblings = { open: new Map(), lastStart: new Map(), last: turn }));
    }
    if (isStraggler(siblings, turn, span)) return;
    if (turn.isImplicit) siblings.open.set(turn.agent, turn);
    siblings.lastStart.set(turn.agent, span.start);
    if (siblings.last !== turn) [siblings.beforeLast, siblings.last] = [siblings.last, turn];
  }

  /** A turn lasts until its delegator acts again or, with no delegator, until another agent acts after it. */
  continued(parent: IndexIntoSpans, agent: IndexIntoAgents, span: Span, delegatorName: string | undefined): Turn | undefined {
    // Where the context was lost, an agent's calls stand beside its span and not below it.
    const around = this.recorded.get(`${parent} ${agent}`);
    if (around && span.start >= around.start && span.end <= around.end) return around;
    const siblings = this.byParent.get(parent);
    const turn = siblings?.open.get(agent);
    if (!siblings || !turn || siblings.last === turn || isStraggler(siblings, turn, span)) return turn;
    const { last, lastStart } = siblings;
    const delegator = delegatorName === undefined ? (turn.above ?? last).agent : this.agents.find(delegatorName);
    const actedAt = lastStart.get(delegator);
    const leeway = last.agent === delegator && span.start > last.end - leewayOf(last) ? leewayOf(last) : 0;
    return actedAt === undefined || actedAt < turn.end - leeway ? turn : undefined;
  }
}

/** The name of the agent that a span belongs to. */
export const agentAt = ({ agents, turnOf }: Turns, span: IndexIntoSpans): string | undefined =>
  agents.names[turnOf[span]?.agent ?? -1];
