import { expect, test } from 'vitest';
import { analysisOf } from '../testing/open-trace';
import { agent, chat, failing, otlp, span, tool } from '../testing/otlp-builder.mjs';
import { plumbingOf } from './plumbing';

async function plumbingIn(root) {
  const analysis = await analysisOf(otlp(root));
  const plumbing = plumbingOf(analysis);
  return analysis.run.spans.filter((_, index) => plumbing[index]).map(({ name }) => name);
}
const around = (name, at, children = [], fields = {}) => span(name, name, [at, at + 1], {}, children, fields);
const call = (at) => chat(`call ${at}`, [at, at + 1]);

test('a wrapper is plumbing only if its name adds nothing to the rows inside it', async () => {
  const names = ['Step 3', 'execute_event_loop_cycle', 'agent_step Venue Finder', 'check_budget', '校验'];
  const steps = names.map((name, at) => around(name, at, [call(at)]));
  const node = around('node payout', 8, [agent('payout', 'payout', [8, 9])]);
  expect(await plumbingIn(agent('a', 'venue_finder', [0, 9], [...steps, node]))).toEqual([...names.slice(0, 3), 'node payout']);
});

test('a step that calls nothing stays, whatever its name', async () => {
  expect(await plumbingIn(agent('a', 'solo', [0, 9], [around('approve', 0), around('call_model', 1), call(2)]))).toEqual([]);
});

test('a request is plumbing if it has no route or carries a model call', async () => {
  const model = span('m', 'chat', [0, 3], { 'gen_ai.operation.name': 'chat' }, [
    around('POST /v1/messages', 0),
    around('load_prompt', 1),
  ]);
  const look = tool('t', 'look', [4, 8], {}, [around('GET /orders', 4), around('GET', 5)]);
  expect(await plumbingIn(agent('a', 'solo', [0, 9], [model, look]))).toEqual(['POST /v1/messages', 'GET']);
});

test('what failed, or is all that a trace has, is not plumbing', async () => {
  const parser = (fields) => around('StrOutputParser', 0, [], fields);
  expect(await plumbingIn(agent('a', 'solo', [0, 9], [parser()]))).toEqual(['StrOutputParser']);
  expect(await plumbingIn(agent('a', 'solo', [0, 9], [parser(failing('No'))]))).toEqual([]);
  expect(await plumbingIn(around('RunnableSequence', 0, [parser()]))).toEqual([]);
});
