import patterns from '../../python/src/hopscope/data/credentials.json' with { type: 'json' };

/**
 * The patterns that the Python package reads too. Both engines must read them alike, so they have no flags, no Unicode classes,
 * no named groups, and no look-behind whose length varies.
 *
 * - `providerKeys` are for providers that Secretlint lacks, and for those whose rule there demands a length or an alphabet that
 *   misses a key cut short or one from a compatible service. No repeat can start again inside itself.
 * - `keyStart` is where a key may begin. A percent escape, as in `%20sk-…`, ends the word before it.
 * - `longRun` makes a key of what does not look random, and `exampleKey` rules one out.
 * - `names` are tested against a name in lower case, with `_` at each `wordBreak`.
 */
export const CREDENTIALS = patterns;
