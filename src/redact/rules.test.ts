import fc from 'fast-check';
import { expect, test } from 'vitest';
import { REDACTED as R } from './finding';
import forms from './forms.json';
import { Redactor } from './redactor';

const redact = (text) => new Redactor().text(text);
const wrap = (text) => JSON.stringify({ before: 'é\n"', text });
const inAscii = (text) => wrap(text).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
const EMBEDDINGS = [(text) => text, wrap, (text) => wrap(inAscii(text))];

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const LETTERS = LOWER + LOWER.toUpperCase();
const DIGITS = '0123456789';
const randomValues = (alphabet, numRuns, length = 24) =>
  fc
    .sample(fc.array(fc.noBias(fc.nat(alphabet.length - 1)), { minLength: length, maxLength: length }), { seed: 1, numRuns })
    .map((picks) => picks.map((pick) => alphabet[pick]).join(''));
const SECRETS = [LETTERS + DIGITS, LETTERS, `${LETTERS + DIGITS}-_`, `${DIGITS}abcdef`].flatMap((alphabet) =>
  randomValues(alphabet, 8),
);

test.each(forms.remove)('the value, and no more, leaves %j', (form) => {
  const expected = form.replace(/(?:Ab\(|Bearer )?\{SECRET\}/, R);
  for (const secret of SECRETS) {
    const text = form.replace('{SECRET}', secret);
    for (const embed of EMBEDDINGS) expect(redact(embed(text))).toBe(embed(expected));
    if (/^[[{]"/.test(form)) expect(new Redactor().value(JSON.parse(text))).toEqual(JSON.parse(expected));
  }
  expect(redact(expected)).toBe(expected);
});

test.each(forms.keep)('nothing leaves %j', (form) => {
  const text = form.replaceAll('{SECRET}', SECRETS[0]);
  for (const embed of EMBEDDINGS) expect(redact(embed(text))).toBe(embed(text));
  if (/^\{"\S*\}$/.test(form)) expect(new Redactor().value(JSON.parse(text))).toEqual(JSON.parse(text));
});

test.each([
  'my password is «Tr0ub4dor&3».',
  'DB_PASSWORD=«swordfish»',
  '{"password": "«correct horse battery staple»"}',
  'mysql -p«swordfish» db',
  '{"password":"«mysecretpassword»"}',
  '{"password":"«StrongPassword»"}',
  '{"password":"«super_secret_password»"}',
  '{"password":"«I love my dog 2019!»"}',
  '{"password":"«-Xy7(ab;Q»"}',
  '{"client_secret":"«topsecret»"}',
  'MYSQL_ROOT_PASSWORD: «rootpassword»',
  'PASSWORD=«MyPassword»',
  'JWT_SECRET=«supersecretkey»',
  'NEO4J_AUTH=«neo4j/Password123»',
  'Server=x;Pwd=«mysecretpassword»;',
  'curl -u ann:«mysecretpassword» x.test',
  'mysql -uroot -p«mysecretpassword» customers',
  'docker run -e POSTGRES_PASSWORD=«mysecretpassword» postgres16',
  "page.fill('#password', '«mysecretpassword»')",
  'Password: «correct-horse-battery»',
  'Username: ann\nPassword: «swordfish»',
  'psk="«swordfish»"',
])('a password that a person chose leaves %j', (marked) => {
  for (const embed of EMBEDDINGS) expect(redact(embed(marked.replace(/[«»]/g, '')))).toBe(embed(marked.replace(/«.*»/, R)));
});

test.each([`jwt=${R}; sid=${SECRETS[0]}`, `sid=${SECRETS[0]}; jwt=${R}`])(
  'a header loses its other cookies too: %s',
  (cookies) => {
    for (const embed of EMBEDDINGS) expect(redact(embed(`Cookie: ${cookies}`))).toBe(embed(`Cookie: ${R}`));
    expect(new Redactor().value({ cookie: cookies })).toEqual({ cookie: R });
  },
);

test('a key leaves a query that calls it an app’s id', () =>
  expect(redact(`/weather?q=Oslo&appid=${randomValues(`${DIGITS}abcdef`, 1, 32)[0]}`)).toBe(`/weather?q=Oslo&appid=${R}`));

test('a key of each of Secretlint’s providers leaves, also straight after a colour code', () => {
  const random = (length) => randomValues(LETTERS + DIGITS, 1, length)[0];
  const hex = (length) => randomValues(`${DIGITS}abcdef`, 1, length)[0];
  const keys = [
    `ops_${btoa(JSON.stringify({ a: random(101) }))}`,
    `dapi${hex(32)}`,
    `dckr_pat_${random(27)}`,
    `figd_${random(40)}`,
    `glpat-${random(20)}`,
    `glsa_${random(32)}_${hex(8)}`,
    `hvs.${random(95)}`,
    `lin_api_${random(40)}`,
    `npm_${random(36)}`,
    `SG.${random(22)}.${random(43)}`,
    `shpat_${hex(32)}`,
    `xoxb-12-${random(24)}`,
  ];
  for (const key of keys)
    for (const embed of EMBEDDINGS) expect(redact(embed(`\x1b[32m${key}\x1b[0m`))).toBe(embed(`\x1b[32m${R}\x1b[0m`));
});

test.each([
  (line, n) => `  ${n + 9}\t${line}`,
  (line) => `+${line}`,
  (line, n) => `id.pem:${n}:${line}`,
  (line) => `"${line}\\n" +`,
])('a private key leaves whatever stands in its margin (%#)', (margin) => {
  const body = randomValues(`${LETTERS + DIGITS}+/`, 3, 64);
  const lines = ['BEGIN', 'END'].map((edge) => `-----${edge} PRIVATE KEY-----`).toSpliced(1, 0, ...body);
  for (const shown of [lines, lines.slice(0, -1)])
    for (const embed of EMBEDDINGS) {
      const redacted = redact(embed(`${shown.map(margin).join('\n')}\nThat is all.`));
      expect([body.filter((line) => redacted.includes(line.slice(8, 40))), redacted.includes('That is all.')]).toEqual([
        [],
        true,
      ]);
    }
});
