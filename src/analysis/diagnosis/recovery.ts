import { payloadText } from '../../trace/content';
import { append } from '../../json/collections';
import { isOutage, namesReport, NOT_FOUND, subjectOf } from '../../trace/lexicon';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { statementsIn } from '../text/fields';
import { isSameText } from '../text/ngram-index';
import { keywords, sharedPart } from '../text/vocabulary';
import { NO_AGENT } from '../turns/agents';
import { timelineOf, type Timeline } from '../turns/timeline';
import { briefOf, resultOf } from '../turns/turn-text';
import type { Turn } from '../turns/turns';
import type { Work } from '../work';
import { asksYesOrNo, commandsIn, effectOfCommands } from './commands';
import type { ToolCall } from './tool-calls';

/** How many of the calls that follow a failure are read in search of its retry. This keeps the work linear. */
const CALLS_TRIED = 6;
const SIMILAR = 0.5;
const MAX_NESTING = 8;
const RECEIPT_WORDS = 2;
/** A web address, or a query in the agent's own words. */
const ROUTE = /^https?:\/\/|^\S+ \S+ \S/;
const FILE_ARGUMENT = /"(?:file_?)?(?:path|filename)"\s*:/i;

/** Tells whether the run got over a failure. */
export class Recovery {
  private readonly timeline: Timeline;
  /** Transfers that their target took up, whatever their status says. */
  private readonly received: Set<IndexIntoSpans>;
  private readonly calls: Map<IndexIntoSpans, ToolCall>;
  /** Spans that ended well, in order of start, under each heading by which a retry is looked for. */
  private readonly successes = new Map<string, IndexIntoSpans[]>();

  constructor(
    private readonly analysis: Analysis,
    toolCalls: readonly ToolCall[],
    private readonly failed: Uint8Array,
  ) {
    this.timeline = timelineOf(analysis);
    this.calls = new Map(toolCalls.map((call) => [call.span, call]));
    this.received = new Set(
      analysis.handoffs.flatMap(({ kind, receiver, calls }) => (kind === 'transfer' && receiver ? calls : [])),
    );
  }

  /** Lists what ended well. It must finish before the first question. */
  *prepare(toolCalls: readonly ToolCall[]): Work<void> {
    const { failed } = this;
    const { run, turns } = this.analysis;
    const wanted = new Set<string>();
    failed.forEach((isFailed, span) => isFailed && wanted.add(run.spans[span]!.name));
    const failedKeys = new Set(toolCalls.filter(({ span }) => failed[span]).map(({ key }) => key));
    yield;
    for (const { span, tool, key, isTransfer } of toolCalls) {
      if (failed[span] || isTransfer) continue;
      yield;
      for (const heading of ['tools', `tools ${this.agentOf(span)}`, `tool ${this.agentOf(span)} ${tool}`])
        append(this.successes, heading, span);
      if (failedKeys.has(key)) append(this.successes, `call ${key}`, span);
    }
    const others = [...failed.keys()].filter(
      (span) => !failed[span] && !this.calls.has(span) && (turns.kinds[span] === 'model' || wanted.has(run.spans[span]!.name)),
    );
    for (const span of others.sort(this.timeline.byStart)) {
      yield;
      append(this.successes, this.stepHeading(span), span);
    }
    for (const { span, agent } of this.timeline.turns)
      if (!failed[span]) for (const heading of ['turns', `turn ${agent}`]) append(this.successes, heading, span);
  }

  isRecovered(span: IndexIntoSpans, error: string): boolean {
    if (this.received.has(span)) return true;
    const call = this.calls.get(span);
    if (call ? this.isCallRecovered(call, error) : this.after(this.stepHeading(span), span).length > 0) return true;
    // The error may have taken its turn down, or the call around that, and those may have been tried again.
    let turn = this.analysis.turns.turnOf[span];
    for (let level = 0; turn && this.failed[turn.span] && level < MAX_NESTING; turn = turn.above, level++)
      if (this.isTurnRedone(turn)) return true;
    return false;
  }

