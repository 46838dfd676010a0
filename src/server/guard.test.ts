import { Hono } from 'hono';
import { expect, test } from 'vitest';
import { accessRule, guard } from './guard';

test.each([
  [{ host: '127.0.0.1:4318' }, true],
  [{ host: 'localhost:4318', origin: 'http://localhost:4318' }, true],
  [{ ':authority': '[::1]:4317' }, true],
  [{ host: 'rebound.test:4318' }, false],
  [{ host: 'localhost:4318', origin: 'http://localhost:3000' }, false],
  [{ host: 'localhost:4318', origin: 'null' }, false],
  [{}, false],
])('on loopback, %j is allowed: %s', (headers, isAllowed) => expect(!accessRule()({ headers })).toBe(isAllowed));

test.each([
  [{ authorization: 'Bearer open' }, true],
  [{ cookie: 'a=1; hopscope-token-80=open', origin: 'https://team.test:80' }, true],
  [{ authorization: `Basic ${btoa('pk-lf-1:open')}` }, true],
  [{ 'x-api-key': 'open' }, true],
  [{ authorization: `Basic ${btoa('open:sk-lf-1')}` }, false],
  [{ 'x-api-key': '' }, false],
  [{ authorization: 'Bearer opens' }, false],
  [{ host: 'localhost' }, false],
  [{ cookie: 'hopscope-token-80=open', origin: 'https://other.test' }, false],
])('with a token, %j is allowed: %s', (headers, isAllowed) =>
  expect(!accessRule('open')({ headers: { host: 'team.test:80', ...headers } })).toBe(isAllowed),
);

test('the token moves from the address to a cookie that scripts cannot read', async () => {
  const app = new Hono().use(guard('open')).get('/', (context) => context.text('page'));
  const ask = (path, headers) => app.request(path, { headers: { host: 'team.test', ...headers } });
  expect((await ask('/')).status).toBe(401);
  const { headers } = await ask('/?source=a&token=open');
  expect(headers.get('location')).toBe('./?source=a');
  expect(headers.get('set-cookie')).toContain('HttpOnly');
  expect(await (await ask('/', { cookie: headers.get('set-cookie').split(';')[0] })).text()).toBe('page');
});
