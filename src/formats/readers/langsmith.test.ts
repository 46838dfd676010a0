import { expect, test } from 'vitest';
import { spansOf } from '../../testing/spans-of';

test('nested runs take their parents and their trace from the nesting', async () => {
  const { leaf } = await spansOf({
    child_runs: [{ child_runs: [{ id: 'leaf', run_type: 'tool' }], id: 'mid', run_type: 'chain' }],
    id: 'top',
    trace_id: 'top',
    run_type: 'chain',
  });
  expect(leaf).toMatchObject({ traceId: 'top', parentId: 'mid' });
});

test("a post and a patch make one run, with the tokens from the patch's outputs", async () => {
  const run = { id: 'run', dotted_order: '20260501T120000000000Ztop.20260501T120001000000Zrun' };
  const usage_metadata = { input_tokens: 9, output_tokens: 2, input_token_details: { cache_read: 4 } };
  const spans = await spansOf({
    patch: [{ ...run, end_time: 1777636802000, outputs: { generations: [[{ message: { kwargs: { usage_metadata } } }]] } }],
    post: [
      {
        ...run,
        name: 'Chat',
        run_type: 'llm',
        start_time: '2026-05-01T12:00:01',
        inputs: { q: 1 },
        extra: { metadata: { ls_model_name: 'm' } },
      },
    ],
  });
  expect(spans.run).toMatchObject({ traceId: 'top', parentId: 'top', name: 'Chat', end: spans.run.start + 1e6 });
  expect(spans.run.attributes).toMatchObject({
    'langsmith.span.kind': 'llm',
    'langsmith.metadata.ls_model_name': 'm',
    'gen_ai.request.model': 'm',
    'gen_ai.prompt': { q: 1 },
    'gen_ai.usage.input_tokens': 9,
    'gen_ai.usage.cache_read.input_tokens': 4,
  });
});

test('a patch that repeats only the id ends the run that was posted', async () => {
  const { run } = await spansOf([
    { id: 'run', trace_id: 'top', run_type: 'chain', name: 'Plan', start_time: '2026-05-01T12:00:01' },
    { id: 'run', name: 'Plan', end_time: '2026-05-01T12:00:03', error: 'No plan', outputs: null },
  ]);
  expect(run).toMatchObject({ traceId: 'top', end: run.start + 2e6, status: 'error' });
});
