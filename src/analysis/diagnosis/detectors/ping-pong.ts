import { append, firstPassing, memoized } from '../../../json/collections';
import { isAllEnglish, isEnglish, ROUND_COUNTER } from '../../../trace/lexicon';
import { listed, plural } from '../../../trace/wording';
import type { Analysis } from '../../analyse';
import type { Handoff } from '../../handoffs/handoffs';
import { statementsIn } from '../../text/fields';
import { NgramIndex, WHOLE, wordCount } from '../../text/ngram-index';
import { hasDigit, keywords, namesIn, sharedPart } from '../../text/vocabulary';
import { NO_AGENT } from '../../turns/agents';
import { timelineOf } from '../../turns/timeline';
import { turnOutput } from '../../turns/turn-content';
import { agentName, briefOf, partsOf, replyOf } from '../../turns/turn-text';
import type { Turn } from '../../turns/turns';
import type { Work } from '../../work';
import { fillsTemplate, isResent, longWords, namesAndNumbers } from '../news';
import { resultKey, type ToolCall } from '../tool-calls';
import type { Detector, DraftDetection, Observations } from './detector';

/** A cycle of one is a worker that its caller sends back again and again. */
const PERIODS = [1, 2, 3, 4];
const FRUITLESS_ROUNDS = 2;
/** A longer message is a piece of work, and a rewrite of it in the same words is still progress. */
const SHORT_WORDS = 60;
/** The share of a short message's keywords that must be old. An agent that gives the task away has said much already. */
const [REUSED_WITH_TRANSFER, REUSED_LONG, REUSED] = [0.5, 0.5, 0.75];
/** A verdict on a piece of work is no longer than this. */
const VERDICT_WORDS = 30;
const CALLS_READ = 3;

/** The two ways in which one turn comes after another: it was handed control by it, or it was the next under the same caller. */
function successions(analysis: Analysis): Map<Turn, Turn>[] {
  const timeline = timelineOf(analysis);
  const [handed, sibling] = [new Map<Turn, Turn>(), new Map<Turn, Turn>()];
  const lastUnder = new Map<Turn | undefined, Turn>();
  for (const turn of timeline.turns) {
    const sender = timeline.handoffsTo(turn).at(-1)?.sender;
    if (sender) handed.set(turn, sender);
    const last = lastUnder.get(turn.above);
    if (last && timeline.follows(turn.span, last)) sibling.set(turn, last);
    lastUnder.set(turn.above, turn);
  }
  return [handed, sibling];
}

/** Up to `length` turns that end with `last`, in order. */
function chainTo(last: Turn, previous: Map<Turn, Turn>, length: number): Turn[] {
  const chain = [];
  for (let turn: Turn | undefined = last; turn && chain.length < length; turn = previous.get(turn)) chain.push(turn);
  return chain.reverse();
}

const isCycle = (chain: Turn[], period: number) =>
  chain.every((turn, at) => at < period || turn.agent === chain[at - period]!.agent) &&
  new Set(chain.map(({ agent }) => agent)).size === period;

const isRecordedTransfer = ({ kind, evidence }: Handoff) => kind === 'transfer' && evidence === 'recorded';

class Progress {
  private readonly calls = new Map<Turn | undefined, ToolCall[]>();
  private readonly firstTurns = new Map<number, Turn>();
  private readonly goalWords: Set<string>;
  private readonly agentWords: Set<string>;

  constructor(
    private readonly analysis: Analysis,
    toolCalls: readonly ToolCall[],
  ) {
    for (const turn of timelineOf(analysis).turns.toReversed()) this.firstTurns.set(turn.agent, turn);
    this.agentWords = keywords(analysis.turns.agents.names.join(' '));
    this.goalWords = keywords(analysis.task.goal?.text ?? '');
    const delegations = new Set(analysis.handoffs.flatMap(({ calls }) => calls));
    for (const call of toolCalls)
      if (!call.isTransfer && !delegations.has(call.span)) append(this.calls, analysis.turns.turnOf[call.span], call);
  }

  /** What a turn said, in its messages and in the arguments of its calls. `undefined` when that is not recorded. */
  readonly words = memoized((turn: Turn): string | undefined => {
    const { run, turns } = this.analysis;
    const calls = timelineOf(this.analysis).modelCalls(turn).slice(-CALLS_READ);
    const replies = calls.flatMap((span) => replyOf(this.analysis, span));
    const parts = replies.length > 0 ? replies : partsOf(turnOutput(run, turns, turn)?.payload);
    const texts = parts.flatMap((part) => (part.type === 'text' ? part.text : part.type === 'tool-call' ? part.arguments : []));
    const isRedacted = [turn.span, ...calls.slice(-1)].some((span) => run.content(span).redacted?.includes('output'));
    const statements = texts.flatMap(statementsIn).filter((text) => turns.agents.find(text) === NO_AGENT);
    return texts.length > 0 && !isRedacted ? statements.join(' ').replace(ROUND_COUNTER, '') : undefined;
  });

