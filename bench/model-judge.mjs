// The model judge as a locator for labelled.mjs. The endpoint is the one in the file that HOPSCOPE_CONFIG names.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const COMMAND = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const LOW_SCORE = 2;

/** The steps with a verdict, the earliest first, then those of low-scoring turns. A failed request ends the script: a partial score would mislead. */
export default function modelJudge({ trace }) {
  const printed = execFileSync(process.execPath, [COMMAND, 'inspect', '-', '--json', '--judge'], {
    input: JSON.stringify(trace),
    maxBuffer: 2 ** 30,
  });
  const [{ detections, judge }] = JSON.parse(printed).runs;
  const faulted = detections.filter(({ evidence }) => evidence === 'judged').map(({ spanIds }) => spanIds[0]);
  return [...new Set([...faulted, ...judge.scores.filter(({ score }) => score <= LOW_SCORE).map(({ spanId }) => spanId)])];
}
