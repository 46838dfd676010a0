import type { Evidence, HandoffKind } from '../../trace/facts';
import { nameKey } from '../../trace/ids';
import type { Run } from '../../trace/run';
import { SKEW_SLACK, type Micros } from '../../trace/time';
import { byStart, NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import { NO_AGENT, type IndexIntoAgents } from '../turns/agents';
import { HandoffCalls, type Request } from './calls';
import { predecessors } from '../turns/sequence';
import type { Turn, Turns } from '../turns/turns';

/** The rules that find a hand-off, each with its evidence and with how the reader is told of it. */
export const HANDOFF_RULES = {
  call: { evidence: 'recorded', basis: 'the sender made a call that names the receiver' },
  namedSender: { evidence: 'recorded', basis: 'the receiver names its sender' },
  traceparent: { evidence: 'recorded', basis: 'the receiver recorded the sender’s traceparent' },
  link: { evidence: 'recorded', basis: 'a span link names the sender' },
  namedParent: { evidence: 'recorded', basis: 'the receiver names its parent agent' },
  nested: { evidence: 'recorded', basis: 'the receiver’s span lies under the sender’s' },
  duringNamedTool: { evidence: 'inferred', basis: 'the receiver ran during a tool call that bears its name' },
  duringTool: { evidence: 'inferred', basis: 'the receiver ran during a tool call of the sender’s' },
  graph: { evidence: 'inferred', basis: 'the framework’s graph ran the receiver after the sender' },
  sequence: { evidence: 'inferred', basis: 'the two turns follow one another with no agent above them' },
} as const;
type HandoffRule = keyof typeof HANDOFF_RULES;

/** One passing of control, however many spans record it. */
export interface Handoff {
  from: IndexIntoAgents;
  to: IndexIntoAgents;
  kind: HandoffKind;
  /** `undefined` when the sender is named but has no span in the trace. */
  sender: Turn | undefined;
  /** `undefined` when the target never started. */
  receiver: Turn | undefined;
  /** The tool or transfer spans that made it. */
  calls: IndexIntoSpans[];
  /** The span that stands for it: the receiving turn, else the call. */
  span: IndexIntoSpans;
  /** Whether the trace states the hand-off itself. Its payload has evidence of its own. */
  evidence: Evidence;
  rule: HandoffRule;
  /** The convention that supplied what the rule went by, if one did. */
  convention: string | undefined;
}

type Origin = Pick<Handoff, 'from' | 'kind' | 'sender' | 'calls' | 'rule'>;

function fromTurn(sender: Turn, kind: HandoffKind, rule: HandoffRule, calls: IndexIntoSpans[] = []): Origin {
  return { from: sender.agent, kind, sender, calls, rule };
}

const fromRequest = ({ sender, kind, calls }: Request) => fromTurn(sender, kind, 'call', calls);

/** The hand-offs of a run, in order of time. */
export function findHandoffs(run: Run, turns: Turns): Handoff[] {
  // Rounded clocks can start a span before its parent, which must still come first.
  const starts = new Float64Array(run.spans.length);
  run.spans.forEach(({ start }, index) => (starts[index] = Math.max(start || 0, starts[run.parent[index]!] ?? 0)));
  const finder = new OriginFinder(run, turns, starts);
  const inTime = (a: { span: IndexIntoSpans }, b: { span: IndexIntoSpans }) =>
    starts[a.span]! - starts[b.span]! || a.span - b.span;
  const handoffs: Handoff[] = [];
  function add(origin: Origin, to: IndexIntoAgents, receiver?: Turn): void {
    const { rule, calls } = origin;
    const span = receiver?.span ?? calls[0]!;
    const linked = rule === 'call' ? calls[0]! : rule === 'graph' || rule === 'namedSender' ? span : NO_SPAN;
    handoffs.push({
      ...origin,
      to,
      receiver,
      span,
      evidence: HANDOFF_RULES[rule].evidence,
      convention: run.facts[linked]?.linkedBy,
    });
  }
  for (const receiver of turns.turns.toSorted(inTime))
    for (const origin of finder.originsOf(receiver)) add(origin, receiver.agent, receiver);
  for (const request of finder.calls.unanswered()) add(fromRequest(request), request.to);
  return handoffs.sort(inTime);
}

/** Finds who passed control to a turn. The first rule that applies decides, so each hand-off counts once. */
class OriginFinder {
  readonly calls: HandoffCalls;
  private readonly follows: Map<Turn, Turn[]>;
  private readonly origins = new Map<Turn, Origin[]>();
  private readonly lastTurnOf = new Map<IndexIntoAgents, Turn>();
  /** The tool calls of top-level turns that have yet to start, the latest first, and those that may still be running. */
  private comingCalls: IndexIntoSpans[] | undefined;
  private openCalls: IndexIntoSpans[] = [];

  constructor(
    private readonly run: Run,
    private readonly turns: Turns,
    starts: Float64Array,
  ) {
    this.calls = new HandoffCalls(run, turns, starts);
    this.follows = predecessors(run, turns);
  }

  originsOf(turn: Turn): Origin[] {
    const request = this.calls.answeredBy(turn, this.turns.toolAbove[turn.span]!);
    const origins =
      this.namedSender(turn, request) ??
      (request && [fromRequest(request)]) ??
      this.statedOrInGraph(turn) ??
      this.nested(turn) ??
      this.calledAsTool(turn) ??
      this.after(this.follows.get(turn) ?? [], turn, 'sequence');
    this.origins.set(turn, origins);
    this.lastTurnOf.set(turn.agent, turn);

    return origins;
  }

  /** The members of a team inside an agent all point to that agent, which says less than the team's own order. */
  private statedOrInGraph(turn: Turn): Origin[] | undefined {
    const stated = this.linked(turn) ?? this.namedParent(turn);
    const isOnlyAbove = stated?.length === 1 && turn.above !== undefined && stated[0]!.sender === turn.above;
    return stated && !isOnlyAbove ? stated : (this.nextInGraph(turn) ?? stated);
  }

  private namedSender(turn: Turn, request: Request | undefined): Origin[] | undefined {
    const span = this.run.facts[turn.span]!.sender;
    if (span === undefined) return undefined;
    const sender = this.turns.turnOf[span];
    const requested = request ? [fromRequest(request)] : [];
    if (!sender || sender === turn || sender.agent === request?.sender.agent) return requested;
    return [
      ...requested,
      fromTurn(sender, 'transfer', 'namedSender', ['tool', 'handoff'].includes(this.turns.kinds[span]!) ? [span] : []),
    ];
  }

  /** The turn's span and the wrappers between it and the turn above. */
  private approach(turn: Turn): IndexIntoSpans[] {
    const path = [turn.span];
    for (let up = this.run.parent[turn.span]!; up !== NO_SPAN && path.length < MAX_APPROACH; up = this.run.parent[up]!) {
      if (up === turn.above?.span) break;
      path.push(up);
    }
    return path;
  }

  private linked(turn: Turn): Origin[] | undefined {
    const { run, turns } = this;
    for (const index of this.approach(turn)) {
      const { receivedFrom } = run.facts[index]!;
      const { links } = run.spans[index]!;
      if (!receivedFrom && links.length === 0) continue;
      const senders = new Set(
        (receivedFrom ? [receivedFrom] : links).map(({ spanId, traceId }) => turns.turnOf[run.find(spanId, traceId)]),
      );
      const rule = receivedFrom ? 'traceparent' : 'link';
      const origins = [...senders]
        .filter(
          (sender): sender is Turn =>
            sender !== undefined && sender.agent !== turn.agent && !(sender.start > turn.start && sender !== turn.above),
        )
        .map((sender) => fromTurn(sender, 'message', rule, sender === turn.above ? this.toolAbove(turn) : []));
      if (origins.length > 0) return origins;
    }
    return undefined;
  }

  private namedParent(turn: Turn): Origin[] | undefined {
    const name = this.run.facts[turn.span]!.parentAgent;
    if (name === undefined) return undefined;
    const { agents } = this.turns;
    const from = agents.find(name) === NO_AGENT ? agents.add(name) : agents.find(name);
    if (from === turn.above?.agent) return this.nested(turn);
    // With no span per turn, an agent that resumes after its own worker still names its delegator.
    const previous = this.lastTurnOf.get(turn.agent);
    const sender = this.lastTurnOf.get(from);
    if (from === turn.agent || (turn.isImplicit && previous && sender && previous.start > sender.end)) return [];
    return [{ from, kind: 'delegate', sender, calls: [], rule: 'namedParent' }];
  }

  private toolAbove(turn: Turn): IndexIntoSpans[] {
    const tool = this.turns.toolAbove[turn.span]!;
    return tool === NO_SPAN ? [] : [tool];
  }

  private nested(turn: Turn): Origin[] | undefined {
    if (!turn.above) return undefined;
    const crosses = this.approach(turn).some((index) =>
      ['producer', 'consumer', 'server'].includes(this.run.spans[index]!.otelKind!),
    );
    return [fromTurn(turn.above, crosses ? 'message' : 'delegate', 'nested', this.toolAbove(turn))];
  }

  /** The calls that are running at a time, or that start so soon after it that the clocks may be at fault. */
  private callsOpenAt(time: Micros): IndexIntoSpans[] {
    const { spans } = this.run;
    const coming = (this.comingCalls ??= this.turns.turns
      .flatMap((turn) => (turn.above ? [] : turn.spans.filter((index) => this.turns.kinds[index] === 'tool')))
      .sort((a, b) => byStart(spans[b]!, spans[a]!)));
    while (coming.length > 0 && !(spans[coming.at(-1)!]!.start > time + SKEW_SLACK)) this.openCalls.push(coming.pop()!);
    return (this.openCalls = this.openCalls.filter((call) => spans[call]!.end > time).slice(-MAX_CALLERS));
  }

  /** Some instrumentations put an agent that is used as a tool beside its caller, not under the call. */
  private calledAsTool(turn: Turn): Origin[] | undefined {
    const { run, turns } = this;
    const slack = Math.min(SKEW_SLACK, (turn.end - turn.start) / 4) || 0;
    const open = this.callsOpenAt(turn.start).filter((call) => {
      const caller = turns.turnOf[call]!;
      return caller.agent !== turn.agent && caller.start <= turn.start && run.spans[call]!.start <= turn.start + slack;
    });
    if (open.length === 0) return undefined;
    const name = nameKey(turns.agents.names[turn.agent]!);
    const named = open.find((call) => nameKey(run.facts[call]!.tool ?? '').includes(name));
    // Time alone tells only where no earlier turn can have started this one.
    const hasOtherCause = this.follows
      .get(turn)
      ?.some((earlier) => !this.origins.get(earlier)?.some(({ kind }) => kind === 'delegate'));
    const call = named ?? (hasOtherCause ? undefined : open.findLast((index) => turn.end <= run.spans[index]!.end + slack));
    if (call === undefined) return undefined;

    return [fromTurn(turns.turnOf[call]!, 'delegate', call === named ? 'duringNamedTool' : 'duringTool', [call])];
  }

  /** Whether `agent` set `turn` to work, directly or through others. Control going back to it is then a plain return. */
  private wasSentBy(turn: Turn | undefined, agent: IndexIntoAgents): boolean {
    for (let steps = 0; turn && steps < MAX_APPROACH; steps++) {
      const origin: Origin | undefined = this.origins.get(turn)?.find(({ rule }) => rule !== 'sequence' && rule !== 'graph');
      if (origin?.from === agent) return true;
      turn = origin?.sender;
    }
    return false;
  }

  private nextInGraph(turn: Turn): Origin[] | undefined {
    const earlier = this.run.facts[turn.span]!.follows?.flatMap((span) => this.turns.turnOf[span] ?? []);
    return earlier && this.after(earlier, turn, 'graph');
  }

  private after(earlierTurns: Turn[], turn: Turn, rule: HandoffRule): Origin[] {
    return earlierTurns
      .filter((earlier) => earlier.agent !== turn.agent && !this.calls.transfers(earlier) && !this.wasSentBy(earlier, turn.agent))
      .map((earlier) => fromTurn(earlier, 'transfer', rule));
  }
}

// These two bound the work per turn, which keeps the analysis linear on very deep or very wide traces.
const MAX_APPROACH = 32;
const MAX_CALLERS = 32;