  private readonly brief = memoized((turn: Turn) => briefOf(this.analysis, turn) ?? '');
  private readonly saidWords = memoized((turn: Turn) => keywords(this.words(turn) ?? ''));
  private readonly toldWords = memoized((turn: Turn) => keywords(`${agentName(this.analysis, turn.span)} ${this.brief(turn)}`));

  /** Whether a turn was asked something that no earlier one was asked or said. Workers answer a list of tasks in much the same words. */
  private hasNewTask(turn: Turn, earlier: Turn[]): boolean {
    if (timelineOf(this.analysis).handoffsTo(turn).some(isRecordedTransfer)) return false;
    const asked = keywords(statementsIn(this.brief(turn)).join(' ').replace(ROUND_COUNTER, ''));
    return [...asked].some(
      (word) => !earlier.some((other) => this.saidWords(other).has(word) || this.toldWords(other).has(word)),
    );
  }

  /** Whether the caller's model, having seen `last` come back, did nothing but send `turn` out. */
  isSentBack(turn: Turn, last: Turn): boolean {
    const timeline = timelineOf(this.analysis);
    const decision = turn.above && timeline.callBefore(turn.above, turn.span);
    if (decision === undefined || !timeline.follows(decision, last) || !briefOf(this.analysis, turn)) return false;
    const calls = this.calls.get(turn.above) ?? [];
    const work = calls[firstPassing(calls, ({ span }) => timeline.byStart(span, last.span) > 0)];
    return !work || timeline.byStart(work.span, turn.span) > 0;
  }

  isEchoed(turn: Turn, later: Turn): boolean {
    return sharedPart(this.saidWords(later), this.saidWords(turn)) !== 0;
  }

  private resends(turn: Turn, earlier: Turn[]): boolean {
    const last = earlier.findLast(({ agent }) => agent === turn.agent);
    return last !== undefined && isResent(this.words(turn) ?? '', this.words(last) ?? '');
  }

  /** Whether `turn` makes its old point about work that came back unchanged. Of two agents, the one that began is the author. */
  private repeatsVerdict(turn: Turn, earlier: Turn[]): boolean {
    const author = earlier.at(-1)!;
    const [began, joined] = [this.firstTurns.get(author.agent)!, this.firstTurns.get(turn.agent)!];
    return (
      timelineOf(this.analysis).byStart(began.span, joined.span) < 0 &&
      wordCount(this.words(turn)!) <= VERDICT_WORDS &&
      earlier.some((other) => other.agent === turn.agent && sharedPart(this.saidWords(turn), this.saidWords(other)) > 0) &&
      this.resends(author, earlier.slice(0, -1))
    );
  }

  /** Whether `turn` is known to have added nothing to the turns before it. */
  isFruitless(turn: Turn, earlier: Turn[]): boolean {
    const handoffs = timelineOf(this.analysis).handoffsFrom(turn);
    if (handoffs.some(({ kind, to }) => kind !== 'transfer' && !earlier.some(({ agent }) => agent === to))) return false;
    const done = new Map(earlier.flatMap((other) => this.calls.get(other) ?? []).map((call) => [call.key, call]));
    const isRepeat = (call: ToolCall) =>
      call.key && done.has(call.key) && resultKey(this.analysis, call) === resultKey(this.analysis, done.get(call.key)!);
    if (this.calls.get(turn)?.some((call) => !isRepeat(call))) return false;

    const text = this.words(turn);
    if (text === undefined) return false;
    const before = earlier.map((other) => this.words(other) ?? '');
    const used = this.saidWords(turn);
    const known = new Set(
      [...used].filter((word) => this.goalWords.has(word) || earlier.some((other) => this.saidWords(other).has(word))),
    );
    if ([...used].some((word) => hasDigit(word) && !known.has(word))) return false;
    if (isAllEnglish(text) && [...namesIn(text)].some((name) => !known.has(name) && !this.agentWords.has(name))) return false;
    const own = [...earlier, turn].flatMap(({ agent }, at) => (agent === turn.agent ? at : []));
    const [said, answered] = [own.map((at) => before[at] ?? text), own.map((at) => before[at - 1])];
    if (own.length > 2 && fillsTemplate(said, answered)) return false;
    const reusesWords =
      wordCount(text) > SHORT_WORDS
        ? sharedPart(used, known) === 1 && new NgramIndex(...before).share([text]) >= WHOLE
        : !(sharedPart(used, known) < (handoffs.some(isRecordedTransfer) ? REUSED_WITH_TRANSFER : REUSED));
    // The lexicon knows the small words of English only. In another language they would all count as news.
    const reusesLongWords = (long = longWords(text)) =>
      wordCount(text) <= SHORT_WORDS &&
      !isEnglish([...before, text].join(' ')) &&
      // Of two long words, one that recurs may be only the topic.
      sharedPart(long, known) >= (long.size > 2 ? REUSED_LONG : 1);
    const saysNothingNew =
      reusesWords ||
      (namesAndNumbers(text).every((word) => known.has(word) || this.agentWords.has(word)) &&
        (this.resends(turn, earlier) || this.repeatsVerdict(turn, earlier) || reusesLongWords()));
    return saysNothingNew && !this.hasNewTask(turn, earlier);
  }
}

