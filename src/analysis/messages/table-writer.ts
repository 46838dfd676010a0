import { append, memoized } from '../../json/collections';
import {
  isDump,
  messageText,
  type Content,
  type Message,
  type Part,
  type Payload,
  type ToolDefinition,
} from '../../trace/content';
import { nameKey } from '../../trace/ids';
import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { askedIn } from '../task';
import { timelineOf } from '../turns/timeline';
import type { Turn } from '../turns/turns';
import type { Work } from '../work';
import { Authors, isExecutionReport, isFirstHand } from './authors';
import { isSameCall, isSamePart, Repeats } from './identity';
import { textOfPart, type Author, type Exchange, type MessageRow } from './rows';
import { momentsOf, standingsOf, type Standing } from './speakers';
import { toolNameOf } from '../../trace/run';

/** How many of an agent's calls of tools may wait for their spans. */
const OPEN_REQUESTS = 64;
/** So many messages in one reply, each this short, are no alternatives. */
const [CHUNKS, CHUNK] = [16, 40];
/** How well a row fits a part of a prompt: it could be that part, it has its role, and it was written in the same turn. */
const [POSSIBLE, SAME_ROLE, SAME_TURN] = [1, 2, 3];

const messagesOf = (payload: Payload | undefined, role: string): Message[] =>
  payload?.messages ?? (payload ? [{ role, parts: [{ type: 'text', text: payload.text }] }] : []);

const isEmpty = (part: Part) => (part.type === 'text' || part.type === 'reasoning') && !/\S/.test(part.text);

/** A reply that is recorded as the pieces in which it was streamed is one message. */
function joinedChunks(messages: Message[]): Message[] {
  const isChunk = ({ role, parts }: Message) =>
    role === 'assistant' && parts.every((part) => part.type === 'text' && part.text.length < CHUNK);
  if (messages.length < CHUNKS || !messages.every(isChunk)) return messages;
  return [{ role: 'assistant', parts: [{ type: 'text', text: messages.map(messageText).join('') }] }];
}

/** What is left of a removed payload is its shape, and a step may record only a dump of its objects. Nobody said either. */
function messagesOnly(content: Content, isStep: boolean): Content {
  const said = (payload: Payload | undefined) => (content.gone || (isStep && isDump(payload)) ? undefined : payload);
  return content.gone || isStep ? { ...content, input: said(content.input), output: said(content.output) } : content;
}

const toolsText = (tools: ToolDefinition[]) =>
  tools.map(({ name, description = '', parameters = '' }) => `${name}: ${description} ${parameters}`.trim()).join('\n');

/** Reads a run's spans in order, and gives each part that it has not met before a row. */
export class TableWriter {
  private readonly rows: MessageRow[] = [];
  private readonly exchanges: Exchange[] = [];
  private readonly bySpan = new Map<IndexIntoSpans, Exchange>();
  readonly table = { rows: this.rows, exchanges: this.exchanges, bySpan: this.bySpan, isChatLog: false };

  private readonly repeats = new Repeats();
  /** By row: the last span whose input held it. A row stands for only one part of an input. */
  private readonly heldBy: IndexIntoSpans[] = [];
  /** By span: it records an input, or a span above it does. */
  private readonly isGiven: Uint8Array;
  private readonly lastCalls = new Map<number | string | undefined, Exchange>();
  private readonly openRequests = new Map<number | undefined, MessageRow[]>();
  private readonly authors: Authors;
  private readonly outputs = new Map<IndexIntoSpans, Payload | undefined>();

  constructor(private readonly analysis: Analysis) {
    const { spans, parent } = analysis.run;
    this.isGiven = new Uint8Array(spans.length);
    this.table.isChatLog = spans.every(({ start }, span) => Number.isNaN(start) && parent[span] === NO_SPAN);
    this.authors = new Authors(analysis, this.table);
  }

  *write(): Work<void> {
    const standings = yield* standingsOf(this.analysis);
    const moments = momentsOf(this.analysis, standings);
    this.addGoal();
    for (const { span, isOutput } of moments) {
      yield;
      if (isOutput) this.addOutput(span);
      else this.addInput(span, standings[span]!);
    }
  }