  private isCallRecovered({ span, tool, effect, key }: ToolCall, error: string): boolean {
    if (key && this.after(`call ${key}`, span).length > 0) return true;
    const agent = this.agentOf(span);
    const asked = this.argumentWords(span);
    const asksTheSame = (other: IndexIntoSpans) => sharedPart(asked, this.argumentWords(other)) > SIMILAR;
    // A refused call is put right by changing its arguments. After an outage, other arguments are another errand,
    // unless they only say where to look.
    const wasDown = isOutage(error) && asked.size > 0;
    const isSearch = effect === 'reads' && statementsIn(this.argumentsOf(span)).some((text) => ROUTE.test(text));
    const [commands, retries] = [this.commandsOf(span), this.after(`tool ${agent} ${tool}`, span)];
    if (
      commands.length > 0
        ? this.isCommandRecovered(commands, error, retries)
        : retries.some((other) => !wasDown || isSearch || asksTheSame(other))
    )
      return true;

    const later = this.after(`tools ${agent}`, span);
    // Tools that write files are one tool in several forms, so the same holds between them.
    const writesFile = (other: IndexIntoSpans) =>
      this.calls.get(other)!.effect === 'writes' && FILE_ARGUMENT.test(this.argumentsOf(other));
    if (!wasDown && writesFile(span) && later.some(writesFile)) return true;
    if (
      NOT_FOUND.test(error) &&
      !wasDown &&
      later.some((other) => effect !== 'writes' || this.calls.get(other)!.effect !== 'reads')
    )
      return true;
    const subject = keywords(subjectOf(tool));
    const isNamedAlike = (other: IndexIntoSpans) =>
      sharedPart(subject, keywords(subjectOf(this.calls.get(other)!.tool))) > SIMILAR;
    const couldStandIn = (other: IndexIntoSpans) => {
      const call = this.calls.get(other)!;
      if (call.tool === tool || (effect === 'writes' && namesReport(call.tool))) return false;
      const ran = this.commandsOf(other);
      if (ran.length > 0) return effect !== 'writes' || effectOfCommands(ran) !== 'reads';
      if (effect && call.effect) return effect === call.effect;
      return effect === 'writes' || call.effect === 'writes' ? isNamedAlike(other) : !this.wentUnused(call, asked);
    };
    return (
      later.some((other) => (asksTheSame(other) || isNamedAlike(other)) && couldStandIn(other)) ||
      // Another agent has errands of its own, so its call is a fallback only with both signs.
      this.after('tools', span).some((other) => asksTheSame(other) && isNamedAlike(other) && couldStandIn(other)) ||
      (!wasDown && this.isTakenUpByUser(span))
    );
  }

  /** Any later command may be another way to the same end, except that looking does not do what a write failed to. */
  private isCommandRecovered(commands: string[], error: string, later: IndexIntoSpans[]): boolean {
    if (this.analysis.run.errorTexts.exitCodeIn(error) === 1 && asksYesOrNo(commands)) return true;
    if (effectOfCommands(commands) !== 'writes' || later.length === CALLS_TRIED) return later.length > 0;
    return later.some((other) => effectOfCommands(this.commandsOf(other)) !== 'reads');
  }

  /** A fallback supplies what the failed call would have. This one brought data, of which its turn's result shows nothing. */
  private wentUnused({ span, effect }: ToolCall, asked: ReadonlySet<string>): boolean {
    const { run, turns } = this.analysis;
    const turn = turns.turnOf[span];
    const result = turn && resultOf(this.analysis, turn);
    if (!result || this.timeline.end(result.span) < this.timeline.end(span)) return false;
    const returned = keywords(statementsIn(payloadText(run.content(span).output)).join(' '));
    const brought = new Set([...returned].filter((word) => !asked.has(word)));
    // A word or two may be the receipt for an action, which nobody repeats.
    return (effect === 'reads' || returned.size > RECEIPT_WORDS) && sharedPart(brought, keywords(result.text)) === 0;
  }

  /** A tool said no, and the person went on with the conversation: the refusal was an answer. */
  private isTakenUpByUser(span: IndexIntoSpans): boolean {
    const { run, turns } = this.analysis;
    if (run.spans[span]!.status === 'error' || turns.kinds[span] !== 'tool') return false;
    return this.after(`model ${this.agentOf(span)}`, span)
      .slice(1)
      .some((call) => {
        const [before, last] = run.content(call).input?.messages?.slice(-2) ?? [];
        const message = last ?? before;
        return message?.role === 'user' && before?.role !== 'tool' && message.parts.every(({ type }) => type === 'text');
      });
  }

  private isTurnRedone(turn: Turn): boolean {
    const { turnOf } = this.analysis.turns;
    if (this.after(`turn ${turn.agent}`, turn).length > 0) return true;
    const brief = briefOf(this.analysis, turn);
    const isStandIn = (other: Turn) => other.above === turn.above && isSameText(brief!, briefOf(this.analysis, other) ?? '');
    return brief !== undefined && this.after('turns', turn).some((span) => isStandIn(turnOf[span]!));
  }

  private after(heading: string, earlier: IndexIntoSpans | Turn): IndexIntoSpans[] {
    return this.timeline.next(this.successes.get(heading) ?? [], earlier, CALLS_TRIED);
  }

  private agentOf(span: IndexIntoSpans): number {
    return this.analysis.turns.turnOf[span]?.agent ?? NO_AGENT;
  }

  /** Any model can stand in for another; other steps are known by their names. */
  private stepHeading(span: IndexIntoSpans): string {
    const { run, turns } = this.analysis;
    return turns.kinds[span] === 'model' ? `model ${this.agentOf(span)}` : `step ${this.agentOf(span)} ${run.spans[span]!.name}`;
  }

  private argumentsOf(span: IndexIntoSpans): string {
    return this.analysis.turns.kinds[span] === 'tool' ? payloadText(this.analysis.run.content(span).input) : '';
  }

  private argumentWords(span: IndexIntoSpans): Set<string> {
    return keywords(statementsIn(this.argumentsOf(span)).join(' '));
  }

  private commandsOf(span: IndexIntoSpans): string[] {
    return commandsIn(this.argumentsOf(span));
  }
}
