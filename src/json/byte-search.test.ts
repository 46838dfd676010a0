import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lastPlaceOf } from './byte-search';

test('the last place of a word in a range of bytes is where a search of the text finds it', () => {
  // "!" and "a" share their low bits.
  const text = fc.string({ unit: fc.constantFrom('a', 'A', 'b', '!'), minLength: 1, maxLength: 120, size: 'max' });
  fc.assert(
    fc.property(text, fc.nat(119), fc.nat(45), fc.nat(20), fc.nat(20), (content, from, length, start, trimmed) => {
      const word = content.slice(from % content.length).slice(0, length + 1);
      const end = Math.max(0, content.length - trimmed);
      const at = content.slice(0, end).toLowerCase().lastIndexOf(word.toLowerCase());
      expect(lastPlaceOf(word)(Buffer.from(content), start, end)).toBe(at < start ? -1 : at);
    }),
    { seed: 5, numRuns: 2000 },
  );
});