  private add(
    part: Part,
    { role, name, isRestated }: Omit<Message, 'parts'>,
    author: Author,
    span: IndexIntoSpans,
    isOutput: boolean,
  ) {
    const row: MessageRow = {
      index: this.rows.length,
      part,
      text: textOfPart(part),
      author,
      role,
      name,
      isRestated,
      span,
      isOutput,
    };
    this.rows.push(row);
    this.heldBy.push(NO_SPAN);
    this.repeats.add(row);
    return row;
  }

  /** The goal is the user's even where the first to get it is another agent's helper, such as a guardrail. */
  private addGoal(): void {
    const { run, task } = this.analysis;
    if (!task.goal) return;
    const { goal, input } = run.content(task.goal.span);
    // A request that is one message of a conversation gets its row in its place there.
    if (task.goal.evidence === 'inferred' && input?.messages) return;
    const text = task.goal.evidence === 'recorded' ? goal! : askedIn(input)!;
    this.add({ type: 'text', text }, { role: 'user' }, 'user', task.goal.span, false);
  }

  private begin(span: IndexIntoSpans, kind: Exchange['kind'], { input, redacted, gone }: Content, given: MessageRow[]): Exchange {
    const isHidden = input?.cut === true || gone !== undefined || redacted?.some((field) => field !== 'output') === true;
    const isPartial = !input || isHidden || this.analysis.run.spans[span]!.dropped > 0;
    const exchange: Exchange = { span, kind, given, wrote: [], isPartial };
    this.exchanges.push(exchange);
    this.bySpan.set(span, exchange);
    return exchange;
  }

  private addInput(span: IndexIntoSpans, standing: Standing): void {
    const { run, turns, task } = this.analysis;
    const isOutermost = !this.isGiven[run.parent[span]!];
    const asksGoal = span === task.goal?.span;
    this.isGiven[span] = isOutermost ? 0 : 1;
    if (standing === 'inner') return;
    const isEntry =
      asksGoal || (isOutermost && (span === task.span || !run.facts[span]!.plumbing) && isFirstHand(this.analysis, span));
    const turn = turns.turnOf[span];
    const [firstCall] = standing === 'wrapper' && turn?.span === span ? timelineOf(this.analysis).modelCalls(turn) : [];
    const lacksPrompts = firstCall !== undefined && !run.content(firstCall).input;
    if (standing === 'wrapper' && !isEntry && !lacksPrompts) return;

    const content = messagesOnly(run.content(span), standing === 'wrapper' || standing === 'code');
    if (standing !== 'wrapper') this.outputs.set(span, content.output);
    if (standing === 'tool') return this.addToolCall(span, content);
    if (standing === 'code' && !isEntry) return void (content.output && this.begin(span, 'code', content, []));
    if (content.input && standing !== 'model') this.isGiven[span] = 1;
    const given = this.rowsOf(span, messagesOf(content.input, 'user'), isOutermost, isEntry);
    const goal = this.rows[0];
    if (asksGoal && goal?.span === span && !given.includes(goal)) given.unshift(goal);
    if (standing === 'model') this.addModelCall(this.begin(span, 'model', content, given), content);
    else if (given.length > 0 || (standing !== 'wrapper' && content.output))
      this.begin(span, standing === 'agent' || !isEntry ? 'agent' : given.length > 0 ? 'entry' : 'code', content, given);
  }

