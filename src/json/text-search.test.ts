import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outline, shownText } from './outline';
import { LazyText } from './text';
import { placeFinder, textMatcher } from './text-search';

/** A text as the byte pass leaves it. */
function undecoded(text) {
  const bytes = new TextEncoder().encode(JSON.stringify(text));
  return new LazyText(bytes, 1, bytes.length - 1);
}

const marked = (query, text) => placeFinder(query, 10)(text).map(({ from, to }) => text.slice(from, to));

test.each([
  ['"task": "Write the reply"', '{"task":"Write the reply"}', '"task":"Write the reply"'],
  ['"n":1', '{\n  "n": 1\n}', '"n": 1'],
  ['"a": { "b": 2 }, "c"', String.raw`{"a":"{\"b\":2}","c":3}`, String.raw`"a":"{\"b\":2}","c"`],
  ['a: 7, b: "x"', '{"a": 7, "b": "x"}', 'a": 7, "b": "x"'],
  ['first line second', 'The first line\n\n  second line', 'first line\n\n  second'],
  ['first line second', String.raw`{'text': 'first line\nsecond'}`, String.raw`first line\nsecond`],
  ['a full refund.', 'Give a **full** `refund`.', 'a **full** `refund`.'],
  ['Total: 5', '**Total:** 5', 'Total:** 5'],
  ['退款', String.raw`{"cut": "\u9000\u6b3e du`, String.raw`\u9000\u6b3e`],
  [' 2*3*4\n', 'Compute 2*3*4', '2*3*4'],
])('%j is found and marked in %j', (query, text, place) => {
  expect(textMatcher(query)(undecoded(text))).toBe(true);
  expect(marked(query, text)).toEqual([place]);
});

test.each([
  ['234', '2*3*4'],
  ['read file', 'read_file'],
  ['1.5', '1. 5'],
  ['a b', 'ab'],
  ['one two', 'one, two'],
])('%j is not found in %j', (query, text) => {
  expect(textMatcher(query)(undecoded(text))).toBe(false);
  expect(marked(query, text)).toEqual([]);
});

test('a query of many pages is still found', () => {
  const text = JSON.stringify(Array.from({ length: 1500 }, (_, at) => ({ at })));
  expect(textMatcher(text.slice(5))(undecoded(text))).toBe(true);
});

test('any stretch of JSON as the page lays it out is found, whether it was recorded as text or as a value', () => {
  const words = fc.string({ unit: fc.constantFrom('a', 'B', 'n', '7', ' ', '"', '\n', ':', '*', 'é'), maxLength: 8 });
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      words,
      fc.integer(),
      fc.constant(null),
      fc.array(tie('value'), { maxLength: 3 }),
      tie('object'),
    ),
    object: fc.dictionary(words, fc.oneof({ maxDepth: 3 }, tie('value'), tie('object').map(JSON.stringify)), { maxKeys: 3 }),
  }));
  fc.assert(
    fc.property(object, fc.nat(), fc.integer({ min: 1, max: 30 }), (value, start, length) => {
      const text = JSON.stringify(value);
      const shown = shownText(outline(text));
      const query = shown.slice(start % shown.length).slice(0, length);
      fc.pre(query.trim() !== '');
      expect(textMatcher(query)(undecoded(text))).toBe(true);
      expect(textMatcher(query)(value)).toBe(true);
    }),
    { seed: 14, numRuns: 1000 },
  );
});
