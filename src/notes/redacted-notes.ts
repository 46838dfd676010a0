import { asList, asText, parseJson, type Json } from '../json/value';
import type { Redactor, Removed } from '../redact/redactor';
import { safeId } from '../redact/run-redactor';
import { isGone } from '../trace/payload-markers';
import type { Note } from './note';

/** The texts of a judged result, which its quote holds as a JSON list. Once they have expired there are none. */
export const wordsIn = ({ quote = '' }: Note): string[] => asList(parseJson(quote) as Json).map((word) => asText(word) ?? '');

/** The parts of a note that may hold a credential. */
export const textsIn = ({ text, quote = '', author = '' }: Note): string[] => [text, quote, author];

/** Removes credentials from all that a person or a model wrote. A note that holds none is returned as it is. */
export function redactedNote<Kept extends Note>(note: Kept, redactor: Redactor, removed?: Removed): Kept {
  const redact = (text: string) => redactor.text(text, removed);
  let { text, quote, author } = note;
  if (quote && !isGone(quote)) quote = note.kind === 'judged' ? JSON.stringify(wordsIn(note).map(redact)) : redact(quote);
  if (note.kind === 'note') [text, author] = [redact(text), author && redact(author)];
  return text === note.text && quote === note.quote && author === note.author ? note : { ...note, text, quote, author };
}

/** The note as it must be beside spans whose ids have been made safe. */
export const withSafeIds = (note: Note, redactor: Redactor): Note => ({
  ...note,
  traceId: safeId(note.traceId, 32, redactor),
  spanId: note.spanId && safeId(note.spanId, 16, redactor),
});
