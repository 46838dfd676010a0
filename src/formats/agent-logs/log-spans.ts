import { firstPassing } from '../../json/collections';
import { plainText, type Json, type JsonObject } from '../../json/value';
import { RECORD } from '../../record/attributes';
import { derivedId } from '../../trace/ids';
import { LOGGED } from '../../trace/logged';
import { createSpan, type Origin, type Span } from '../../trace/span';
import type { Instant } from '../../trace/time';
import { wholeWordExcerpt } from '../../trace/wording';
import { attributesOf, filled, joined } from '../attribute-set';
import type { AgentLog, Context, Conversation, Entry, Logged, Prompt, Reply, Stop, ToolCall, ToolResult } from './log';

const later = (a: Instant | undefined, b: Instant | undefined) => (a && !(b && b.micros > a.micros) ? a : b);
const add = (span: Span, fields: JsonObject) => (span.attributes = joined(attributesOf(fields), span.attributes));

function endAt(span: Span, time: Instant | undefined): void {
  span.end = Math.max(span.start, time?.micros ?? span.start);
  span.endNanos = span.end === span.start ? span.startNanos : (time?.nanos ?? 0);
}

function fail(span: Span, message: string | undefined): void {
  span.status = 'error';
  span.statusMessage = message && wholeWordExcerpt(message, 500);
}

/** The spans of one log so far. */
class Trace {
  readonly spans: Span[] = [];
  /** By the id of a call or a context: the span under which a sub-agent that was started there belongs. */
  readonly places = new Map<string | undefined, { parent: Span; sequence: number }>();
  /** By the id and the address of each conversation: its agent. */
  readonly agents: ReadonlyMap<string | undefined, string>;
  private readonly origin: Origin;

  constructor(private readonly log: AgentLog) {
    this.origin = { resource: attributesOf({ 'service.name': log.product }), scope: '' };
    this.agents = new Map(log.conversations.flatMap(({ id, address = id, agent }) => [id, address].map((key) => [key, agent])));
  }

  begin(key: string, name: string, parent: Span | undefined, { time, raw }: Logged, fields: JsonObject): Span {
    const span = createSpan(this.log.id, derivedId(key, 16), name, time);
    span.parentId = parent?.spanId;
    span.sequence = this.spans.push(span);
    span.origin = this.origin;
    span.raw = raw;
    span.attributes = attributesOf(fields);
    return span;
  }
}

/** Gives one conversation its turns and calls. A model call holds only what was new to it, and names the call before it. */
class ConversationSpans {
  readonly turns: Span[] = [];
  /** The time of the latest entry that belongs to the agent's work. */
  clock: Instant | undefined;
  /** The agent has yet to answer. */
  isWorking = false;
  /** The last reply, if it called no tool and nothing has been asked since. */
  answer: Json | undefined;
  private turn: Span | undefined;
  private ready: Instant | undefined;
  private unread: JsonObject[] = [];
  private lastCall: Span | undefined;
  private readonly replies = new Map<Reply | null, Span>();
  private readonly openCalls = new Map<string, Span>();

  constructor(
    private readonly trace: Trace,
    readonly conversation: Conversation,
  ) {
    for (const [at, entry] of conversation.entries.entries()) this.read(entry, `${conversation.id} ${at}`);
    if (!this.isWorking) this.close();
  }

  /** Ends the turn. A call that got no result in it has no length. */
  close(): void {
    if (this.turn) endAt(this.turn, this.clock);
    for (const call of this.openCalls.values()) endAt(call, undefined);
    this.isWorking = false;
  }

  private read(entry: Entry, key: string): void {
    if (entry.type === 'prompt') this.prompt(entry, key);
    else if (entry.type === 'reply') this.reply(entry, key);
    else if (entry.type === 'result') this.result(entry);
    else if (entry.type === 'stop') this.stop(entry);
    else if (entry.type === 'compaction') [this.lastCall, this.unread] = [undefined, []];
    else this.context(entry, key);
    this.ready = later(this.ready, entry.time);
    if (entry.type !== 'context' && entry.type !== 'compaction') this.clock = later(this.clock, entry.time);
  }

  private context(context: Context, key: string): void {
    const { id, from, role, content } = context;
    const name = from ? this.trace.agents.get(from) : undefined;
    if (filled(content)) this.unread.push({ role: name ? 'user' : role, name, content });
    if (id) this.trace.places.set(id, { parent: this.turnAt(context, key), sequence: this.trace.spans.length });
  }

  private turnAt(start: Logged, key: string, asked?: JsonObject): Span {
    if (this.turn) return this.turn;
    const { agent, delegation } = this.conversation;
    this.turn = this.trace.begin(`turn ${key}`, agent, undefined, start, {
      ...agentFields(this.conversation),
      ...(this.turns.length === 0 && this.conversation.usage),
      'gen_ai.input.messages': asked && [asked],
      [LOGGED.turn]: delegation ? undefined : true,
    });
    this.turns.push(this.turn);
    return this.turn;
  }

