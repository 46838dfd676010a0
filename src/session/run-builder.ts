import { analyse, type Analysis } from '../analysis/analyse';
import { conversationOf } from '../analysis/summary';
import { describeTree } from '../conventions/describe';
import { uncountedNotices, unreadNotices } from '../conventions/unread';
import { logNotices } from '../conventions/vendors/agent-log';
import { treeNotices } from '../trace/notice';
import { createRun } from '../trace/run';
import type { Span } from '../trace/span';
import { SpanLog, type TraceLog } from '../trace/span-log';
import { buildTree } from '../trace/tree';
import { byTraceId, joinTraces } from './join-traces';

/** The reader's choices about how spans are interpreted. */
export interface ReadOptions {
  /** The attribute that names a span's agent, in place of every convention. */
  agentKey?: string;
  /** Traces with this conversation id make one run. */
  conversation?: string;
}

export interface OpenRun {
  analysis: Analysis;
  inputName: string;
  /** Grows whenever an answer about the run may have changed. */
  revision: number;
}

/** Turns a log into runs, building again only those whose traces have changed. */
export class RunBuilder {
  private built = new Map<string, OpenRun>();
  private current: OpenRun[] = [];
  private builtAt = 0;

  constructor(
    private readonly log: SpanLog,
    private readonly options: ReadOptions,
  ) {}

  runs(): OpenRun[] {
    if (this.builtAt === this.log.recordCount) return this.current;
    const earlier = this.built;
    this.built = new Map();
    const build = (traces: TraceLog[]): OpenRun => {
      const key = traces.map(({ traceId }) => traceId).join(' ');
      const revision = traces.reduce((sum, trace) => sum + trace.revision, 0);
      const run = earlier.get(key)?.revision === revision ? earlier.get(key)! : this.build(traces, revision, earlier.get(key));
      this.built.set(key, run);
      return run;
    };
    const { conversation } = this.options;
    const [runs, together]: [OpenRun[], TraceLog[][]] = [[], []];
    for (const traces of joinTraces(this.log)) {
      const run = build(traces);
      if (conversation !== undefined && conversationOf(run.analysis.run) === conversation) together.push(traces);
      else runs.push(run);
    }
    this.builtAt = this.log.recordCount;
    // Whoever asks for a conversation wants only that.
    return (this.current = together.length > 0 ? [build(together.flat().sort(byTraceId))] : runs.sort(byRunStart));
  }

  private build(traces: TraceLog[], revision: number, earlier: OpenRun | undefined): OpenRun {
    const tree = buildTree(traces);
    const described = describeTree(tree, this.options.agentKey);
    const notices = [...treeNotices(tree), ...logNotices(tree), ...unreadNotices(described), ...uncountedNotices(described)];
    const run = createRun(described, notices, (traceId) => this.log.traces.get(traceId)?.key ?? traceId);
    const analysis = keepingAgentOrder(analyse(run), earlier?.analysis);
    analysis.earlierRuns = () => this.before(analysis);
    return { analysis, inputName: traces[0]!.inputName, revision };
  }

  private before({ run }: Analysis): Analysis[] {
    const conversation = conversationOf(run);
    if (conversation === undefined) return [];
    const others = this.current.map(({ analysis }) => analysis).filter((other) => other.run.start < run.start);
    return others
      .filter((other) => other.run.traceIds[0] !== run.traceIds[0] && conversationOf(other.run) === conversation)
      .reverse();
  }
}

/** An agent's number gives its colour and its place in the graph, so a late span must not renumber those on show. */
function keepingAgentOrder(analysis: Analysis, earlier: Analysis | undefined): Analysis {
  const { names } = analysis.turns.agents;
  const present = new Set(names);
  const kept = earlier?.turns.agents.names.filter((name) => present.has(name)) ?? [];
  return kept.every((name, agent) => name === names[agent]) ? analysis : analyse(analysis.run, kept);
}

function byRunStart({ analysis: { run: a } }: OpenRun, { analysis: { run: b } }: OpenRun): number {
  return (a.start || 0) - (b.start || 0) || (a.traceIds[0]! < b.traceIds[0]! ? -1 : 1);
}

/** The runs that these spans make, such as the spans of other runs after something was removed from them. */
export function runsOf(spans: Iterable<Span>, options: ReadOptions = {}): OpenRun[] {
  const log = new SpanLog();
  for (const span of spans) log.append(span, '');
  return new RunBuilder(log, options).runs();
}