  /** The rows of an input, with new ones for the parts that are no repeats. */
  private rowsOf(span: IndexIntoSpans, messages: Message[], isOutermost: boolean, isEntry: boolean): MessageRow[] {
    const { turnOf } = this.analysis.turns;
    const parts = messages.flatMap((message, at) => message.parts.flatMap((part) => (isEmpty(part) ? [] : { part, at })));
    const { logged } = this.analysis.run.content(span);
    const rows: (MessageRow | undefined)[] = logged ? [] : this.resent(span, parts);
    for (const row of rows) this.heldBy[row!.index] = span;
    // A log's user may well say the same twice.
    const isNew =
      (this.table.isChatLog || logged) && this.analysis.turns.kinds[span] !== 'model' && span !== this.analysis.task.goal?.span;

    for (let place = parts.length - 1, known = rows.length; place >= known && !isNew; place--) {
      const { part, at } = parts[place]!;
      const { role } = messages[at]!;
      const rank = (row: MessageRow) => {
        if (this.heldBy[row.index] === span) return 0;
        const isOwnTurn = turnOf[row.span] === turnOf[span];
        if (row.role === role || part.type === 'tool-call') return row.isOutput && !isOwnTurn ? SAME_ROLE : SAME_TURN;
        // An agent's own words do not come back to it as the user's, nor the user's as its own.
        const [isOwnWord, isAsked] = [row.author === 'model' && isOwnTurn && role === 'user', !row.isOutput && role !== 'user'];
        return isOwnWord || isAsked ? 0 : POSSIBLE;
      };
      const row = (rows[place] = this.repeats.find(part, rank, SAME_TURN));
      if (row) this.heldBy[row.index] = span;
    }
    const setting = { span, messages, isOutermost, isEntry, holdsUser: rows.some((row) => row?.author === 'user') };
    return parts.map(
      ({ part, at }, place) => rows[place] ?? this.add(part, messages[at]!, this.authors.of(setting, at, part), span, false),
    );
  }

  /** The rows of the agent's last prompt, if this one begins with all of them and goes on. */
  private resent(span: IndexIntoSpans, parts: { part: Part }[]): MessageRow[] {
    const earlier = this.lastCalls.get(this.analysis.turns.turnOf[span]?.agent)?.given ?? [];
    const isResent = earlier.length < parts.length && earlier.every((row, at) => isSamePart(row.part, parts[at]!.part));
    return isResent ? [...earlier] : [];
  }

  /** Some frameworks define the tools on the turn, or each on the spans that run it. */
  private readonly toolsOf = memoized(({ spans }: Turn): ToolDefinition[] => {
    const { facts, content } = this.analysis.run;
    const definers = new Map(spans.filter((span) => facts[span]!.definesTools).map((span) => [facts[span]!.tool, span]));
    return definers.has(undefined)
      ? (content(definers.get(undefined)!).tools ?? [])
      : [...definers.values()].flatMap((span) => content(span).tools ?? []);
  });

  private addModelCall(exchange: Exchange, { input, tools: own, settings, logged }: Content): void {
    const { span } = exchange;
    const { run, turns } = this.analysis;
    const agent = turns.turnOf[span]?.agent;
    const turn = turns.turnOf[span];
    const tools = own ?? (turn && this.toolsOf(turn));
    if (tools?.length) {
      const part: Part = { type: 'text', text: toolsText(tools) };
      exchange.offered =
        this.repeats.find(part, () => POSSIBLE, POSSIBLE) ?? this.add(part, { role: 'tools' }, 'program', span, false);
    }
    if (logged) {
      // A log leaves out instructions, tools and reminders, so it never shows that a text was not given.
      exchange.isPartial = true;
      if (logged.previousCall) exchange.continues = this.bySpan.get(run.find(logged.previousCall, run.spans[span]!.traceId));
      exchange.offered ??= exchange.continues?.offered;
      return;
    }
    // Where the provider keeps the history, a request holds only what is new.
    const previous = settings.previous_response_id;
    const isContinued = previous !== undefined || input?.messages?.find(({ role }) => role !== 'system')?.role === 'tool';
    if (isContinued) exchange.continues = this.lastCalls.get(previous ?? agent) ?? this.lastCalls.get(agent);
    const lacksHistory = isContinued && (exchange.continues?.isPartial ?? true);
    exchange.isPartial = !this.table.isChatLog && (exchange.isPartial || lacksHistory);
    this.lastCalls.set(agent, exchange);
    if (run.facts[span]!.responseId !== undefined) this.lastCalls.set(run.facts[span]!.responseId, exchange);
  }