  private prompt(prompt: Prompt, key: string): void {
    const isPersons = !this.conversation.delegation;
    const message = { role: 'user', name: isPersons ? 'user' : undefined, content: prompt.content };
    // All of a sub-agent's work is one turn, since one call started it.
    if (isPersons && !prompt.isQueued) {
      this.close();
      this.turn = undefined;
    }
    const follows = prompt.follows === undefined ? this.lastCall : this.replies.get(prompt.follows);
    if (follows !== this.lastCall) [this.lastCall, this.unread] = [follows, []];
    this.turnAt(prompt, key, message);
    this.unread.push(message);
    this.resume();
  }

  private resume(): void {
    this.isWorking = true;
    this.answer = undefined;
    this.turn!.end = NaN;
  }

  private reply(reply: Reply, key: string): void {
    // A log says when a reply was written. It was asked for once the entry before it was there.
    const first = reply.calls[0]?.time ?? reply.time;
    const start = { time: first && this.ready && this.ready.micros < first.micros ? this.ready : first, raw: reply.raw };
    const turn = this.turnAt(start, key);
    if (!reply.hasNoModel) {
      const name = `chat ${plainText(reply.attributes['gen_ai.request.model']) ?? ''}`.trim();
      const span = this.trace.begin(key, name, turn, start, {
        'gen_ai.operation.name': 'chat',
        ...reply.attributes,
        'gen_ai.input.messages': filled(this.unread),
        'gen_ai.output.messages': reply.parts.length > 0 ? [{ role: 'assistant', content: reply.parts }] : undefined,
        [LOGGED.call]: true,
        [LOGGED.estimatedTime]: reply.time && true,
        [LOGGED.previousCall]: this.lastCall?.spanId,
      });
      endAt(span, reply.time);
      if (reply.error !== undefined) fail(span, reply.error);
      this.replies.set(reply, span);
      this.answer = span.attributes.get('gen_ai.output.messages');
      [this.lastCall, this.unread] = [span, []];
    }
    // A turn has failed only if its last call has.
    [turn.status, turn.statusMessage] = ['unset', undefined];
    if (reply.error !== undefined) fail(turn, reply.error);
    reply.calls.forEach((call, at) => this.call(call, `${key} ${at}`, turn));
    if (reply.calls.length > 0 || reply.goesOn) this.resume();
    else this.isWorking = false;
  }

  private call(call: ToolCall, key: string, turn: Span): void {
    const span = this.trace.begin(key, call.name, turn, call, {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': call.name,
      'gen_ai.tool.call.id': call.id,
      'gen_ai.tool.call.arguments': call.input,
    });
    const earlier = this.openCalls.get(call.id);
    if (earlier) endAt(earlier, undefined);
    this.openCalls.set(call.id, span);
    this.trace.places.set(call.id, { parent: span, sequence: span.sequence });
  }

  private result({ callId, content = '', outcome, time, raw }: ToolResult): void {
    const hasFailed = outcome === 'failed' || undefined;
    this.unread.push({ role: 'user', content: [{ type: 'tool_result', tool_use_id: callId, content, is_error: hasFailed }] });
    const span = this.openCalls.get(callId);
    if (!span) return;
    this.openCalls.delete(callId);
    endAt(span, time);
    add(span, {
      'gen_ai.tool.call.result': content,
      [RECORD.stopReason]: outcome === 'refused' ? 'cancelled' : undefined,
      // A call and its result that share one time say nothing of how long the tool took.
      [LOGGED.estimatedTime]: time?.micros === span.start || undefined,
    });
    span.raw = raw;
    if (hasFailed) fail(span, plainText(content));
  }

  private stop({ reason, error, time }: Stop): void {
    if (!this.turn) return;
    this.clock = later(this.clock, time);
    this.close();
    if (reason === 'cancelled') add(this.turn, { [RECORD.stopReason]: reason });
    if (error !== undefined) fail(this.turn, error);
  }
}

const agentFields = ({ agent, delegation }: Conversation): JsonObject => ({
  'gen_ai.operation.name': 'invoke_agent',
  'gen_ai.agent.name': agent,
  [RECORD.handoffPayload]: delegation?.brief,
  [RECORD.delegationReason]: delegation?.reason,
});

