import { describe, expect, test } from 'vitest';
import { Attributes } from '../trace/attributes';
import { createSpan } from '../trace/span';
import { REDACTED as R } from './finding';
import { spanRedactor } from './redact-span';
import { Redactor } from './redactor';

const KEY = `sk-proj-${'aB3'.repeat(12)}`;

describe('a span', () => {
  const redactSpan = spanRedactor(new Redactor());
  const spanWith = (parts) => ({ ...createSpan('t', 's', 'chat'), ...parts });

  test('with no credential is returned as it is', () => {
    const span = spanWith({ attributes: Attributes.of({ 'gen_ai.request.max_tokens': 4096, score: NaN, text: 'A token.' }) });
    expect(redactSpan(span)).toBe(span);
  });

  test('loses what a pattern finds in an encoded value of its tracestate', () => {
    const redact = spanRedactor(new Redactor([/\w+@\w+/]));
    const span = redact(spanWith({ traceState: 'tenant=of%20ann%40shop,workflow=100%,vendor=a%2cb' }));
    expect(span.traceState).toBe('tenant=of%20%5BREDACTED%5D,workflow=100%,vendor=a%2cb');
    expect(redact(span)).toBe(span);
  });

  test('loses credentials in every part, and lists where', () => {
    const attributes = Attributes.of({ note: KEY });
    const span = redactSpan(
      spanWith({
        name: `GET /?key=${KEY}`,
        statusMessage: `Bad key ${KEY}`,
        attributes: Attributes.of({
          redacted: 'email',
          'http.request.header.x-api-key': ['abc'],
          [KEY]: 1,
          config: { db: { password: 1234, port: 5432 } },
        }),
        events: [{ name: 'exception', time: 0, attributes }],
        links: [{ traceId: 't', spanId: 'l', attributes }],
        origin: { resource: attributes, scope: '' },
        raw: { text: () => KEY },
      }),
    );
    expect([span.name, span.statusMessage, span.raw.text()]).toEqual([`GET /?key=${R}`, `Bad key ${R}`, R]);
    for (const part of [span.events[0].attributes, span.links[0].attributes, span.origin.resource])
      expect(part.get('note')).toBe(R);
    expect(Object.fromEntries(span.attributes.entries())).toEqual({
      'http.request.header.x-api-key': [R],
      [R]: 1,
      config: { db: { password: R, port: 5432 } },
      redacted: [
        'email',
        'name',
        'status.message',
        'http.request.header.x-api-key',
        R,
        'config',
        'events.note',
        'links.note',
        'resource.note',
      ],
    });
    expect(redactSpan(span)).toBe(span);
  });
});

test('a header given as a pair and a scope’s name are redacted, and a log record says what it lost', () => {
  const redactSpan = spanRedactor(new Redactor());
  const attributes = Attributes.of({ headers: [['x-api-key', 'abc']], required: ['password', 'user'] });
  const origin = { resource: Attributes.of({}), scope: KEY };
  const span = redactSpan({ ...createSpan('t', 's', 'get'), attributes, origin });
  expect([span.origin.scope, ...span.attributes.values]).toEqual([
    R,
    [['x-api-key', R]],
    ['password', 'user'],
    ['headers', 'scope'],
  ]);
  const events = [KEY, 'fine'].map((body) => ({ name: 'log', time: 1, attributes: Attributes.of({ body }) }));
  const logged = redactSpan({ ...createSpan('t', 's', ''), isFragment: true, events });
  expect(logged.events.map((event) => event.attributes.values)).toEqual([[R, ['events.body']], ['fine']]);
});
