import type { Analysis, Merge } from '../analysis/analyse';
import { MAST_MODES, type Detection } from '../analysis/diagnosis/detection';
import { diagnose } from '../analysis/diagnosis/diagnose';
import { handoffPayload, payloadAsText } from '../analysis/handoffs/payload';
import type { Inclusion, InferredMerge } from '../analysis/merges/inferred-merges';
import { spanLabel } from '../analysis/span-label';
import { criticalPath } from '../analysis/turns/critical-path';
import { agentAt } from '../analysis/turns/turns';
import { agentRows, type AgentRow } from '../analysis/usage/agent-rows';
import type { Cost } from '../analysis/usage/cost';
import type { PriceOverrides } from '../analysis/usage/price-overrides';
import type { Usage } from '../analysis/usage/usage';
import { noteReport, type NoteReport, type Verdict } from '../notes/note';
import type { RecordedConflict } from '../trace/content';
import type { Evidence, HandoffKind } from '../trace/facts';
import { spanKey } from '../trace/run';
import type { Micros } from '../trace/time';
import type { IndexIntoSpans } from '../trace/tree';
import { answer as answerDetail } from './answer';
import { audit, type AuditEntry } from './audit';
import { NO_NOTES, runNotes, verdictOf } from './notes';
import { scoreReports, type ScoreReport } from './scores';
import { millis, summary, type Summary } from './summary';

/** What `hopscope inspect --json` prints. These names are public: add to them, and rename none. */
export interface Report {
  runs: RunReport[];
}

export interface RunReport extends Pick<
  Summary,
  'traceIds' | 'name' | 'goal' | 'status' | 'stopReason' | 'spanCount' | 'durationMs' | 'tenant' | 'workflow'
> {
  /** What the run gave back to whoever started it, and the span that wrote it. */
  answer: { text: string; spanId: string; evidence: Evidence } | null;
  /** Only where the user made several requests: the last, to which the answer replies. The goal is the first. */
  lastRequest?: string;
  /** Where there is no answer: a sentence that says why. */
  noAnswer: string | null;
  /** Values that a model wrote into the answer, a brief or a tool call, and that none of its inputs holds. */
  unsourced: { text: string; spanId: string; nearest: string | null; inAnswer: boolean }[];
  /** `costUsd` is `null` unless every call has a cost; `cost` says how much is known. */
  usage: Usage;
  cost: Cost;
  agents: AgentReport[];
  /** What belongs to no agent, if that is any token or cost. */
  outsideAgents: AgentReport | null;
  handoffs: {
    from: string;
    to: string;
    kind: HandoffKind;
    spanId: string;
    reason: string | null;
    payload: string | null;
    evidence: Evidence;
    /** Fields that the sender wrote and the receiver's prompt lacks. */
    lostFields?: string[];
  }[];
  merges: MergeReport[];
  detections: DetectionReport[];
  firstDivergence: string | null;
  /** The first divergence and up to two runners-up. */
  divergences: { spanId: string; agent: string | null; reason: string }[];
  /** What the reader has marked the run as, or else whoever shared it. */
  verdict: Verdict | null;
  notes: NoteReport[];
  /** The scores that the trace carries. */
  scores: ScoreReport[];
  criticalPath: CriticalPathReport;
  /** The run record's fields that the trace lacks, in whole or in part. */
  audit: AuditEntry[];
  notices: ReportedFault[];
}

interface AgentReport extends Pick<
  AgentRow,
  'name' | 'spanCount' | 'cost' | 'turns' | 'cachedTokens' | 'reasoningTokens' | 'errors'
> {
  usage: Usage;
  ownMs: number | null;
  waitingMs: number | null;
}

interface MergeReport {
  spanId: string;
  agent: string | null;
  evidence: Evidence;
  selected: string[];
  excluded: { spanId: string; reason: string | null }[];
  conflicts: RecordedConflict[];
  /** Of an inferred merge: how much of each worker's result its prompt holds. */
  results?: { spanId: string; agent: string | null; reach: Inclusion }[];
}

interface ReportedFault {
  type: string;
  spanIds: string[];
  message: string;
}

interface DetectionReport extends ReportedFault, Pick<Detection, 'title' | 'evidence'> {
  agent: string | null;
  mast: { mode: string; name: string } | null;
  quotes: { spanId: string; text: string }[];
  tokens: number | null;
  durationMs: number | null;
}

interface CriticalPathReport {
  /** Spent in queues, between a hand-off and its receiver's start. */
  waitingMs: number;
  /** The spans that hold most of the path, longest first. */
  longest: { spanId: string; name: string; agent: string | null; durationMs: number; isEstimated?: boolean }[];
}

const LONGEST_STEPS = 10;

const idOf = ({ run }: Analysis, span: IndexIntoSpans) => spanKey(run, span);
const agentOf = ({ turns }: Analysis, span: IndexIntoSpans) => agentAt(turns, span) ?? null;
const placeOf = (analysis: Analysis, span: IndexIntoSpans) => ({ spanId: idOf(analysis, span), agent: agentOf(analysis, span) });
const known = (value: number) => (Number.isNaN(value) ? null : value);
const priced = ({ inputTokens, outputTokens }: Omit<Usage, 'costUsd'>, { knownUsd, unpriced }: Cost): Usage => ({
  inputTokens,
  outputTokens,
  costUsd: unpriced.length > 0 ? null : knownUsd,
});

