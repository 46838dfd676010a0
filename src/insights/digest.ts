import type { Analysis } from '../analysis/analyse';
import type { DetectionType, MastMode } from '../analysis/diagnosis/detection';
import { diagnose } from '../analysis/diagnosis/diagnose';
import { summaryOf, type RunSummary } from '../analysis/summary';
import type { Task } from '../analysis/task';
import { agentTotals } from '../analysis/usage/agent-rows';
import { timesOf } from '../analysis/usage/times';
import { billOf, type Bill } from '../analysis/usage/cost';
import { tokensOf } from '../analysis/usage/usage';
import { memoized } from '../json/collections';
import { spanKey } from '../trace/run';
import type { Micros } from '../trace/time';
import { excerpt } from '../trace/wording';

/** A run as a list shows it. Its `id` is what its input or source knows it by. */
export type RunLine = Pick<RunSummary, 'id' | 'title' | 'start' | 'duration'> & {
  status: Task['status'];
  detectionCount: number;
};

/**
 * What is kept of a run once its spans have been let go, whatever the reader's prices. The store keeps it too. Agents are
 * positions in its own `agents`, and spans are keys.
 */
export interface Digest {
  line: RunLine;
  bill: Bill;
  agents: { name: string; tokens: number; turnTimes: Micros[]; slowestTurn?: string }[];
  /** The tokens that were spent outside any agent. */
  outsideTokens: number;
  detections: { type: DetectionType; mast: MastMode | null; message: string; agent: number; span: string }[];
  edges: { from: number; to: number; count: number; failures: number; span: string }[];
}

export async function digestOf(analysis: Analysis, id: string): Promise<Digest> {
  const { run, turns } = analysis;
  const { title, task, start, duration } = summaryOf(analysis);
  const { detections } = await diagnose(analysis);
  const agents: Digest['agents'] = agentTotals(analysis).map(({ name, tokens }) => ({ name, tokens, turnTimes: [] }));
  const timeOf = memoized(timesOf(analysis).ownTimeOf);
  const timed = turns.turns.filter(({ start, end }) => end >= start && run.end > run.start);
  for (const turn of timed.sort((a, b) => timeOf(b) - timeOf(a))) {
    agents[turn.agent]!.turnTimes.push(timeOf(turn));
    agents[turn.agent]!.slowestTurn ??= spanKey(run, turn.span);
  }

  const faultyHandoffs = new Set(detections.flatMap(({ handoffs }) => handoffs));
  const faultyTurns = new Set(
    detections.flatMap(({ handoffs, spans }) => (handoffs.length > 0 ? [] : (turns.turnOf[spans[0]!] ?? []))),
  );
  const edges = analysis.edges.map(({ from, to, handoffs }) => {
    const failed = handoffs.filter((handoff) => {
      const { receiver } = handoff;
      return (
        faultyHandoffs.has(handoff) ||
        (receiver && (faultyTurns.has(receiver) || (!receiver.isImplicit && run.facts[receiver.span]!.error)))
      );
    });
    return { from, to, count: handoffs.length, failures: failed.length, span: spanKey(run, (failed[0] ?? handoffs[0]!).span) };
  });
  return {
    line: { id, title: excerpt(title), status: task.status, start, duration, detectionCount: detections.length },
    bill: await billOf(analysis),
    agents,
    outsideTokens: tokensOf(analysis.usage.outside),
    detections: detections.map(({ type, mast, message, agent, spans }) => ({
      type,
      // A failure is one kind of fault, whether or not the agent then owned up to it.
      mast: type === 'tool-error' || type === 'unrecovered-error' ? null : mast,
      message: excerpt(message),
      agent,
      span: spanKey(run, spans[0]!),
    })),
    edges,
  };
}

/** JSON has no NaN, so a time that is not known comes back from the store as `null`. */
export const revived = ({ line, ...digest }: Digest): Digest => ({
  ...digest,
  line: { ...line, start: line.start ?? NaN, duration: line.duration ?? NaN },
});
