import { objectIn } from '../../json/embedded';
import { payloadText, type RecordedConflict } from '../../trace/content';
import { ABOUT_BRIEF, APPROVAL, BESIDE_VERDICT, spaced } from '../../trace/lexicon';
import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Analysis, Merge } from '../analyse';
import { exchangeAt } from '../messages/table';
import { fieldsOf, statementsIn } from '../text/fields';
import { NgramIndex, PART, unescaped, WHOLE, wordCount } from '../text/ngram-index';
import { hasDigit, keywords, sharedPart } from '../text/vocabulary';
import { timelineOf } from '../turns/timeline';
import { answerIn, briefOf, promptOf, resultOf, type Prompt, type Quote } from '../turns/turn-text';
import type { Turn } from '../turns/turns';
import type { Work } from '../work';
import { fanInsAt, type FanIn } from './fan-ins';
import { possibleConflicts } from './possible-conflicts';

/** How much of a result the merging prompt holds. `elsewhere`: none, but another prompt holds it. */
export type Inclusion = 'whole' | 'part' | 'elsewhere' | 'none' | 'late' | 'unknown';

export interface MergedResult {
  turn: Turn;
  result: Quote | undefined;
  reach: Inclusion;
  isUsed: boolean;
}

/** A model call into which several workers' results should flow, with what its prompt shows of each. */
export interface InferredMerge extends Merge {
  results: MergedResult[];
}

const EXCLUSION_REASONS: Partial<Record<Inclusion, string>> = {
  none: 'Its result is not in the prompt.',
  late: 'It ended after the merging call had begun.',
};
/** A shorter result may be a verdict that code acted on, or be reworded without loss. */
const MIN_WORDS = 6;
/** How many of the calls and turns that follow a worker are searched for its result. This keeps the work linear. */
const OTHERS_TRIED = 2;
/** Fewer characters than this to a token would mean that much of the prompt is not recorded. */
const LEAST_CHARACTERS_PER_TOKEN = 2.5;
/** The share of a result's own keywords that a summary of it keeps. Less is enough where its figures are there too. */
const [KEPT_WITH_FIGURES, KEPT] = [0.4, 0.6];

class ResultFinder {
  private readonly indexes = new Map<IndexIntoSpans, NgramIndex | undefined>();
  private readonly siblingCalls: IndexIntoSpans[];
  /** The consumer's own, to which code may hand a result such as a query. */
  private readonly toolCalls: IndexIntoSpans[];

  constructor(
    private readonly analysis: Analysis,
    private readonly fanIn: FanIn,
  ) {
    const timeline = timelineOf(analysis);
    const siblings = new Set([
      ...fanIn.workers,
      ...timeline.handoffsFrom(fanIn.consumer).flatMap(({ receiver }) => receiver ?? []),
    ]);
    this.siblingCalls = [...siblings].map((turn) => timeline.modelCalls(turn)[0] ?? turn.span).sort(timeline.byStart);
    this.toolCalls = fanIn.consumer.spans.filter((span) => analysis.turns.kinds[span] === 'tool').sort(timeline.byStart);
  }

  promptIndex(span: IndexIntoSpans): NgramIndex | undefined {
    if (!this.indexes.has(span)) {
      const prompt = promptOf(this.analysis, span);
      // Each of these may hold a whole history, and they are asked for in order, so few are kept.
      if (this.indexes.size > 4 * OTHERS_TRIED) this.indexes.clear();
      this.indexes.set(span, prompt && new NgramIndex(prompt.text));
    }
    return this.indexes.get(span);
  }

  /** A turn, or the tool around it, may hand back something other than its model's last words. */
  returnedBy(turn: Turn): string[][] {
    const handoffs = timelineOf(this.analysis).handoffsTo(turn);
    const spans = [turn.span, ...handoffs.flatMap(({ calls }) => calls.slice(0, 1))];
    const texts = spans.map((span) => answerIn(this.analysis.run.content(span).output));
    return texts.filter((text) => wordCount(text) >= MIN_WORDS).map(statementsIn);
  }

