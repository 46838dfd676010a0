import { expect, test } from 'vitest';
import { lead, reportOn } from '../testing/faults';
import { chat, tool } from '../testing/otlp-builder.mjs';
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
