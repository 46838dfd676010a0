import { expect, test } from 'vitest';
import { runOf } from '../../testing/open-trace';

const lasting = (duration) =>
  runOf(JSON.stringify([{ trace_id: 't', span_id: 's', name: 'work', timestamp: '2026-01-05T10:00:00Z', duration }]));

test.each([
  ['PT0.85S', 850],
  ['PT1M43.7S', 103_700],
  ['P1DT1H', 90_000_000],
  ['1m43.7s', 103_700],
  ['850 ms', 850],
  ['00:01:43.7000000', 103_700],
  ['1 days 01:00:00', 90_000_000],
])('a duration of %s is read', async (duration, durationMs) => {
  expect(await lasting(duration)).toMatchObject({ durationMs, status: 'completed', notices: [] });
});

test.each(['P1M', 'a while'])('a duration of %s gets a notice', async (duration) => {
  expect((await lasting(duration)).notices).toMatchObject([{ type: 'unreadable-time' }]);
});

test('a duration with no start gets a notice', async () => {
  const run = await runOf(JSON.stringify([{ trace_id: 't', span_id: 's', name: 'work', start_time: '', duration_ms: 850 }]));
  expect(run.notices).toMatchObject([{ type: 'unreadable-time' }]);
});
