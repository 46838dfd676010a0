import { http, HttpResponse } from 'msw';
import { setupServer } from 'msw/node';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseAddress } from './http';
import { urlDownload } from './url';

const server = setupServer(
  http.get(
    'https://traces.test/status/:status',
    ({ params }) => new HttpResponse(null, { status: Number(params.status), headers: { 'retry-after': '7' } }),
  ),
  http.all('https://traces.test/down', () => HttpResponse.error()),
);
beforeAll(() => server.listen({ onUnhandledRequest: 'error' }));
afterAll(() => server.close());

test.each([
  ['status/404', /was not found/],
  ['status/401', /asks for a login/],
  ['status/403', /was refused/],
  ['status/429', /Try again in 7 s/],
  ['status/503', /answered with an error \(503/],
  ['down', /could not be reached/],
])('%s gets its own message, without the query', async (path, message) => {
  const error = await urlDownload(new URL(`https://traces.test/${path}?token=secret`))
    .open(new AbortController().signal)
    .catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('secret');
});

test.each(['javascript:alert(1)', 'file:///trace.json', 'https://me:pw@traces.test/', 'not an address'])(
  '%s is refused',
  (address) => {
    expect(() => parseAddress(address)).toThrow();
  },
);
