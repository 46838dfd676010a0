import { payloadText } from '../../trace/content';
import { isWithin, NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { tableOf } from '../messages/table';
import { keywords } from '../text/vocabulary';
import { timelineOf } from '../turns/timeline';
import type { Place } from '../values/finder';
import { wordsIn } from '../values/phrases';
import type { Holder, Holders } from './holders';
import { ancestorsOf, computedBefore, storedFor } from './stored';

/** Where code may have taken a text from. With `isCertain`, the words around it or the state show that. */
export interface Pasted {
  holder: Holder;
  isCertain: boolean;
}

/** These bound the work for one step of a path. */
const [CANDIDATES, PLACES] = [48, 8];
const CONTEXT_CHARACTERS = 120;
/** This many words around two places, or a text's own end, show that one is a copy of the other. */
const COPIED = 4;

/** How many words agree on one side. Where the source ends, a copy can show no more. */
function agreement(copy: string[], source: string[], isAtEnd: boolean): number {
  const differing = source.findIndex((word, at) => word !== copy[at]);
  return differing >= 0 ? differing : source.length + (isAtEnd ? COPIED / 2 : 0);
}

function sidesOf(text: string, { from, to }: Place) {
  const before = wordsIn(text.slice(Math.max(0, from - CONTEXT_CHARACTERS), from).toLowerCase()).reverse();
  const after = wordsIn(text.slice(to, to + CONTEXT_CHARACTERS).toLowerCase());
  return { before, after, isAtStart: from <= CONTEXT_CHARACTERS, isAtEnd: to + CONTEXT_CHARACTERS >= text.length };
}
type Sides = ReturnType<typeof sidesOf>;

/** The words around the first places at which the traced text stands in `text`. */
const surroundingsIn = (holders: Holders, text: string): Sides[] =>
  holders
    .find(text)
    .slice(0, PLACES)
    .map((place) => sidesOf(text, place));

/** How many words around the text are the same in both. */
function sharedContext(copy: Sides[], source: Sides[]): number {
  const scores = source.flatMap(({ before, after, isAtStart, isAtEnd }) =>
    copy.map((sides) => agreement(sides.before, before, isAtStart) + agreement(sides.after, after, isAtEnd)),
  );
  return Math.max(0, ...scores);
}

/** Whether the work at `earlier` was over before the work that `later` is part of began, so that it is no parallel branch. */
function isUpstream(analysis: Analysis, earlier: IndexIntoSpans, later: IndexIntoSpans): boolean {
  const { run } = analysis;
  if (isWithin(run, earlier, later) || isWithin(run, later, earlier)) return true;
  const branchOf = (span: IndexIntoSpans, other: IndexIntoSpans) => {
    while (run.parent[span] !== NO_SPAN && !isWithin(run, run.parent[span]!, other)) span = run.parent[span]!;
    return span;
  };
  const [first, second] = [branchOf(earlier, later), branchOf(later, earlier)];
  const timeline = timelineOf(analysis);
  // A caller is still open while an agent that is recorded beside it works.
  return (
    timeline.follows(second, first) ||
    (timeline.follows(second, earlier) && timeline.end(first) >= timeline.end(second) && isCaller(analysis, earlier, later))
  );
}

function isCaller(analysis: Analysis, earlier: IndexIntoSpans, later: IndexIntoSpans): boolean {
  const { turnOf } = analysis.turns;
  const turn = turnOf[later];
  return (
    turn !== undefined &&
    timelineOf(analysis)
      .handoffsTo(turn)
      .some(({ sender }) => sender === turnOf[earlier])
  );
}

/** Whether a step around the span was given the text, in its state or as a hand-off's payload. */
const isInState = (analysis: Analysis, holders: Holders, span: IndexIntoSpans): boolean =>
  ancestorsOf(analysis, span).some((up) => {
    const { input, handoffPayload = '' } = analysis.run.content(up);
    return holders.isTakenFrom(payloadText(input)) || holders.isTakenFrom(handoffPayload);
  });

/** The latest rows before `limit` that hold the text, and the first. */
function candidatesIn(holders: Holders, analysis: Analysis, limit: number): Holder[] {
  const { rows } = tableOf(analysis);
  const holderOf = holders.in(analysis);
  const found: Holder[] = [];
  let at = Math.min(limit, rows.length) - 1;
  for (; at >= 0 && found.length < CANDIDATES; at--) if (holderOf(rows[at]!)) found.push(holderOf(rows[at]!)!);
  const first = rows.find((row) => row.index > at || holderOf(row));
  return first && first.index <= at ? [...found, holderOf(first)!] : found;
}

const isOriginal = ({ row }: Holder) => row.isOutput || row.author === 'user';

/** Whether a word next to the text is the same in both, or begins alike, as a field's name and its label do. */
function sharesLabel(copy: Sides[], source: Sides[]): boolean {
  const labels = (places: Sides[]) =>
    places.flatMap(({ before, after }) =>
      [...keywords([...before.slice(0, 3), ...after.slice(0, 2)].join(' '))].map((word) => word.slice(0, 4)),
    );
  const known = new Set(labels(copy));
  return labels(source).some((label) => known.has(label));
}

/**
 * Where code took a text from that it put into `copy`, at `span`: the row whose words around it are the same, else the step
 * that wrote it to the state, else the latest row that could have reached the step.
 * Only rows before `limit` are tried, and then the conversation's earlier runs.
 */
export function pastedFrom(
  holders: Holders,
  analysis: Analysis,
  { span, copy, limit, isInstruction }: { span: IndexIntoSpans; copy: string; limit: number; isInstruction: boolean },
): Pasted | undefined {
  const here = candidatesIn(holders, analysis, limit);
  const earlier = (analysis.earlierRuns?.() ?? []).flatMap((run) => candidatesIn(holders, run, Infinity));
  const ownWords = wordsIn(holders.text).length - 1;
  const inCopy = surroundingsIn(holders, copy);
  const scored = [...here, ...earlier].map((holder) => ({
    holder,
    context: sharedContext(inCopy, surroundingsIn(holders, holder.row.text)),
    isReachable: holder.analysis !== analysis || isUpstream(analysis, holder.row.span, span),
  }));
  type Scored = (typeof scored)[number];
  // What someone wrote counts before another copy of it, and of equals the latest.
  const worth = ({ holder, context, isReachable }: Scored) =>
    Number(isOriginal(holder)) * 1000 + Number(isReachable) * 500 + (context > COPIED / 2 ? context : 0);
  const best = (among: Scored[]) => among.reduce<Scored | undefined>((a, b) => (a && worth(a) >= worth(b) ? a : b), undefined);

  const isTelling = holders.isDistinctive;
  const copied = best(
    scored.filter(({ context, isReachable }) => context + Math.min(ownWords, COPIED) >= (isReachable ? COPIED : COPIED + 1)),
  );
  if (copied && isOriginal(copied.holder)) return { holder: copied.holder, isCertain: true };
  // Long instructions hold values by chance, so only a step's own state can show that one was put there.
  const stored = isTelling || !isInstruction ? storedFor(holders, analysis, span) : undefined;
  if (stored) return { holder: stored, isCertain: true };
  const reachable = best(
    scored.filter(
      ({ holder, isReachable }) =>
        isReachable && holder.place.isExact && (holder.row.isOutput || holder.row.author !== 'program'),
    ),
  );
  const isLikely =
    reachable &&
    (isInstruction
      ? isTelling && isInState(analysis, holders, span)
      : isTelling ||
        isInState(analysis, holders, span) ||
        sharesLabel(inCopy, surroundingsIn(holders, reachable.holder.row.text)));
  if (isLikely) return { holder: reachable.holder, isCertain: false };
  if (copied) return { holder: copied.holder, isCertain: true };
  const computed = isTelling && !isInstruction ? computedBefore(holders, analysis, span) : undefined;
  return computed && { holder: computed, isCertain: false };
}
