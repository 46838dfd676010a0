import type { HandoffKind } from '../../trace/facts';
import { append } from '../../json/collections';
import type { Run } from '../../trace/run';
import { MATCHING_SLACK, SKEW_SLACK } from '../../trace/time';
import { isWithin, type IndexIntoSpans } from '../../trace/tree';
import { NO_AGENT, type IndexIntoAgents } from '../turns/agents';
import type { Turn, Turns } from '../turns/turns';

/** A turn's request to pass control, which several spans may record. */
export interface Request {
  sender: Turn;
  to: IndexIntoAgents;
  kind: HandoffKind;
  calls: IndexIntoSpans[];
}

/** Matches calls that ask for a hand-off with the turns that answer them. Ask about turns in order of time. */
export class HandoffCalls {
  /** By target: the requests that are not yet due, the latest first. */
  private readonly coming = new Map<IndexIntoAgents, Request[]>();
  private readonly begun = new Set<Turn>();
  private readonly waiting = new Map<IndexIntoAgents, Request[]>();
  private readonly taken = new Set<Request>();
  private readonly byCall = new Map<IndexIntoSpans, Request>();
  private readonly senders = new Set<Turn>();

  constructor(
    private readonly run: Run,
    { agents, turns, turnOf }: Turns,
    private readonly starts: Float64Array,
  ) {
    let services: Map<string | undefined, IndexIntoAgents> | undefined;
    run.facts.forEach(({ handoffCall: call }, index) => {
      const sender = turnOf[index];
      if (!call || !sender) return;
      let to = agents.find(call.to);
      if (to === NO_AGENT && call.kind === 'message') to = (services ??= agentsByService(run, turns)).get(call.to) ?? NO_AGENT;
      if (call.byNameOnly && (to === NO_AGENT || to === sender.agent)) return;
      const nested = turnOf[index + 1];
      // The receiver may run inside the call under another name than the call gives it.
      if (to === NO_AGENT)
        to = nested && nested !== sender && isWithin(run, index, index + 1) ? nested.agent : agents.add(call.to);
      const request = { sender, to, kind: call.kind, calls: [index] };
      append(this.coming, to, request);
      this.byCall.set(index, request);
      if (call.kind === 'transfer') this.senders.add(sender);
    });
    for (const requests of this.coming.values())
      requests.sort(({ calls: [a] }, { calls: [b] }) => starts[b!]! - starts[a!]! || b! - a!);
  }

  /** Whether the turn said who should take over from it. */
  transfers(turn: Turn): boolean {
    return this.senders.has(turn);
  }

  /** The request that `turn` answers: the call that it runs inside, else the last turn's to ask for its agent. */
  answeredBy(turn: Turn, enclosingCall: IndexIntoSpans): Request | undefined {
    this.admit(turn.agent, (request) => this.isDue(request, turn));
    this.begun.add(turn);
    const enclosing = this.byCall.get(enclosingCall);
    const waiting = this.waiting.get(turn.agent) ?? [];
    while (waiting.length > 0 && this.taken.has(waiting.at(-1)!)) waiting.pop();
    let at = waiting.length - 1;
    if (waiting[at]?.kind !== 'transfer')
      while (at > 0 && waiting[at - 1]!.sender === waiting[at]!.sender && !this.taken.has(waiting[at - 1]!)) at--;
    const request = enclosing?.to === turn.agent && !this.taken.has(enclosing) ? enclosing : waiting[at];
    if (!request || request.sender === turn) return undefined;
    this.taken.add(request);
    return request;
  }

  /** Requests that no turn answered. */
  unanswered(): Request[] {
    for (const to of this.coming.keys()) this.admit(to, () => true);
    return [...this.waiting.values()].flat().filter((request) => !this.taken.has(request));
  }

  /**
   * Whether a call was made by the time that `turn` began. Clocks may put it a little later, if its sender came first.
   * They get more leeway where that takes the turn from no other sender.
   */
  private isDue({ sender, calls: [call] }: Request, turn: Turn): boolean {
    if (sender === turn) return false;
    if (Number.isNaN(turn.start)) return call! < turn.span;
    const rival = this.waiting.get(turn.agent)?.at(-1);
    const slack = rival && !this.taken.has(rival) && rival.sender !== sender ? MATCHING_SLACK : SKEW_SLACK;
    return this.starts[call!]! <= this.starts[turn.span]! + (this.begun.has(sender) ? slack : 0);
  }

  private admit(to: IndexIntoAgents, isDue: (request: Request) => boolean): void {
    const coming = this.coming.get(to) ?? [];
    while (coming.length > 0 && isDue(coming.at(-1)!)) {
      const request = coming.pop()!;
      const last = this.waiting.get(to)?.at(-1);
      // A turn can give control away only once, however many spans say so.
      const isRepeat =
        last?.sender === request.sender &&
        !this.taken.has(last) &&
        (request.kind === 'transfer' || isWithin(this.run, last.calls[0]!, request.calls[0]!));
      if (isRepeat) {
        last.calls.push(...request.calls);
        this.byCall.set(request.calls[0]!, last);
      } else append(this.waiting, to, request);
    }
  }
}

/** By service: the one agent that runs in it, or `NO_AGENT` if there are several. A message may be addressed to either. */
function agentsByService({ spans }: Run, turns: readonly Turn[]): Map<string | undefined, IndexIntoAgents> {
  const found = new Map<string | undefined, IndexIntoAgents>();
  for (const { span, agent } of turns) {
    const service = spans[span]!.origin.resource.text('service.name');
    found.set(service, (found.get(service) ?? agent) === agent ? agent : NO_AGENT);
  }
  return found;
}
