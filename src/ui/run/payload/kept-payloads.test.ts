import { expect, test } from 'vitest';
import { keptPayloads } from './kept-payloads';

test('a task description is offered apart only where it is not the input', () => {
  const input = { name: 'Input', reference: 'sha256-aa', hash: 'sha256:aa' };
  const references = { inputRef: input.reference, inputHash: input.hash };
  expect(keptPayloads({ ...references, taskDescriptionHash: 'sha256:aa' })).toEqual([input]);
  expect(keptPayloads({ ...references, taskDescriptionHash: 'sha256:bb' })).toEqual([
    { name: 'Task description', hash: 'sha256:bb' },
    input,
  ]);
});
