import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LazyText, LazyUtf8 } from '../../json/text';
import { readPayload } from './messages';

const encoded = (text) => new TextEncoder().encode(text);
const inJson = (text) => {
  const bytes = encoded(`  ${JSON.stringify(text)}`);
  return new LazyText(bytes, 3, bytes.length - 1);
};
const inProtobuf = (text) => new LazyUtf8(encoded(text), 0, encoded(text).length);

const message = fc.record({
  role: fc.constantFrom('user', 'assistant'),
  content: fc
    .tuple(fc.constantFrom('a', 'b', 'é "c"\n', '],', '\\n'), fc.constantFrom(1, 500, 900))
    .map(([word, count]) => word.repeat(count)),
});

test('a history that is resent, changed, shortened or cut reads as it does by itself', () => {
  const edit = fc.record({
    kept: fc.nat(8),
    added: fc.array(message, { maxLength: 3 }),
    cut: fc.constantFrom(0, 0, 0, 7),
    wrap: fc.constantFrom(inJson, inJson, inProtobuf),
  });
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 12 }), (edits) => {
      let history = [];
      const sent = [];
      for (const { kept, added, cut, wrap } of edits) {
        history = [...history.slice(0, kept), ...added];
        const text = JSON.stringify(history).slice(0, -cut || undefined);
        sent.push([wrap(text), text]);
        for (const [recorded, plain] of [sent.at(-1), sent[kept % sent.length]])
          expect(readPayload(recorded)).toEqual(readPayload(plain));
        const apart = history.map(({ role, content }) => ({ role, content: wrap(content) }));
        expect(readPayload(apart)).toEqual(readPayload(history));
      }
    }),
    { seed: 14, numRuns: 150 },
  );
});

test('resent messages are not decoded again', () => {
  const first = [{ role: 'user', content: 'once '.repeat(900) }];
  const sent = [first, [...first, { role: 'assistant', content: 'Yes.' }]].map((list) => inJson(JSON.stringify(list)));
  const [before, after] = sent.map(readPayload);
  expect(after.messages).toHaveLength(2);
  expect(after.messages[0]).toBe(before.messages[0]);
});
