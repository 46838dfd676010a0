import { groupBy, memoized } from '../json/collections';
import type { RecordedMerge } from '../trace/content';
import type { Evidence } from '../trace/facts';
import type { Run } from '../trace/run';
import type { IndexIntoSpans } from '../trace/tree';
import { findHandoffs, type Handoff } from './handoffs/handoffs';
import { describeTask, type Task } from './task';
import { Agents, type IndexIntoAgents } from './turns/agents';
import { findTurns, type Turns } from './turns/turns';
import { countUsage, type UsageTable } from './usage/usage';

/** A step that weighed several results. Spans are named by id, since a record may name one that is not in the trace. */
export interface Merge extends RecordedMerge {
  span: IndexIntoSpans;
  evidence: Evidence;
}

function recordedMerges(run: Run): Merge[] {
  const merges: Merge[] = [];
  run.facts.forEach(({ kind }, span) => {
    const record = kind === 'merge' ? run.content(span).merge : undefined;
    if (record) merges.push({ ...record, span, evidence: 'recorded' });
  });
  return merges;
}

export interface Edge {
  from: IndexIntoAgents;
  to: IndexIntoAgents;
  handoffs: Handoff[];
}

/** What the first paint needs. Anything that reads payloads at large is worked out later, from this. */
export interface Analysis {
  run: Run;
  turns: Turns;
  handoffs: Handoff[];
  /** In order of first use. */
  edges: Edge[];
  /** By agent. */
  spanCounts: number[];
  usage: UsageTable;
  recordedMerges: Merge[];
  task: Task;
  /** The runs of the same conversation that came before it, as far as they are open, the latest first. */
  earlierRuns?: () => Analysis[];
}

/** Agents are numbered as they appear in the tree, after those named in `firstAgents`. */
export function analyse(run: Run, firstAgents: readonly string[] = []): Analysis {
  const agents = new Agents();
  for (const name of firstAgents) agents.add(name);
  const turns = findTurns(run, agents);
  // Hand-offs can name agents that have no span, so they come before anything that is kept by agent.
  const handoffs = findHandoffs(run, turns);
  const spanCounts = turns.agents.names.map(() => 0);
  for (const turn of turns.turns) spanCounts[turn.agent]! += turn.spans.length;

  const byEdge = groupBy(handoffs, ({ from, to }) => from * spanCounts.length + to);
  return {
    run,
    turns,
    handoffs,
    edges: Array.from(byEdge.values(), (along) => ({ from: along[0]!.from, to: along[0]!.to, handoffs: along })),
    spanCounts,
    usage: countUsage(run, turns),
    recordedMerges: recordedMerges(run),
    task: describeTask(run, turns),
  };
}

/** Makes a result that is worked out at most once per snapshot of a run. */
export const perAnalysis = <Result>(work: (analysis: Analysis) => Result) => memoized(work);
