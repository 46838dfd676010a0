import names from '../../python/src/hopscope/data/attributes.json' with { type: 'json' };
import headers from '../../python/src/hopscope/data/headers.json' with { type: 'json' };

/** The attributes that Hopscope defines, as the SDK writes them. The Python package reads the same file. */
export const RECORD = Object.freeze({ ...names });

/** The entries of a message's headers. Each is written under its first name, and read under any. */
export const HEADERS = Object.freeze({ ...headers });

/** The values of `RECORD.missingSpans`, by which the store or the SDK says on any span that others of its trace are lost. */
export type HowLost = 'deleted' | 'undelivered';

/** An attribute is also read with `_` for `.`, and a merge's without its prefix. */
export const spellingsOf = (name: string): string[] => [
  ...new Set([name, name.replace(/^merge\./, '')].flatMap((dotted) => [dotted, dotted.replaceAll('.', '_')])),
];
