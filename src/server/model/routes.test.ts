import { afterEach, describe, expect, test, vi } from 'vitest';
import { startModel } from '../../testing/model-server.mjs';
import { resolveEndpoint } from './endpoint';
import { modelRoutes } from './routes';

const KEY = 'plain-words-as-a-key';
const REQUEST = { model: 'm', messages: [{ role: 'user', content: 'Hi' }], parameters: { temperature: 0 } };
let model;

afterEach(() => {
  model?.stop();
  vi.unstubAllEnvs();
});

const post = async (routes, body = JSON.stringify(REQUEST), type = 'application/json') =>
  (await routes.request('/api/model/chat', { method: 'POST', headers: { 'content-type': type }, body })).json();

async function routesTo(answer, settings = { keyEnv: 'KEY' }, key = settings.keyEnv && KEY) {
  model = await startModel(answer, { key });
  return modelRoutes(resolveEndpoint({ url: model.url, name: 'judge', ...settings }, { KEY }));
}

describe('the model routes', () => {
  test('send the request with the key, which the page never sees', async () => {
    const routes = await routesTo(() => 'Ho');
    expect(await (await routes.request('/api/model')).json()).toEqual({ url: model.url, model: 'judge' });
    expect(model.requests).toEqual([]);
    expect((await post(routes)).reply).toMatchObject({ text: 'Ho', calls: [], tokens: { input: 42, output: 7 } });
    expect(model.requests[0].body).toEqual({ model: 'm', messages: REQUEST.messages, temperature: 0 });
  });

  test('send nothing that the user’s own patterns match, and keep the patterns from the page', async () => {
    const routes = await routesTo(() => 'Ho', { redact: ['CUST-\\d+'] });
    expect(await (await routes.request('/api/model')).json()).toEqual({ url: model.url, model: 'judge', redacts: true });
    const messages = [{ role: 'user', content: JSON.stringify({ text: 'Who is\nCUST-1?' }) }];
    const tools = [{ type: 'function', function: { name: 'find', parameters: { enum: ['CUST-2'] } } }];
    expect((await post(routes, JSON.stringify({ ...REQUEST, messages, tools }))).reply.withheld).toBe(2);
    expect(model.requests[0].body).toMatchObject({
      messages: [{ content: '{"text":"Who is\\n[REDACTED]?"}' }],
      tools: [{ function: { name: 'find', parameters: { enum: ['[REDACTED]'] } } }],
    });
  });

  test('take nothing from OPENAI_ variables', async () => {
    const routes = await routesTo(() => 'Ho', {});
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'ambient');
    vi.stubEnv('OPENAI_BASE_URL', `${model.url}/ambient`);
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-extra: ambient');
    expect((await post(routes)).reply.text).toBe('Ho');
    expect(JSON.stringify(model.requests)).not.toContain('ambient');
    expect((await post(modelRoutes(resolveEndpoint({}, process.env)))).failure.nextStep).toContain('--model-url');
  });

  const sends = (status, body, headers) => (_, response) =>
    void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body);

  test.each([
    [
      'a rate limit',
      sends(429, '{"error":{"message":"Slow down"}}', { 'retry-after': '60' }),
      /limiting requests \(429\): Slow down Try again in 60 s/,
    ],
    ['a server error', sends(500, '<html>'), /failed \(500\)\./],
    ['a redirect', sends(307, '', { location: '/elsewhere' }), /redirects elsewhere/],
    ['broken JSON', sends(200, '{"choices": ['), /not a chat completion/],
    ['JSON of another shape', sends(200, '{"choices": []}'), /not a chat completion/],
    ['a web page', sends(200, '<html>', { 'content-type': 'text/html' }), /not a chat completion/],
    ['a dropped connection', (_, response) => void response.destroy(), /connection .* failed/],
  ])('name %s, and do not ask again', async (_, answer, message) => {
    const { failure } = await post(await routesTo(answer));
    expect(`${failure.cause} ${failure.nextStep}`).toMatch(message);
    expect(model.requests).toHaveLength(1);
  });

  test.each([
    ['silence', () => {}],
    ['a body that stalls', (_, response) => void response.writeHead(200, { 'content-type': 'application/json' }).write('{')],
  ])('time out on %s', async (_, answer) => {
    expect((await post(await routesTo(answer, { timeoutSeconds: 0.2 }))).failure.cause).toMatch(/did not answer within 0.2 s/);
  });

  test('sit out a short rate limit', async () => {
    const routes = await routesTo((body, response) =>
      model.requests.length > 1 ? 'Ho' : sends(429, '', { 'retry-after': '0' })(body, response),
    );
    expect((await post(routes)).reply.text).toBe('Ho');
  });

  test('do not repeat a key that the endpoint quotes', async () => {
    const { failure } = await post(await routesTo(() => 'Ho', { keyEnv: 'KEY' }, 'another'));
    expect(failure.cause).toMatch(/refused the key \(401\): Incorrect key \[REDACTED\]/);
  });

  test.each([['{'], ['null'], ['{"model": "m"}'], [JSON.stringify(REQUEST), 'text/plain']])(
    'refuse the body %s',
    async (body, type) => {
      expect((await post(await routesTo(() => 'Ho'), body, type)).failure.cause).toBe('This is not a chat request.');
      expect(model.requests).toEqual([]);
    },
  );
});

describe('the endpoint’s settings', () => {
  test.each([
    [{ name: 'judge' }, /No model endpoint/],
    [{ url: 'localhost:1/v1' }, /not a web address/],
    [{ url: 'http://localhost/v1?key=secret' }, /login or a query/],
    [{ url: 'http://localhost/v1', keyEnv: 'MISSING' }, /MISSING, which should hold the model key, is not set/],
    [{ url: 'http://localhost/v1', keyEnv: 'sk-secret' }, /^The environment variable, which/],
  ])('%j are refused', (settings, message) => {
    expect(() => resolveEndpoint(settings, {})).toThrow(message);
  });

  test('may give the full path of the chat API', () => {
    expect(resolveEndpoint({ url: 'http://localhost/v1/chat/completions/' }, {}).url).toBe('http://localhost/v1');
  });
});