  /** Whether another prompt, or the merged answer itself, shows that the result got through. */
  isUsedElsewhere(turn: Turn, statements: string[], common: NgramIndex): boolean {
    const { analysis, fanIn } = this;
    const timeline = timelineOf(analysis);
    const calls = timeline.modelCalls(fanIn.consumer);
    const others = [calls, this.siblingCalls, this.toolCalls].flatMap((spans) => [
      ...timeline.next(spans, turn, OTHERS_TRIED),
      ...timeline.next(spans.slice(-1), turn, 1),
    ]);
    const answer = new NgramIndex(payloadText(analysis.run.content(fanIn.call).output));
    return (
      answer.share(statements, common) >= 0.5 ||
      others.some((span) => span !== fanIn.call && (this.promptIndex(span)?.share(statements, common) ?? 0) >= PART)
    );
  }
}

/** Where no result is in a prompt, the prompt itself may be what is missing. It is all there if it states the task and fits its token count. */
function isAllRecorded({ run, task }: Analysis, { span, text }: Prompt, words: NgramIndex): boolean {
  if (!task.goal || !(words.share([task.goal.text]) >= WHOLE)) return false;
  const tokens = run.facts[span]!.tokens?.input ?? 0;
  return (
    tokens > 0 && text.length / tokens >= LEAST_CHARACTERS_PER_TOKEN && text.length / tokens < 2 * LEAST_CHARACTERS_PER_TOKEN
  );
}

/** A test of whether a prompt may hold a result in other words, going by the keywords that `others` lack. */
function summaryTest(prompt: string, others: string[]): (statements: string[]) => boolean {
  const [held, common] = [keywords(unescaped(prompt)), keywords(unescaped(others.join(' ')))];
  return (statements) => {
    const own = [...keywords(statements.join(' '))].filter((word) => !common.has(word));
    const figures = sharedPart(new Set(own.filter(hasDigit)), held);
    return !(figures < 0.5) && sharedPart(new Set(own), held) >= (figures ? KEPT_WITH_FIGURES : KEPT);
  };
}

/** The form of a result that is a verdict with its reasons. Code acts on one of those, and need pass on nothing. */
function verdictForm(text: string): string | undefined {
  const fields = fieldsOf(objectIn(text) ?? {});
  if (fields.length === 0) return APPROVAL.test(text) ? 'approval' : undefined;
  const said = fields.filter(({ key }) => !ABOUT_BRIEF.test(spaced(key)) && !BESIDE_VERDICT.test(key));
  return wordCount(said.map((field) => field.text).join(' ')) < MIN_WORDS
    ? String(fields.map(({ path }) => path).sort())
    : undefined;
}