/** A sub-agent whose log is not open is known only by the call that started it. */
function standIn(trace: Trace, conversation: Conversation): void {
  const call = trace.places.get(conversation.delegation?.at)?.parent;
  if (!call?.attributes.has('gen_ai.tool.name')) return;
  const time = Number.isNaN(call.start) ? undefined : { micros: call.start, nanos: call.startNanos };
  const span = trace.begin(
    `turn ${conversation.id}`,
    conversation.agent,
    call,
    { time, raw: call.raw! },
    { ...agentFields(conversation), [LOGGED.estimatedTime]: true },
  );
  [span.end, span.endNanos] = [call.end, call.endNanos];
}

/** Puts a sub-agent under the call that started it, else under the main agent's turn of that time. */
function place(trace: Trace, child: ConversationSpans, mainTurns: readonly Span[], root: Span): void {
  const [turn] = child.turns;
  if (!turn) return;
  const found = trace.places.get(child.conversation.delegation?.at);
  const during = mainTurns[Math.max(0, firstPassing(mainTurns, ({ start }) => start > turn.start) - 1)];
  turn.parentId = (found?.parent ?? during ?? root).spanId;
  // The program may start one before the first request, as to warm a cache. No clock is wrong then.
  if (!found && during && turn.start < during.start) {
    [during.start, during.startNanos] = [turn.start, turn.startNanos];
    add(during, { [LOGGED.estimatedTime]: true });
  }
  // Sub-agents that began at one place keep their order, between that span and the next.
  if (found) turn.sequence = found.sequence + turn.sequence / (trace.spans.length + 1);
  // A call that has returned since the sub-agent's last record is no longer waiting for it.
  const [returned, last] = [found?.parent.end ?? NaN, child.clock?.micros ?? NaN];
  if (returned >= last) child.close();
  // A call whose end is only estimated may well have waited.
  else if (returned < last && !found!.parent.attributes.has(LOGGED.estimatedTime)) add(turn, { [LOGGED.background]: true });
}

/** Shows the time between an answer and the next request as what it is, so that it does not pass for the agent's work. */
function addWaits(trace: Trace, mainTurns: readonly Span[], root: Span): void {
  mainTurns.slice(1).forEach((next, at) => {
    const { end, endNanos, spanId } = mainTurns[at]!;
    if (!(next.start > end)) return;
    const wait = trace.begin(
      `wait ${spanId}`,
      'waiting for the user',
      root,
      { time: { micros: end, nanos: endNanos }, raw: next.raw! },
      {},
    );
    endAt(wait, { micros: next.start, nanos: next.startNanos });
  });
}

/** A log as one trace: a span for the session, with a turn of the main agent for each request. */
export function logSpans(log: AgentLog): Span[] {
  const trace = new Trace(log);
  const all = log.conversations.map((conversation) => new ConversationSpans(trace, conversation));
  const turns = all.flatMap((one) => one.turns);
  if (turns.length === 0) return [];
  const first = turns.reduce((a, b) => (b.start < a.start || Number.isNaN(a.start) ? b : a));
  const name = `${log.product} session`;
  const root = trace.begin(
    'session',
    name,
    undefined,
    { time: undefined, raw: first.raw! },
    {
      'gen_ai.operation.name': 'invoke_workflow',
      'gen_ai.workflow.name': log.title,
      'gen_ai.conversation.id': log.id,
      [LOGGED.missingAgents]:
        log.conversations.filter(({ entries, delegation }) => delegation && entries.length === 0).length || undefined,
      [LOGGED.missingContinuation]: log.lacksContinuation || undefined,
      [LOGGED.missingTokens]: log.missingTokens || undefined,
    },
  );
  [root.start, root.startNanos] = [first.start, first.startNanos];

  const mainTurns = all.flatMap((one) => (one.conversation.delegation ? [] : one.turns));
  for (const turn of mainTurns) turn.parentId = root.spanId;
  addWaits(trace, mainTurns, root);
  for (const one of all) {
    if (one.conversation.entries.length === 0) standIn(trace, one.conversation);
    else if (one.conversation.delegation) place(trace, one, mainTurns, root);
  }
  const clock = all.map((one) => one.clock).reduce(later);
  // The session stands as its last request was left.
  const last = mainTurns.at(-1);
  // A silent sub-agent of an earlier request, or of one that was interrupted, is taken to have been ended.
  const isAwaited = ({ turns: [turn] }: ConversationSpans) =>
    last !== undefined && turn!.start >= last.start && !last.attributes.has(RECORD.stopReason);
  if (!all.some((one) => one.isWorking && (!one.conversation.delegation || one.clock === clock || isAwaited(one))))
    endAt(root, clock);
  if (last?.status === 'error') fail(root, last.statusMessage);
  add(root, {
    [RECORD.stopReason]: last?.attributes.get(RECORD.stopReason),
    // A sub-agent in the background may speak after the answer has been given.
    'gen_ai.output.messages': all.find((one) => !one.conversation.delegation)?.answer,
  });
  return trace.spans;
}