function agentReport(row: AgentRow): AgentReport {
  const { name, spanCount, cost, turns, cachedTokens, reasoningTokens, errors } = row;
  const [usage, ownMs, waitingMs] = [priced(row, cost), millis(row.ownTime), millis(row.waitingTime)];
  return { name, spanCount, usage, cost, ownMs, waitingMs, turns, cachedTokens, reasoningTokens, errors };
}

function detectionReport(analysis: Analysis, detection: Detection): DetectionReport {
  const { type, title, message, mast, evidence, spans, quotes, tokens, time } = detection;
  return {
    type,
    spanIds: spans.map((span) => idOf(analysis, span)),
    message,
    title,
    evidence,
    agent: analysis.turns.agents.names[detection.agent] ?? null,
    mast: mast && { mode: mast, name: MAST_MODES[mast] },
    quotes: quotes.map(({ span, text }) => ({ spanId: idOf(analysis, span), text })),
    tokens: known(tokens),
    durationMs: millis(time),
  };
}

function mergeReport(analysis: Analysis, merge: Merge & Partial<InferredMerge>): MergeReport {
  const { span, evidence, selected, excluded, conflicts, results } = merge;
  return {
    ...placeOf(analysis, span),
    evidence,
    selected,
    excluded,
    conflicts,
    results: results?.map(({ turn, reach }) => ({ ...placeOf(analysis, turn.span), reach })),
  };
}

function criticalPathReport(analysis: Analysis): CriticalPathReport {
  const held = new Map<IndexIntoSpans, Micros>();
  let waiting = 0;
  for (const { span, from, to, isWait } of criticalPath(analysis)) {
    if (isWait) waiting += to - from;
    else held.set(span, (held.get(span) ?? 0) + to - from);
  }
  const longest = [...held].sort((a, b) => b[1] - a[1]).slice(0, LONGEST_STEPS);
  return {
    waitingMs: waiting / 1000,
    longest: longest.map(([span, time]) => ({
      spanId: idOf(analysis, span),
      name: spanLabel(analysis, span),
      agent: agentOf(analysis, span),
      durationMs: time / 1000,
      isEstimated: analysis.run.facts[span]!.isTimeEstimated,
    })),
  };
}

export async function runReport(
  analysis: Analysis,
  inputNotices: ReportedFault[] = [],
  prices?: PriceOverrides,
  knownNotes = NO_NOTES,
): Promise<RunReport> {
  const { run, turns } = analysis;
  const { names } = turns.agents;
  const { detections, divergences, inferredMerges, losses, unsourced } = await diagnose(analysis);
  const { rows, outsideRow, total } = await agentRows(analysis, prices);
  const { traceIds, name, goal, status, stopReason, spanCount, durationMs, tenant, workflow } = summary(analysis);
  const answer = answerDetail(analysis);
  const noted = runNotes(analysis, knownNotes);
  return {
    traceIds,
    name,
    goal,
    tenant,
    workflow,
    answer: answer.text === undefined ? null : { text: answer.text, spanId: answer.span.key, evidence: answer.evidence },
    lastRequest: answer.request,
    noAnswer: answer.reason ?? null,
    unsourced: unsourced.map(({ value, span, nearest, isInAnswer }) => ({
      text: value.text,
      spanId: idOf(analysis, span),
      nearest: nearest?.text ?? null,
      inAnswer: isInAnswer,
    })),
    status,
    stopReason,
    spanCount,
    durationMs,
    usage: priced(analysis.usage.total, total),
    cost: total,
    agents: rows.map(agentReport),
    outsideAgents: outsideRow ? agentReport(outsideRow) : null,
    handoffs: analysis.handoffs.map((handoff) => {
      const payload = handoffPayload(run, turns, handoff);
      return {
        from: names[handoff.from]!,
        to: names[handoff.to]!,
        kind: handoff.kind,
        spanId: idOf(analysis, handoff.span),
        reason: payload.reason,
        payload: payloadAsText(payload),
        evidence: payload.evidence,
        lostFields: losses.get(handoff)?.fields.map(({ path }) => path),
      };
    }),
    merges: [...analysis.recordedMerges, ...inferredMerges].map((merge) => mergeReport(analysis, merge)),
    detections: detections.map((detection) => detectionReport(analysis, detection)),
    firstDivergence: divergences[0] ? idOf(analysis, divergences[0].span) : null,
    divergences: divergences.map(({ span, reason }) => ({ ...placeOf(analysis, span), reason })),
    verdict: verdictOf(noted) ?? null,
    notes: noted.notes.map((note) => noteReport(note, note.span?.key ?? note.spanId)),
    scores: scoreReports(analysis),
    criticalPath: criticalPathReport(analysis),
    audit: (await audit(analysis)).filter(({ status }) => status !== 'recorded'),
    notices: [...inputNotices, ...run.notices],
  };
}
