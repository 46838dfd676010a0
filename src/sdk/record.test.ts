import { createHash } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { context, propagation, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { startCollector } from '../testing/collector';
import { analysisOf, edgesOf, runOf } from '../testing/open-trace';
import { parseTraceState } from '../trace/ids';
import {
  configure,
  extract,
  handOff,
  inject,
  setAgent,
  setup,
  withAgent,
  withMerge,
  withModelCall,
  withTask,
  withToolCall,
} from './index';

const KEY = `sk-proj-${'aB3'.repeat(12)}`;
const sha256 = (text) => `sha256:${createHash('sha256').update(text).digest('hex')}`;
const library = () => trace.getTracer('some-library');

const collector = await startCollector();
const { flush } = setup({ endpoint: collector.endpoint, service: 'desk', workflow: 'returns' });
afterAll(collector.stop);
afterEach(() => configure({ redact: [], payloads: undefined }));

/** Runs a task, and reads back what was sent. */
async function record(work, task = {}) {
  collector.bodies.length = 0;
  await withTask({ goal: 'Answer', ...task }, work);
  await flush();
  const analysis = await analysisOf(collector.bodies);
  const indexOf = (name) => analysis.run.spans.findIndex((span) => span.name === name);
  return {
    run: await runOf(collector.bodies),
    task: analysis.task,
    states: analysis.run.spans.map((span) => Object.fromEntries(parseTraceState(span.traceState))),
    sent: Buffer.concat(collector.bodies).toString(),
    content: (name) => analysis.run.content(indexOf(name)),
    facts: (name) => analysis.run.facts[indexOf(name)],
    attributes: (name) => Object.fromEntries(analysis.run.spans[indexOf(name)].attributes.entries()),
  };
}

test('a task is known to be running before its work starts, and completes as one span', async () => {
  let early;
  const { run, task } = await record(async () => void (early = await runOf(collector.bodies)), { budget: { usd: 2 } });
  expect(early).toMatchObject({ goal: 'Answer', status: 'running' });
  expect(run).toMatchObject({ status: 'completed', spanCount: 1, notices: [] });
  expect(task).toMatchObject({ budget: { usd: 2 }, service: 'desk' });
});

test('concurrent and nested agents each mark their own spans, other libraries’ included', async () => {
  const worker = (id, delay) =>
    withAgent({ id, role: `${id} role` }, async () => {
      await pause(delay);
      await withAgent({ id: `${id}-aide` }, () => pause(delay));
      library().startSpan(`by ${id}`).end();
    });
  const { run, attributes } = await record(() => withAgent({ id: 'lead' }, () => Promise.all([worker('a', 9), worker('b', 1)])), {
    id: 't1',
  });
  expect(edgesOf(run).sort()).toEqual(['a>a-aide', 'b>b-aide', 'lead>a', 'lead>b']);
  for (const id of ['a', 'b'])
    expect(attributes(`by ${id}`)).toEqual({ 'task.id': 't1', agent_id: id, agent_role: `${id} role`, parent_agent_id: 'lead' });
});

test('a framework’s own agent inside a turn keeps its work', async () => {
  const attributes = { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': 'inner' };
  const inner = () =>
    library().startActiveSpan('inner', { attributes }, (span) => {
      library().startSpan('fetch').end();
      withToolCall({ name: 'search' }, () => 1);
      span.end();
    });
  const { run } = await record(() => withAgent({ id: 'lead' }, () => withAgent({ id: 'worker' }, inner)));
  expect(edgesOf(run).sort()).toEqual(['lead>worker', 'worker>inner']);
  expect(run.agents.find(({ name }) => name === 'inner').spanCount).toBe(3);
});

test('setAgent gives a single span to another agent', async () => {
  const { run, facts } = await record(() =>
    withAgent({ id: 'lead', role: 'Boss' }, () => {
      const span = library().startSpan('check');
      setAgent({ id: 'critic' }, span);
      span.end();
    }),
  );
  expect(edgesOf(run)).toEqual(['lead>critic']);
  expect(facts('check').role).toBeUndefined();
});

test('hand-offs and a merge read back as recorded', async () => {
  const ask = (id) => handOff({ to: { id }, reason: `${id} knows`, payload: { n: 1n } }, (_, turn) => turn.id);
  let a, b;
  const { run, content } = await record(() =>
    withAgent({ id: 'lead' }, () => {
      [a, b] = [ask('a'), ask('b')];
      withMerge({ model: 'judge' }, (merge) => {
        merge.select(a);
        merge.exclude(b, 'Stale, and unsourced');
        merge.conflict({ a, b, description: '30 or 60', resolution: 'newer' });
        merge.review('edited');
      });
    }),
  );
  const first = run.handoffs.find(({ to }) => to === 'a');
  expect(first).toMatchObject({ from: 'lead', reason: 'a knows', evidence: 'recorded' });
  expect(JSON.parse(first.payload)).toEqual({ n: '1' });
  expect(run.merges).toMatchObject([
    {
      selected: [a],
      excluded: [{ spanId: b, reason: 'Stale, and unsourced' }],
      conflicts: [{ a, b, description: '30 or 60', resolution: 'newer' }],
    },
  ]);
  expect(content('merge').merge.humanReview).toBe('edited');
});

test('model and tool calls keep their messages, settings, tokens and stop reasons', async () => {
  const loop = {};
  loop.self = loop;
  const { run, content, facts } = await record(() => {
    withModelCall({ model: 'm', messages: [{ role: 'user', content: 'Hi' }], params: { max_tokens: 4096 } }, (call) => {
      call.usage({ input: 7, output: 3 });
      call.stop('length');
      return 'Hel';
    });
    expect(withToolCall({ name: 'look', arguments: { q: 1 } }, () => loop)).toBe(loop);
  });
  expect(run.usage).toMatchObject({ inputTokens: 7, outputTokens: 3 });
  expect(facts('chat m').stopReason).toBe('truncated');
  expect(content('chat m')).toMatchObject({
    input: { messages: [{ role: 'user', parts: [{ text: 'Hi' }] }] },
    output: { messages: [{ role: 'assistant', parts: [{ text: 'Hel' }] }] },
    settings: { max_tokens: '4096' },
    references: { outputHash: sha256('Hel') },
  });
  expect(content('execute_tool look').output.text).toContain('Circular');
});

test('a failure is recorded and thrown on, and an abort is a cancellation', async () => {
  const error = Object.assign(new Error(`Bad key ${KEY}`), { code: 'E_AUTH' });
  const { facts, sent } = await record(async () => {
    await expect(withAgent({ id: 'a' }, () => Promise.reject(error))).rejects.toBe(error);
    expect(() => withAgent({ id: 'b' }, () => AbortSignal.abort().throwIfAborted())).toThrow('aborted');
  });
  expect(facts('invoke_agent a')).toMatchObject({
    stopReason: 'error',
    error: { code: 'E_AUTH', message: 'Bad key [REDACTED]' },
  });
  expect(facts('invoke_agent b')).toMatchObject({ stopReason: 'cancelled', error: undefined });
  expect(sent).not.toContain(KEY);
});

test('a message carries the trace, task and sender across a queue, and baggage only when asked', async () => {
  const { run, attributes } = await record(
    () =>
      withAgent({ id: 'Zoë' }, () => {
        const withBaggage = propagation.setBaggage(context.active(), propagation.createBaggage({ user: { value: 'ann' } }));
        const [headers, asked] = context.with(withBaggage, () => [inject({ to: 'far' }), inject({ baggage: true })]);
        expect([headers.baggage, asked.baggage]).toEqual([undefined, 'user=ann']);
        expect(propagation.getBaggage(extract(asked).context)).toBeUndefined();

        const asKafkaGivesThem = Object.entries(headers).map(([key, value]) => [key.toUpperCase(), Buffer.from(value)]);
        context.with(ROOT_CONTEXT, () => {
          const received = extract(Object.fromEntries(asKafkaGivesThem));
          withAgent({ id: received.to, received }, () => {});
        });
      }),
    { id: 't 2' },
  );
  expect(run.handoffs).toMatchObject([{ from: 'Zoë', to: 'far', kind: 'message' }]);
  expect(attributes('invoke_agent far')).toMatchObject({
    'task.id': 't 2',
    parent_agent_id: 'Zoë',
    traceparent: expect.any(String),
  });
  expect(extract({ traceparent: 'nonsense', 'x-quanta-task-id': '100%' })).toMatchObject({
    traceparent: undefined,
    taskId: '100%',
  });
});

test('no credential is sent, whoever wrote it, and a hash is of the text before redaction', async () => {
  configure({ redact: [/ACME-\d+/] });
  configure({ payloads: undefined });
  const { sent, content } = await record(() => {
    withToolCall({ name: 'call', arguments: { password: 'hunter2' } }, () => `${KEY} ACME-42`);
    library().startSpan('GET').setAttribute('http.request.header.cookie', ['sid=hunter2']).addEvent('retry', { key: KEY }).end();
  });
  expect(sent).not.toMatch(/hunter2|ACME-42|sk-proj/);
  expect(content('execute_tool call')).toMatchObject({
    output: { text: '[REDACTED] [REDACTED]' },
    redacted: ['gen_ai.tool.call.arguments', 'gen_ai.tool.call.result'],
    references: { outputHash: sha256(`${KEY} ACME-42`) },
  });
  expect(content('GET').redacted).toEqual(['http.request.header.cookie', 'events.key']);
});

test('long payloads go to a store, redacted, and stay out of spans even when it fails', async () => {
  const warned = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const kept = new Map();
  function put(hash, text) {
    if (text.includes('unlucky')) throw new Error('Disk full');
    kept.set(hash, text);
    return `mem://${hash}`;
  }
  configure({ payloads: { put, minLength: 10 } });
  const { sent, content } = await record(() => {
    withToolCall({ name: 'read', arguments: 'short' }, () => `private ${KEY}`);
    withToolCall({ name: 'again' }, () => 'private and unlucky');
  });
  const hash = sha256(`private ${KEY}`);
  expect([...kept]).toEqual([[hash, 'private [REDACTED]']]);
  expect(content('execute_tool read')).toMatchObject({
    input: { text: 'short' },
    references: { outputRef: `mem://${hash}` },
  });
  expect(sent).not.toContain('private');
  expect(warned).toHaveBeenCalledOnce();
});

test.each(['acme', 'Acme, Inc.', 'Müller', 'a=b 100%'])(
  'the tenant %j is on every span, from the start and across a queue',
  async (tenant) => {
    let early;
    const { run, states } = await record(
      async () => {
        early = await runOf(collector.bodies);
        library().startSpan('lookup').end();
        const headers = withAgent({ id: 'lead' }, () => inject({ to: 'fraud' }));
        context.with(ROOT_CONTEXT, () => withAgent({ id: 'fraud', received: extract(headers) }, () => 'Low'));
      },
      { tenant },
    );
    const labels = { tenant, workflow: 'returns' };
    expect([early, run]).toMatchObject([labels, labels]);
    expect(states).toEqual([labels, labels, labels, labels]);
  },
);

test('a task’s labels win over the defaults and over those of the task around it, which keeps its own', async () => {
  const { states } = await record(() => withTask({ goal: 'Inner', tenant: 'b' }, () => {}), { tenant: 'a', workflow: 'audit' });
  expect(states).toEqual([
    { tenant: 'a', workflow: 'audit' },
    { tenant: 'b', workflow: 'audit' },
  ]);
});

test('a label is redacted, and one that is too long is left out with a warning', async () => {
  const warned = vi.spyOn(console, 'warn').mockImplementation(() => {});
  configure({ redact: [/\w+@\w+/] });
  const { run } = await record(() => {}, { tenant: 'of ann@shop', workflow: 'ü'.repeat(50) });
  expect(run).toMatchObject({ tenant: 'of [REDACTED]', workflow: null });
  expect(warned).toHaveBeenCalledWith(expect.stringContaining('too long'));
  warned.mockRestore();
});