interface Loop {
  period: number;
  turns: Set<Turn>;
}

function describe(analysis: Analysis, progress: Progress, { period, turns: inLoop }: Loop): DraftDetection {
  const timeline = timelineOf(analysis);
  const turns = [...inLoop].sort((a, b) => timeline.byStart(a.span, b.span));
  // The work that came just before a loop passes for a part of its first round, but is never said again.
  while (turns.length > period * (1 + FRUITLESS_ROUNDS) && !progress.isEchoed(turns[0]!, turns[period]!)) turns.shift();
  const caller = period === 1 ? [turns[0]!.above!] : [];
  const members = new Set([...caller, ...turns]);
  const names = listed([...caller, ...turns.slice(0, period)].map(({ agent }) => analysis.turns.agents.names[agent]!));
  const fruitless = turns.slice(period);
  return {
    type: 'ping-pong',
    title: 'Ping-pong',
    message: `${names} passed the same request ${period > 2 ? 'round' : 'back and forth'} for ${plural(turns.length, period === 1 ? 'round' : 'turn')}, with no progress after the first round.`,
    mast: '1.3',
    evidence: 'inferred',
    spans: [...fruitless, ...turns.slice(0, period)].map(({ span }) => span),
    handoffs: turns.flatMap((turn) => timeline.handoffsTo(turn).filter(({ sender }) => sender && members.has(sender))),
    quotes: turns.slice(0, 2 * period).map((turn) => ({ span: turn.span, text: progress.words(turn) ?? '' })),
    origin: { span: fruitless[0]!.span, reason: `The loop between ${names} stopped making progress here.` },
    affected: fruitless.flatMap(({ spans }) => spans),
  };
}

function* find({ analysis, toolCalls }: Observations): Work<DraftDetection[]> {
  const timeline = timelineOf(analysis);
  const progress = new Progress(analysis, toolCalls);
  /** By a loop's agents and each of its turns. Rounds that share no turn have real work between them, and are two loops. */
  const loops = new Map<string, Loop>();
  const lastTurns = new Map(timeline.turns.map((turn) => [turn.agent, turn]));
  for (const previous of successions(analysis)) {
    for (const last of previous.keys()) {
      yield;
      for (const period of PERIODS) {
        const length = period * (1 + FRUITLESS_ROUNDS);
        const chain = chainTo(last, previous, length);
        if (chain.length < length || !isCycle(chain, period)) continue;
        if (period === 1 && !chain.slice(1).every((turn, at) => progress.isSentBack(turn, chain[at]!))) continue;
        if (!chain.every((turn, at) => at < period || progress.isFruitless(turn, chain.slice(0, at)))) continue;
        const agents = String([...new Set(chain.map(({ agent }) => agent))].sort());
        const keys = chain.map(({ span }) => `${agents} ${span}`);
        const loop = keys.map((key) => loops.get(key)).find(Boolean) ?? { period, turns: new Set() };
        for (const key of keys) loops.set(key, loop);
        for (const turn of chain) loop.turns.add(turn);
      }
    }
  }
  // A worker that is asked again until it has news was being polled.
  const isStuck = ({ period, turns }: Loop) => period > 1 || [...turns].some((turn) => turn === lastTurns.get(turn.agent));
  return [...new Set(loops.values())].filter(isStuck).map((loop) => describe(analysis, progress, loop));
}

/** Two to four agents, or a caller and its worker, go round three times, and the second and third rounds bring no new tool work and no new words. */
export const pingPong: Detector = { waitsForEnd: false, find };
