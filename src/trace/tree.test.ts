import { expect, test } from 'vitest';
import { analysisOf, runOf } from '../testing/open-trace';
import { idOf, otlp, pairs, records, request, span } from '../testing/otlp-builder.mjs';

const file = (spans) => JSON.stringify(request(spans));
const noticesOf = async (text) => (await runOf(text)).notices.map(({ type, spanIds }) => [type, spanIds]);

test('a missing parent gets a placeholder that covers its children and is not counted', async () => {
  const text = file(records(span('root', 'root', [0, 99], {}, [span('a', 'a', [10, 20]), span('b', 'b', [15, 40])])).slice(1));
  const { run, task } = await analysisOf(text);
  expect(run.spanCount).toBe(2);
  expect(run.spans[0].end - run.spans[0].start).toBe(30_000);
  expect(task.status).toBe('incomplete');
  expect(await noticesOf(text)).toEqual([['missing-parent', [idOf('a'), idOf('b')]]]);
});

test('a cycle is broken at its earliest span, and loses none', async () => {
  const looped = (id, parent, start) => span(id, id, [start, 50], {}, [], { parentSpanId: idOf(parent) });
  const text = otlp([looped('a', 'b', 5), looped('b', 'a', 1), looped('self', 'self', 9)]);
  expect((await analysisOf(text)).run.spans.map(({ name }) => name)).toEqual(['b', 'a', 'self']);
  expect(await noticesOf(text)).toEqual([['parent-cycle', [idOf('b'), idOf('self')]]]);
});

test('a child that starts well before its parent is skew, and rounding is not', async () => {
  const text = otlp(span('root', 'root', [2000, 5000], {}, [span('early', 'x', [0, 3000]), span('rounded', 'x', [1999, 3000])]));
  expect(await noticesOf(text)).toEqual([['clock-skew', [idOf('early')]]]);
});

test('dropped attributes are a notice', async () => {
  expect(await noticesOf(otlp(span('a', 'a', [0, 1], {}, [], { droppedAttributesCount: 3 })))).toEqual([
    ['dropped-attributes', [idOf('a')]],
  ]);
});

test('a started and an ended record merge alike in either order, and the ended one wins', async () => {
  const [ended] = records(span('a', 'task', [0, 10], { state: 'done' }));
  const started = { ...ended, endTimeUnixNano: undefined, attributes: pairs({ state: 'started', 'task.goal': 'Ship it' }) };
  for (const order of [
    [started, ended],
    [ended, started],
  ]) {
    const { run, task } = await analysisOf(file(order));
    expect([run.spanCount, run.spans[0].attributes.text('state'), task.goal.text, task.status]).toEqual([
      1,
      'done',
      'Ship it',
      'completed',
    ]);
  }
});

test('depth does not overflow the stack', async () => {
  const chain = Array.from({ length: 30_000 }, (_, at) =>
    span(`s${at}`, 'step', [at, 60_000], {}, [], { parentSpanId: at ? idOf(`s${at - 1}`) : undefined }),
  );
  expect((await analysisOf(otlp(chain))).run.depth.at(-1)).toBe(29_999);
});
