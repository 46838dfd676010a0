import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseEmbedded, wasCut } from './embedded';
import { readable } from './outline';
import { JsonParser, PADDING } from './parser';
import { textMatcher } from './text-search';
import { stringify } from './value';

function parse(text, chunkSize = Infinity) {
  const documents = [];
  const parser = new JsonParser({ envelopeKeys: new Set(), take: () => false, document: (value) => documents.push(value) });
  const bytes = new TextEncoder().encode(text);
  for (let used = 0, end = 0, isLast = false; !isLast;) {
    end = Math.min(bytes.length, end + chunkSize);
    isLast = end === bytes.length;
    const block = new Uint8Array(end - used + PADDING);
    block.set(bytes.subarray(used, end));
    used += parser.read(block, used, isLast);
  }
  return documents;
}

const anyJson = fc.jsonValue({
  stringUnit: fc.oneof(
    fc.constantFrom('"', '\\', '\n', '{', '!', ' '),
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 30 }),
  ),
});

describe('the byte pass', () => {
  test('agrees with JSON.parse, however the bytes are indented and cut into blocks', () => {
    fc.assert(
      fc.property(anyJson, fc.constantFrom(0, 2, '\t'), fc.integer({ min: 1, max: 80 }), (value, indent, chunkSize) => {
        const text = JSON.stringify(value, null, indent);
        expect(JSON.parse(stringify(parse(text, chunkSize)[0]))).toEqual(JSON.parse(text));
      }),
      { seed: 1, numRuns: 400 },
    );
  });

  test.each([
    '{"a":1,}',
    '[1,]',
    '{"a" 1}',
    '[1 2]',
    '{1:2}',
    '[01]',
    '[1.]',
    '[tru]',
    '{"a":1]',
    '["a\nb"]',
    '{"a":',
    '["abc',
    ']',
  ])('rejects %j', (text) => {
    expect(() => parse(text)).toThrow();
  });

  test('keeps 64-bit and 128-bit integers exact', () => {
    const text = '[9007199254740993,-9223372036854775807,340282366920938463463374607431768211455,12,1.5]';
    expect(stringify(parse(text)[0])).toBe(text);
  });

  test("reads Python's NaN and Infinity", () => {
    expect(parse('[NaN, Infinity, -Infinity]')).toEqual([[NaN, Infinity, -Infinity]]);
  });

  test('treats __proto__ as an ordinary key', () => {
    const [value] = parse('{"__proto__":{"polluted":1}}');
    expect(Object.keys(value)).toEqual(['__proto__']);
    expect(value.polluted).toBeUndefined();
  });
});

describe('JSON inside a string', () => {
  test('gives what is there when a length limit cut it', () => {
    const value = parseEmbedded('[{"role":"user","content":"Check the led');
    expect(stringify(value)).toBe('[{"role":"user","content":"Check the led"}]');
    expect(wasCut(value)).toBe(true);
  });

  test('is not mistaken for prose in brackets', () => {
    expect(parseEmbedded('[1] is the source')).toBeUndefined();
  });

  test('is shown with escapes decoded and numbers as written', () => {
    expect(readable('{"id":107505301260286111,"sum":129.00,"note":"\\u9000\\u6b3e","inner":"[1]"}')).toBe(
      '{\n  "id": 107505301260286111,\n  "sum": 129.00,\n  "note": "退款",\n  "inner": [\n    1\n  ]\n}',
    );
  });

  test('keeps duplicate keys, and the quotes of a string that holds an empty list', () => {
    expect(readable('{"a":1e-05,"a":"[]"}')).toBe('{\n  "a": 1e-05,\n  "a": "[]"\n}');
  });

  test.each(['129.00', '1.0', '1e-05', '-0.0', '0.00000012', '2E+3'])(
    'keeps the spelling of %s when a part is written again',
    (number) => {
      const { call } = parseEmbedded(`{"call": {"amount": ${number}, "all": [7, ${number}]}}`);
      expect(stringify({ ...call })).toBe(`{"amount":${number},"all":[7,${number}]}`);
      expect(stringify({ ...call, amount: 5, all: undefined })).toBe('{"amount":5}');
    },
  );

  test.each(['退款', 'say "HI"', 'a<b', 'C:\\new'])('is searched decoded, for %j', (query) => {
    const asciiOnly = (text) => text.replace(/[^ -;=-~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const [value] = parse(JSON.stringify(asciiOnly(JSON.stringify({ text: '退款: say "hi" if a<b in C:\\new' }))));
    expect(textMatcher(query)(value)).toBe(true);
    expect(textMatcher(`${query}?`)(value)).toBe(false);
  });
});

test('a search of undecoded text finds exactly what a search of the decoded text does', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', 'B', 'n', 'u', '0', ' ', '"', '\n', '<', 'é'),
    maxLength: 90,
    size: 'max',
  });
  const plain = (words) => words.toLowerCase().replace(/\s+/g, ' ');
  const escaped = (json, pattern) => json.replace(pattern, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  fc.assert(
    fc.property(text, text, fc.constantFrom(/$^/g, /[é<]/g, /B/g), (content, words, pattern) => {
      const query = (words.length % 2 ? words.slice(0, 3) : content.slice(words.length).slice(0, 8)).trim() || 'n';
      const [value] = parse(escaped(JSON.stringify(content), pattern));
      expect(textMatcher(query)(value)).toBe(plain(content).includes(plain(query)));
    }),
    { seed: 3, numRuns: 1500 },
  );
});
