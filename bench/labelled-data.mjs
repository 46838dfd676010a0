// Reads the labelled data sets. A run's `trace` holds only its task and its messages: never a label or the right answer.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const readAll = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => readJson(join(folder, name)));

const whoAndWhen = (folder, subset) =>
  readAll(join(folder, 'who-and-when', subset)).map(({ question, history, mistake_step: step }) => ({
    trace: { question, history },
    steps: history.length,
    label: `step-${step}`,
  }));

const retailRuns = (folder) => readAll(join(folder, 'agentrx-tau-retail', 'runs'));
const retailRun = ({ traj }) => ({ trace: traj, steps: traj.length });

function retailFailures(folder) {
  const labels = readJson(join(folder, 'agentrx-tau-retail', 'labels.json'));
  return retailRuns(folder).flatMap((run) => {
    const labelled = labels.find(({ trajectory_id: id }) => String(id) === String(run.task_id));
    const cause = labelled?.failures.find(({ failure_id: id }) => String(id) === String(labelled.root_cause.failure_id));
    // AgentRx counts steps from 1.
    return cause ? { ...retailRun(run), label: `step-${cause.step_number - 1}` } : [];
  });
}

/** Sets of failed runs by title, each run with the span id of its decisive step as `label`. */
export const failedRuns = (folder) => [
  ['Who&When, algorithm-generated', whoAndWhen(folder, 'Algorithm-Generated')],
  ['Who&When, hand-crafted', whoAndWhen(folder, 'Hand-Crafted')],
  ['AgentRx, tau-bench retail', retailFailures(folder)],
];

export const successfulRuns = (folder) =>
  retailRuns(folder)
    .filter(({ reward }) => reward === 1)
    .map(retailRun);
