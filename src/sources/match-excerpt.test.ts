import { expect, test } from 'vitest';
import { matchExcerpt } from './match-excerpt';

test.each([String.raw`saved to C:\tmp\new\reports`, String.raw`saved as \frac{a}{b} \times \beta`])(
  'a backslash that is no escape is quoted as it is: %s',
  (text) => {
    expect(matchExcerpt(text, 'saved')!.join('')).toBe(text);
    expect(matchExcerpt(JSON.stringify(text), 'saved')!.join('')).toBe(`"${text}"`);
  },
);

test('the escapes of JSON are undone', () => {
  expect(matchExcerpt(String.raw`"Late.\nSaved to Malm\u00f6"`, 'saved')).toEqual(['"Late. ', 'Saved', ' to Malmö"']);
});
