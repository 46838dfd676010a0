import { expect, test } from 'vitest';
import { spanDetail } from '../../../api/span';
import { analysisOf } from '../../../testing/open-trace';
import { agent, idOf, otlp } from '../../../testing/otlp-builder.mjs';
import { keptPayloads, loadablePayloads } from './kept-payloads';

test('a task description is offered apart only where it is not the input', () => {
  const input = { name: 'Input', reference: 'sha256-aa', hash: 'sha256:aa' };
  const references = { inputRef: input.reference, inputHash: input.hash };
  expect(keptPayloads({ ...references, taskDescriptionHash: 'sha256:aa' })).toEqual([input]);
  expect(keptPayloads({ ...references, taskDescriptionHash: 'sha256:bb' })).toEqual([
    { name: 'Task description', hash: 'sha256:bb' },
    input,
  ]);
});

test('a hash beside its text is nothing to load, but a hash alone is', async () => {
  const hashes = { task_description_hash: 'sha256:aa', 'input.hash': 'sha256:aa', 'output.hash': 'sha256:bb' };
  const worker = agent('w', 'worker', [1, 9], [], { ...hashes, 'handoff.payload': 'Find it' });
  const detail = spanDetail(await analysisOf(otlp(agent('l', 'lead', [0, 10], [worker]))), idOf('w'));
  expect(loadablePayloads(detail).map(({ name }) => name)).toEqual(['Output']);
});
