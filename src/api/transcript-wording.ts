import { listed, plural } from '../trace/wording';
import type { Copy, FoldedText, TranscriptEntry } from './transcript-entry';

/** What stands in place of a copy. */
export const copyLabel = ({ of, extent, key }: Copy): string =>
  `← ${extent === 'part' ? `part of ${of}` : of}${key === undefined ? '' : ` · ${key}`}`;

/** A text as its own words and its copies, in order. */
export function piecesOf({ text, copies }: FoldedText): { from: number; text: string; copy?: Copy }[] {
  const piece = (from: number, to: number, copy?: Copy) => (from < to ? [{ from, text: text.slice(from, to), copy }] : []);
  const pieces = copies.flatMap((copy, at) => [...piece(copies[at - 1]?.to ?? 0, copy.from), ...piece(copy.from, copy.to, copy)]);
  return [...pieces, ...piece(copies.at(-1)?.to ?? 0, text.length)];
}

const VERBS = {
  delegate: ['delegates to', 'delegate to'],
  transfer: ['hands over to', 'hand over to'],
  message: ['sends a message to', 'send messages to'],
};

const handoffVerb = ({ from, kind }: NonNullable<TranscriptEntry['handoff']>): string => VERBS[kind][from.length > 1 ? 1 : 0]!;

export const handoffText = (handoff: NonNullable<TranscriptEntry['handoff']>): string =>
  `${listed(handoff.from)} ${handoffVerb(handoff)} ${handoff.to}`;

export const branchText = ({ number, of }: NonNullable<TranscriptEntry['branch']>): string =>
  `Branch ${number} of ${of}, in parallel`;

export const messagesText = (count: number): string => plural(count, 'message');

/** An entry's error, unless its result already says the same, with or without the name of the error's class. */
export function untoldError({ error, items }: TranscriptEntry): string | undefined {
  const said = error?.replace(/^[\w.]+: /, '') ?? '';
  return items.some(({ isError, text }) => isError && text.includes(said)) ? undefined : error;
}

export const CUTS = {
  limit: 'The reply was cut off at the token limit.',
  record: 'The trace holds only the start of this.',
};

export const NO_TRANSCRIPT = 'This run records no messages';
