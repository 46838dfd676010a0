import type { Analysis } from '../analysis/analyse';
import { handoffPayload, payloadAsText } from '../analysis/handoff-payload';
import type { Usage } from '../analysis/usage';
import type { RecordedConflict } from '../trace/content';
import type { Evidence, HandoffKind } from '../trace/facts';
import type { Session } from './session';

/** What `hopscope inspect --json` prints. These names are public: add to them, and rename none. */
export interface Report {
  runs: RunReport[];
}

export interface RunReport {
  traceIds: string[];
  name: string;
  goal: string | null;
  status: string;
  stopReason: string | null;
  spanCount: number;
  durationMs: number;
  usage: Usage;
  agents: { name: string; spanCount: number; usage: Usage }[];
  handoffs: {
    from: string;
    to: string;
    kind: HandoffKind;
    spanId: string;
    reason: string | null;
    payload: string | null;
    evidence: Evidence;
  }[];
  merges: {
    spanId: string;
    evidence: Evidence;
    selected: string[];
    excluded: { spanId: string; reason: string | null }[];
    conflicts: RecordedConflict[];
  }[];
  detections: Finding[];
  firstDivergence: string | null;
  notices: Finding[];
}

interface Finding {
  type: string;
  spanIds: string[];
  message: string;
}

function runReport(analysis: Analysis, inputNotices: Finding[]): RunReport {
  const { run, turns, task, usage } = analysis;
  const { names } = turns.agents;
  const idOf = (index: number) => run.spans[index]!.spanId;
  return {
    traceIds: run.traceIds,
    name: task.name,
    goal: task.goal?.text ?? null,
    status: task.status,
    stopReason: task.stopReason ?? null,
    spanCount: run.spanCount,
    durationMs: (run.end - run.start) / 1000 || 0,
    usage: usage.total,
    agents: names.map((name, agent) => ({ name, spanCount: analysis.spanCounts[agent]!, usage: usage.byAgent[agent]! })),
    handoffs: analysis.handoffs.map((handoff) => {
      const payload = handoffPayload(run, turns, handoff);
      return {
        from: names[handoff.from]!,
        to: names[handoff.to]!,
        kind: handoff.kind,
        spanId: idOf(handoff.span),
        reason: payload.reason,
        payload: payloadAsText(payload),
        evidence: payload.evidence,
      };
    }),
    merges: analysis.recordedMerges.map(({ span, evidence, selected, excluded, conflicts }) => ({
      spanId: idOf(span),
      evidence,
      selected,
      excluded,
      conflicts,
    })),
    detections: [],
    firstDivergence: null,
    notices: [...inputNotices, ...run.notices],
  };
}

export const buildReport = (session: Session): Report => ({
  runs: session.runs().map(({ analysis }) => runReport(analysis, session.notices)),
});