  private addToolCall(span: IndexIntoSpans, content: Content): void {
    const { run, turns } = this.analysis;
    const name = toolNameOf(run, span);
    const text = messagesOf(content.input, 'user')
      .flatMap(({ parts }) => parts.map(textOfPart))
      .join('\n');
    const call: Part = { type: 'tool-call', id: content.toolCallId, name, arguments: text };
    const open = this.openRequests.get(turns.turnOf[span]?.agent) ?? [];
    const named = open.filter(({ part }) => part.type === 'tool-call' && nameKey(part.name) === nameKey(name));
    const isCall = ({ part }: MessageRow) => isSameCall(part, call);
    const request =
      (call.id ? open.findLast(({ part }) => part.type === 'tool-call' && part.id === call.id) : undefined) ??
      named.findLast(isCall) ??
      named.find((row) => row.span === named.at(-1)!.span);
    if (request) open.splice(open.indexOf(request), 1);
    const isAsAsked = request && (!text || isCall(request));
    const given = isAsAsked ? [request] : text ? [this.add(call, { role: 'assistant' }, 'program', span, false)] : [];
    this.begin(span, 'tool', content, given).request = request;
  }

  private addOutput(span: IndexIntoSpans): void {
    const [exchange, output] = [this.bySpan.get(span), this.outputs.get(span)];
    this.outputs.delete(span);
    if (exchange?.kind === 'tool') return this.addResult(exchange, output);
    if (exchange?.kind === 'model') this.addReply(exchange, output);
    else if (exchange) this.addUnsaid(exchange, output, exchange.kind === 'agent' ? 'model' : 'program');
  }

  private addResult(exchange: Exchange, output: Payload | undefined): void {
    const { span, given, request } = exchange;
    const { tool, error } = this.analysis.run.facts[span]!;
    const parts = messagesOf(output, 'tool').flatMap((message) => message.parts);
    // What a tool threw is what its caller is told.
    const result = parts.map(textOfPart).join('\n') || (error ? error.message : undefined);
    if (!result) return;
    const call = (request ?? given[0])?.part;
    const part: Part = {
      type: 'tool-result',
      id: call?.type === 'tool-call' ? call.id : undefined,
      name: tool,
      result,
      isError: error ? true : undefined,
    };
    exchange.wrote = [this.add(part, { role: 'tool' }, 'tool', span, true)];
  }

  private addReply(exchange: Exchange, output: Payload | undefined): void {
    const { run, turns } = this.analysis;
    const { span, wrote } = exchange;
    const turn = turns.turnOf[span];
    for (const message of joinedChunks(messagesOf(output, 'assistant'))) {
      for (const part of message.parts.filter((one) => !isEmpty(one))) {
        const isReport = this.table.isChatLog && part.type === 'text' && isExecutionReport(part.text);
        wrote.push(this.add(part, message, isReport || part.type === 'tool-result' ? 'tool' : 'model', span, true));
        if (part.type === 'tool-call') append(this.openRequests, turn?.agent, wrote.at(-1)!);
      }
    }
    this.openRequests.get(turn?.agent)?.splice(0, Math.max(0, this.openRequests.get(turn?.agent)!.length - OPEN_REQUESTS));
    // Where only the turn records its result, that is what its last call wrote.
    if (wrote.length === 0 && turn && !turn.isImplicit && timelineOf(this.analysis).modelCalls(turn).at(-1) === span)
      this.addUnsaid(exchange, messagesOnly(run.content(turn.span), true).output, 'model');
  }

  /** Adds the parts of an output that are no repeats. The output of a turn or a step may be a whole state or conversation. */
  private addUnsaid(exchange: Exchange, output: Payload | undefined, author: Author): void {
    const { span, wrote } = exchange;
    const messages = messagesOf(output, 'assistant');
    for (const message of messages) {
      const isOwn = message.role === 'assistant' && author === 'model';
      for (const part of message.parts) {
        // An agent whose only record is its result has written that, even if it was said before.
        const isRepeat = !(isOwn && messages.length === 1) && this.repeats.find(part, () => POSSIBLE, POSSIBLE);
        if (!isEmpty(part) && !isRepeat) wrote.push(this.add(part, message, isOwn ? 'model' : 'program', span, true));
      }
    }
  }
}
