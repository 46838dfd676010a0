import { expect, test } from 'vitest';
import { Replacements } from './replacements';

function replaced(pairs, text, { role = 'user', older = [] } = {}) {
  const replacements = new Replacements();
  for (const [before, after] of pairs) replacements.add({ before, after, older: older.map((content) => ({ role, content })) });
  return replacements.inText(text, { role });
}

test.each([
  ['inside a prompt', 'It is due in May.', 'It is $& late.', 'Notes: It is due in May. Go.', 'Notes: It is $& late. Go.'],
  ['inside a JSON string', 'Say "yes"\nto it all', 'Say "no"', '{"r":"Say \\"yes\\"\\nto it all"}', '{"r":"Say \\"no\\""}'],
  ['where only the new text needs escapes', 'plain old text', 'a "b"\nc', '{"r":"plain old text"}', '{"r":"a \\"b\\"\\nc"}'],
  [
    'as Python writes it',
    'Grüße aus Köln',
    'Grüße aus Bonn',
    'Got "Gr\\u00fc\\u00dfe aus K\\u00f6ln"',
    'Got "Gr\\u00fc\\u00dfe aus Bonn"',
  ],
  [
    'as JSON with other spacing',
    '{"total":120,"n":1}',
    '{"total":210,"n":1}',
    'Got {"total": 120, "n": 1}.',
    'Got {"total": 210, "n": 1}.',
  ],
  ['as JSON in another order', '{"b":1,"a":2}', '{"b":3}', '{"a": 2, "b": 1}', '{"b":3}'],
  [
    'field by field',
    '{"summary":"Sales fell by a third"}',
    '{"summary":"Sales rose"}',
    'Summary: Sales fell by a third',
    'Summary: Sales rose',
  ],
  [
    'short, but not within a word or a number',
    '42',
    '43',
    'Total: 42. See 142, 42.5 and a42.',
    'Total: 43. See 142, 42.5 and a42.',
  ],
])('an output is replaced %s', (_, before, after, text, expected) => {
  expect(replaced([[before, after]], text)).toBe(expected);
});

test('what was put in is not replaced again', () => {
  const pairs = [
    ['the first finding', 'the second finding'],
    ['the second finding', 'the third finding'],
  ];
  expect(replaced(pairs, '1: the first finding, 2: the second finding')).toBe('1: the second finding, 2: the third finding');
});

test('a chance match in instructions, in another tool’s result or in an older message is left alone', () => {
  expect(replaced([['yes', 'no']], 'Answer yes or no.', { role: 'system' })).toBe('Answer yes or no.');
  expect(replaced([['yes', 'no']], 'She said yes.', { role: 'tool' })).toBe('She said yes.');
  expect(replaced([['yes', 'no']], 'Is it yes?', { older: ['Is it yes?'] })).toBe('Is it yes?');
});