function* weigh(analysis: Analysis, fanIn: FanIn): Work<MergedResult[]> {
  const timeline = timelineOf(analysis);
  const firstStart = fanIn.workers.reduce((first, { span }) => Math.min(first, analysis.run.spans[span]!.start), Infinity);
  const prompt = promptOf(analysis, fanIn.call, firstStart);
  const results: MergedResult[] = fanIn.workers.map((turn) => ({ turn, result: undefined, reach: 'unknown', isUsed: false }));
  if (!prompt) return results;
  const [merged, finder] = [new NgramIndex(), new ResultFinder(analysis, fanIn)];
  const held = new Set(prompt.rows.map(({ span, isOutput }) => (isOutput ? span : NO_SPAN)));
  const isHeld = (result: Quote | undefined) => held.has(exchangeAt(analysis, result?.span)?.span ?? NaN);
  for (const entry of results) {
    yield;
    entry.result = resultOf(analysis, entry.turn);
  }
  // Most merges get their results as messages, and then no words need be compared.
  if (!results.every(({ result }) => isHeld(result))) yield* merged.read(prompt.text);
  // Words that a result shares with the task, or with a result that did arrive, do not show that it arrived itself.
  const common = new NgramIndex(analysis.task.goal?.text ?? '');
  const found: { entry: MergedResult; statements: string[]; share: number }[] = [];
  for (const entry of results) {
    yield;
    if (!timeline.follows(fanIn.call, entry.turn) && !entry.result) entry.reach = 'late';
    if (!entry.result) continue;
    const isWhole = (statements: string[]) => merged.share(statements) >= WHOLE;
    const own = isHeld(entry.result) ? [] : statementsIn(entry.result.text);
    const statements = isHeld(entry.result) || isWhole(own) ? own : finder.returnedBy(entry.turn).find(isWhole);
    if (statements) found.push({ entry, statements, share: merged.share(statements) || 1 });
  }
  // Results written to one template are nearly all in the prompt if one is, so what sets each apart must be there too.
  for (const { entry, statements } of found.sort((a, b) => b.share - a.share)) {
    yield;
    const isLookalike = merged.share(statements, common) < 0.5 && common.share(statements) >= 0.5;
    if (isLookalike) continue;
    entry.reach = 'whole';
    common.add(entry.result!.text);
  }
  const rest = results.filter(({ reach, result }) => reach === 'unknown' && result);
  for (const entry of rest) {
    yield;
    const statements = statementsIn(entry.result!.text);
    if (!timeline.follows(fanIn.call, entry.turn)) entry.reach = 'late';
    else if (merged.share(statements) >= PART) {
      common.add(briefOf(analysis, entry.turn) ?? '');
      if (merged.share(statements, common) >= PART) entry.reach = 'part';
    }
  }
  const canTell =
    !prompt.isPartial && (results.some(({ reach }) => reach === 'whole') || isAllRecorded(analysis, prompt, merged));
  const arrived = results.flatMap(({ reach, result }) => (reach === 'whole' ? result!.text : []));
  const formsPassedOn = new Set(arrived.map(verdictForm));
  let maySummarise: ReturnType<typeof summaryTest> | undefined;
  for (const entry of canTell ? rest.filter(({ reach }) => reach === 'unknown') : []) {
    yield;
    const statements = statementsIn(entry.result!.text);
    if (wordCount(unescaped(statements.join(' '))) < MIN_WORDS || Number.isNaN(merged.share(statements, common))) continue;
    maySummarise ??= summaryTest(prompt.text, [analysis.task.goal?.text ?? '', ...arrived]);
    const form = verdictForm(entry.result!.text);
    // A worker that thinks aloud ends with its answer, which may be all that is passed on.
    const ending = statements
      .at(-1)!
      .trim()
      .split('\n')
      .slice(1)
      .slice(-1)
      .filter((line) => wordCount(line) > 1);
    if (finder.isUsedElsewhere(entry.turn, statements, common)) entry.reach = 'elsewhere';
    else if ((!form || formsPassedOn.has(form)) && !maySummarise(statements) && !maySummarise(ending)) entry.reach = 'none';
  }
  for (const entry of results) entry.isUsed = ['whole', 'part', 'elsewhere'].includes(entry.reach);
  return results;
}

function mergeOf({ run }: Analysis, span: IndexIntoSpans, results: MergedResult[], conflicts: RecordedConflict[]): InferredMerge {
  const idOf = ({ turn }: MergedResult) => run.spans[turn.span]!.spanId;
  return {
    span,
    evidence: 'inferred',
    results,
    selected: results.filter(({ isUsed }) => isUsed).map(idOf),
    excluded: results.flatMap((entry) => {
      const reason = EXCLUSION_REASONS[entry.reach];
      return reason ? { spanId: idOf(entry), reason } : [];
    }),
    conflicts,
  };
}

/** The merges that no span records, worked out from what the workers wrote and what a later prompt holds. */
export function* inferMerges(analysis: Analysis): Work<InferredMerge[]> {
  const { run, turns, recordedMerges } = analysis;
  const named = recordedMerges.flatMap(({ selected, excluded }) => [...selected, ...excluded.map(({ spanId }) => spanId)]);
  const onRecord = new Set(named.map((spanId) => turns.turnOf[run.find(spanId)]));
  const merges = new Map<IndexIntoSpans, InferredMerge>();
  for (const turn of timelineOf(analysis).turns) {
    yield;
    for (const fanIn of fanInsAt(analysis, turn)) {
      if (merges.has(fanIn.call) || fanIn.workers.some((worker) => onRecord.has(worker))) continue;
      const results = yield* weigh(analysis, fanIn);
      merges.set(fanIn.call, mergeOf(analysis, fanIn.call, results, yield* possibleConflicts(analysis, results)));
    }
  }
  return [...merges.values()];
}
