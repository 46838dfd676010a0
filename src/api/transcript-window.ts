// The transcript as the page asks for it: a light index of all entries, and the texts of those in view.
import { perAnalysis, type Analysis } from '../analysis/analyse';
import type { Entry, EntryKind } from '../analysis/transcript/entries';
import { transcriptOf } from '../analysis/transcript/transcript';
import { textMatcher } from '../json/text-search';
import { findByKey, spanKey } from '../trace/run';
import { isWithin, NO_SPAN } from '../trace/tree';
import { transcriptEntry, type FoldedText, type ShownValue, type TranscriptEntry } from './transcript-entry';
import { handoffsAt } from './span';

/** Of a longer text the page gets only this much, until it asks for the rest. */
const FIRST_CHARACTERS = 20_000;

export interface TranscriptIndex {
  /** They name an entry across the snapshots of a growing run. */
  keys: string[];
  kinds: EntryKind[];
  /** Who speaks, or -1. */
  agents: Int32Array;
  /** Of a hand-off: its first sender. Otherwise -1. */
  senders: Int32Array;
  depths: Int32Array;
  /** The characters that are shown unfolded, for a guess at the entry's height. */
  lengths: Int32Array;
  isGrowing: boolean;
}

export interface ShownEntry extends TranscriptEntry {
  /** Some text goes on beyond what is here. */
  hasMore: boolean;
  duration?: number;
  tokens?: number;
  /** Its position among the run's hand-offs. */
  handoffIndex?: number;
}

const keyed = perAnalysis(async (analysis) => {
  const transcript = await transcriptOf(analysis);
  const byKey = new Map<string, Entry>();
  for (const entry of transcript.entries) {
    let key = `${spanKey(analysis.run, entry.span)} ${entry.kind}`;
    while (byKey.has(key)) key += '+';
    byKey.set(key, entry);
  }
  return { transcript, byKey, keys: [...byKey.keys()] };
});

export async function transcriptIndex(analysis: Analysis): Promise<TranscriptIndex> {
  const { transcript, keys } = await keyed(analysis);
  const { entries } = transcript;
  const agentOf = ({ kind, span, handoffs }: Entry) =>
    kind === 'user' || kind === 'history' || kind === 'branch'
      ? -1
      : (handoffs?.[0]!.to ?? analysis.turns.turnOf[span]?.agent ?? -1);
  return {
    keys,
    kinds: entries.map(({ kind }) => kind),
    agents: Int32Array.from(entries, agentOf),
    senders: Int32Array.from(entries, ({ handoffs }) => handoffs?.[0]!.from ?? -1),
    depths: Int32Array.from(entries, ({ depth }) => depth),
    lengths: Int32Array.from(entries, ({ items }) =>
      items.reduce((sum, { use, row }) => sum + (use === 'said' ? row.text.length : 40), 0),
    ),
    isGrowing: analysis.run.isGrowing,
  };
}

/** `null` for an entry that a growing run no longer has. */
export async function shownEntry(analysis: Analysis, key: string, isWhole: boolean): Promise<ShownEntry | null> {
  const { transcript, byKey } = await keyed(analysis);
  const entry = byKey.get(key);
  if (!entry) return null;
  let hasMore = false;
  function start<Text extends FoldedText>(whole: Text): Text {
    if (isWhole || whole.text.length <= FIRST_CHARACTERS) return whole;
    hasMore = true;
    const end = whole.text.codePointAt(FIRST_CHARACTERS - 1)! > 0xffff ? FIRST_CHARACTERS + 1 : FIRST_CHARACTERS;
    const copies = whole.copies.flatMap((copy) => (copy.from < end ? { ...copy, to: Math.min(copy.to, end) } : []));
    return { ...whole, text: whole.text.slice(0, end), copies, omitted: whole.text.length - end };
  }
  const startOfValue = (value: ShownValue) => (value.messages === undefined ? start(value) : value);
  const detail = transcriptEntry(analysis, transcript, entry);
  const items = detail.items.map(start);
  const state = detail.state?.map((write) => ({
    ...write,
    old: write.old && startOfValue(write.old),
    new: startOfValue(write.new),
  }));

  const { kind, span, handoffs } = entry;
  const isCall = kind === 'tool' || (kind === 'agent' && analysis.turns.kinds[span] === 'model');
  const { start: from, end: to } = analysis.run.spans[span]!;
  return {
    ...detail,
    items,
    state,
    hasMore,
    duration: isCall && to >= from ? to - from : undefined,
    tokens: (isCall && kind === 'agent' && analysis.usage.subtreeTokens[span]) || undefined,
    handoffIndex: handoffs && handoffsAt(analysis, span).find((at) => analysis.handoffs[at] === handoffs[0]),
  };
}

/**
 * The key of the entry to show for a span. A span's prompt holds much that is shown above it, so with a search it is the
 * nearest entry that has a match.
 */
export async function transcriptPlace(analysis: Analysis, key: string, query = ''): Promise<string | null> {
  const { run } = analysis;
  const { transcript, keys } = await keyed(analysis);
  const { entries } = transcript;
  const span = findByKey(run, key);
  if (span === NO_SPAN) return null;
  const isOwn = (entry: Entry) => entry.kind !== 'branch' && entry.span === span;
  const isInside = (entry: Entry) => entry.kind !== 'branch' && isWithin(run, span, entry.span);
  const isSpoken = (entry: Entry) => isOwn(entry) && entry.kind !== 'user' && entry.kind !== 'history';
  const [own = -1] = (analysis.turns.kinds[span] === 'model' ? [isSpoken, isInside] : [isInside])
    .map((test) => entries.findIndex(test))
    .filter((at) => at >= 0);
  // A span that has no entry, such as plumbing or a call that only asked for a tool, is shown by what follows it in the tree.
  const following = entries.reduce(
    (best, entry, at) =>
      entry.span > span && entry.kind !== 'branch' && entry.span < (entries[best]?.span ?? Infinity) ? at : best,
    -1,
  );
  const place = own >= 0 ? own : following >= 0 ? following : entries.length - 1;
  if (!query) return keys[place] ?? null;

  const matches = textMatcher(query);
  const hasMatch = (entry: Entry) =>
    entry.items.some(({ row, use, isReference }) => use !== 'repeat' && !isReference && matches(row.text));
  const inState = (entry: Entry) =>
    entry.kind === 'state' &&
    transcriptEntry(analysis, transcript, entry).state!.some(({ key: name, old, new: written }) =>
      [old, written].some((value) => matches(name) || (value && value.messages === undefined && matches(value.text))),
    );
  for (const find of [
    () => entries.findIndex((entry) => isInside(entry) && (hasMatch(entry) || (isOwn(entry) && inState(entry)))),
    () => entries.findLastIndex((entry, at) => at <= place && hasMatch(entry)),
    () => entries.findIndex((entry, at) => at > place && hasMatch(entry)),
  ]) {
    const found = find();
    if (found >= 0) return keys[found]!;
  }
  return keys[place] ?? null;
}
