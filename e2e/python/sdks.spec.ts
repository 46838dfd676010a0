import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { hopscope, startServer } from '../command';
import { expect, test } from '../fixtures';
import { pythonWith } from './environments';

const TOKEN = 'token-of-this-test-5f3a91c7';
const ANSWER = 'Yes, order 1042 can be returned for 60 days.';

/** Each SDK's package, and its variables as the docs give them. */
const SDKS = {
  langfuse: [
    'langfuse',
    ({ origin, key }) => ({ LANGFUSE_BASE_URL: origin, LANGFUSE_PUBLIC_KEY: 'any', LANGFUSE_SECRET_KEY: key }),
  ],
  phoenix: [
    'arize-phoenix-otel',
    ({ origin, key, grpcPort }) => ({ PHOENIX_COLLECTOR_ENDPOINT: origin, PHOENIX_GRPC_PORT: grpcPort, PHOENIX_API_KEY: key }),
  ],
  langsmith: [
    'langsmith[otel]',
    ({ origin, key }) => ({
      LANGSMITH_ENDPOINT: origin,
      LANGSMITH_TRACING: 'true',
      LANGSMITH_TRACING_MODE: 'otel',
      LANGSMITH_API_KEY: key,
    }),
  ],
};

async function runExample(sdk, server, key, changes = {}) {
  const [requirement, variables] = SDKS[sdk];
  const [, grpcPort] = await server.printed(/gRPC is received on port (\d+)/);
  // No other variable is passed on, so that none can send the spans elsewhere.
  const env = { ...variables({ origin: server.origin, key, grpcPort }), PHOENIX_DISCOVER_CONFIG: 'false', ...changes };
  return promisify(execFile)(await pythonWith(`${sdk}-sdk`, [requirement]), [`python/examples/sdks/${sdk}_sdk.py`], { env });
}

async function storedIds({ origin }) {
  const reply = await fetch(`${origin}/api/store/runs`, { headers: { authorization: `Bearer ${TOKEN}` } });
  return (await reply.json()).runs.map(({ id }) => id);
}

for (const sdk of Object.keys(SDKS))
  for (const hasToken of [false, true])
    test(`the SDK of ${sdk} records a run${hasToken ? ', with the access token as its key' : ''}`, async () => {
      const server = await startServer([], hasToken ? { HOPSCOPE_TOKEN: TOKEN } : {});
      try {
        expect(await runExample(sdk, server, hasToken ? TOKEN : 'any')).toEqual({ stdout: `${ANSWER}\n`, stderr: '' });
        await expect.poll(() => storedIds(server)).toHaveLength(1);
        const { stdout } = await hopscope(['inspect', ...(await storedIds(server)), '--json', '--data', server.data]);
        expect(JSON.parse(stdout).runs).toMatchObject([
          {
            goal: 'Can order 1042 be returned?',
            answer: { text: ANSWER },
            status: 'completed',
            agents: [
              { name: 'lead', usage: { inputTokens: 40, outputTokens: 11 } },
              { name: 'researcher', usage: { inputTokens: 20, outputTokens: 7 } },
            ],
            handoffs: [{ from: 'lead', to: 'researcher', payload: expect.stringContaining('How long do returns stay open?') }],
          },
        ]);
        expect(server.output()).toMatch(/to stop\.\n$/);
        if (!hasToken) return;
        // Langfuse's example stops at its check of the keys.
        const refused = await runExample(sdk, server, 'wrong').catch((error) => error);
        expect(refused.stderr).toMatch(/401|UNAUTHENTICATED/);
        expect(await storedIds(server)).toHaveLength(1);
      } finally {
        await server.stop();
      }
    });

test('LangSmith’s SDK without its OTel mode is told which variable it lacks', async () => {
  const server = await startServer();
  try {
    await runExample('langsmith', server, 'any', { LANGSMITH_TRACING_MODE: 'langsmith' });
    await server.printed(/LANGSMITH_TRACING_MODE=otel/);
    expect(await storedIds(server)).toEqual([]);
  } finally {
    await server.stop();
  }
});

test('the link that Langfuse’s SDK makes opens the run', async ({ page, server, ui }) => {
  await runExample('langfuse', server, 'any');
  await expect.poll(() => storedIds(server)).toHaveLength(1);
  await page.goto(`/project/hopscope/traces/${await storedIds(server)}`);
  await expect(ui.answer).toContainText(ANSWER);
});
