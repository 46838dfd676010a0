// What Hopscope must make of each Python example, whether it has just run or is read from its recording.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';

const EXPECTED = 'python/examples/expected';
const QUESTION = 'Can I return order 1042, and how much would I get back?';
const ANSWER = 'Yes. Order 1042 is within the 30 days, and you would get 184.20 EUR back.';

/**
 * Each file gives the package's `extras` and the other `packages` to install, the `agents`, each of the `handoffs` as its sender, its
 * receiver and a text in its payload, the number of `modelCalls`, and the agent whose tool the amount was `foundBy`. An example that
 * is run with a second instrumentation names its `program`, and may give `arguments` and `variables`.
 */
export const PYTHON_EXAMPLES = readdirSync(EXPECTED).map((file) => {
  const name = file.replace(/\.json$/, '');
  const recording = `src/conventions/fixtures/python-${name.replaceAll('_', '-')}.json.gz`;
  return { name, recording, program: `${name}.py`, ...JSON.parse(readFileSync(`${EXPECTED}/${file}`, 'utf8')) };
});

/** `runs` are those of `hopscope/api`. */
export async function checkExample({ agents, handoffs, modelCalls, foundBy }, runs) {
  assert.equal(runs.length, 1, 'The example is one run.');
  const report = await runs[0].report();
  const shares = (modelCalls * (modelCalls + 1)) / 2;
  const holding = ({ from, to, payload }) =>
    handoffs.find((each) => each[0] === from && each[1] === to && payload?.includes(each[2]));
  const { source, agent, path } = (await runs[0].origin('184.20')) ?? {};
  assert.deepEqual(
    {
      traces: report.traceIds.length,
      status: report.status,
      goal: report.goal?.includes(QUESTION) ? QUESTION : report.goal,
      answer: report.answer?.text,
      agents: report.agents.map(({ name }) => name).toSorted(),
      handoffs: report.handoffs.map((each) => holding(each) ?? [each.from, each.to, each.payload]).toSorted(),
      tokens: [report.usage.inputTokens, report.usage.outputTokens],
      origin: [source, agent, path?.[0].by],
      faults: [...report.detections, ...report.notices].map(({ message }) => message),
      unsourced: report.unsourced.map(({ text }) => text),
    },
    {
      traces: 1,
      status: 'completed',
      goal: QUESTION,
      answer: ANSWER,
      agents: agents.toSorted(),
      handoffs: handoffs.toSorted(),
      tokens: [100 * shares, 10 * shares],
      origin: ['tool', foundBy, 'look_up_order'],
      faults: [],
      unsourced: [],
    },
  );
}
