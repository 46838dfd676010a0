import { expect, test } from 'vitest';
import { lead, reportOn } from '../testing/faults';
import { chat, span, tool } from '../testing/otlp-builder.mjs';
import { coverageOf } from './audit';

async function coverageWith(requested: object, recorded: object) {
  const output = [{ type: 'tool_call', id: 'c', name: 'finish', arguments: requested }];
  const run = await reportOn(lead([chat('ask', [1, 9], { input: 'Go', output }), tool('call', 'finish', [10, 20], recorded)]));
  return coverageOf(run.audit, run.notices);
}

test('a tool that takes nothing lacks nothing', async () =>
  expect(await coverageWith({}, {})).toEqual({ checked: expect.stringContaining('repeated calls'), unchecked: '' }));

test.each([{}, { args: {}, result: 'ok' }, { args: { id: '***' }, result: 'ok' }])(
  'a call with an argument that is recorded as %j is not checked for repeats',
  async (recorded) => {
    const { checked, unchecked } = await coverageWith({ id: 7 }, recorded);
    expect(checked).not.toContain('repeated calls');
    expect(unchecked).toMatch(/lacks tool arguments and results\. Not checked: .*repeated calls/);
  },
);

test('where no model call is traced, nothing that needs one is said to be checked', async () => {
  const run = await reportOn(span('root', 'main', [0, 9], {}, [span('step', 'write', [1, 8])]));
  const { checked, unchecked } = coverageOf(run.audit, run.notices);
  expect(checked).not.toMatch(/cut-off|loops/);
  expect(unchecked).toMatch(/Not checked: .*cut-off replies, loops/);
});

test.each([
  [null, ''],
  [undefined, expect.stringContaining('lacks finish reasons')],
])('a reply of the Responses API whose incomplete_details is %s', async (incomplete_details, unchecked) => {
  const output = [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Until six' }] }];
  const call = {
    'openinference.span.kind': 'LLM',
    'input.value': 'Is it open?',
    'output.value': JSON.stringify({ incomplete_details, output }),
  };
  const run = await reportOn(lead([span('call', 'response', [1, 9], call)]));
  expect(coverageOf(run.audit, run.notices).unchecked).toEqual(unchecked);
});

test('no rule is said to have checked what the trace has no spans for', async () => {
  const coverageIn = async (root: unknown) => {
    const run = await reportOn(root);
    return coverageOf(run.audit, run.notices);
  };
  expect((await coverageIn(span('job', 'job', [0, 9]))).checked).toMatch(/^Checked for recorded errors, limits\./);
  const input = [['tool', [{ type: 'tool_call_response', id: 'c', response: 'Error: connection refused' }]]];
  expect((await coverageIn(lead([chat('ask', [1, 9], { input, output: 'We have 40.' })]))).unchecked).toBe(
    'Some rules cannot tell, as the trace lacks spans for tool calls. Not checked: errors in tool results, repeated calls.',
  );
});
