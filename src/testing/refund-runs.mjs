import { agent, chat, otlp, tool } from './otlp-builder.mjs';

/**
 * One recording of a small script, as OTLP/JSON: a desk asks two workers side by side, and replies.
 * `take` makes its ids fresh, and `at` is its start in milliseconds.
 */
export function refundRun(
  take,
  { at = 0, workers = ['billing', 'policy'], rule = 'Refunds within 30 days', temperature = 0, isCut = false } = {},
) {
  const worker = (name, nth) => {
    const [id, start] = [`${take} ${name}`, at + 100 + nth];
    const finish = isCut && name === 'policy' ? 'length' : 'stop';
    const found = name === 'policy' ? rule : `The ${name} records are in order`;
    return agent(
      id,
      name,
      [start, start + 500],
      [
        tool(`${id} tool`, `read_${name}`, [start + 10, start + 100], { args: { order: 7 }, result: found }),
        chat(`${id} chat`, [start + 110, start + 490], {
          input: `Check ${name}`,
          output: found,
          finish,
          'gen_ai.request.temperature': temperature,
        }),
      ],
    );
  };
  const root = agent(
    `${take} root`,
    'desk',
    [at, at + 1000],
    [
      chat(`${take} plan`, [at, at + 90], { input: 'Refund order 7', output: 'Asking the workers' }),
      ...workers.map(worker),
      chat(`${take} reply`, [at + 700, at + 990], {
        input: workers.toSorted().map((name) => ['user', name === 'policy' ? rule : `The ${name} records are in order`]),
        output: 'Done',
      }),
    ],
  );
  return otlp(root, take);
}
