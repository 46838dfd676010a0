import type { Analysis } from '../analysis/analyse';
import { diagnose } from '../analysis/diagnosis/diagnose';
import { spanAt, spanHandle } from '../analysis/span-label';
import { timelineOf } from '../analysis/turns/timeline';
import { turnInput } from '../analysis/turns/turn-content';
import { resultOf } from '../analysis/turns/turn-text';
import type { Turn } from '../analysis/turns/turns';
import type { Json } from '../json/value';
import { noteReport, verdictIn, type Note, type NoteReport } from '../notes/note';
import { textsIn } from '../notes/redacted-notes';
import type { Redactor, Removed } from '../redact/redactor';
import { redactorFor, safeId, withoutCredentials } from '../redact/run-redactor';
import { callsInTurn } from '../replay/model-calls';
import { outputOf, outputText } from '../replay/output';
import { recordedCall } from '../replay/recorded-call';
import { serverPatterns } from '../session/server-patterns';
import { payloadText } from '../trace/content';
import { append, totalOf } from '../json/collections';
import { findByKey, spanKey } from '../trace/run';

/** One turn as a test case. These names are public: add to them, and rename none. */
interface EvalCase {
  traceId: string;
  spanId: string;
  agent: string;
  /** The prompt of the turn's first model call, as chat messages; else the turn's own input. `null` when neither is recorded. */
  input: object[] | null;
  /** Where `input` or `tools` is not exactly what the model was sent. */
  inputGaps: string[];
  model: string | null;
  parameters: Record<string, unknown>;
  tools: object[];
  /** What the turn's tools were asked and returned, in order. */
  toolCalls: { name: string; arguments: string; result: string | null; error: string | null }[];
  output: string | null;
  correctedOutput: string | null;
  note: string | null;
  /** What the whole run has been marked as: `right` or `wrong`. */
  verdict: string | null;
  /** Those on the turn's spans, and those on the whole run. */
  notes: NoteReport[];
  /** The types of the detections that name the turn. */
  flags: string[];
  link: string;
}

/** JSON Lines, without credentials. Each line's `redacted` counts those removed from it. */
function evalCaseLines(cases: readonly EvalCase[], redactor: Redactor): { text: string; redacted: number } {
  let total = 0;
  const lines = cases.map((evalCase) => {
    const removed: Removed = new Map();
    // The ids and the link were made safe part by part, and a pattern that matches digits must not break them.
    const { traceId, spanId, link, ...said } = evalCase;
    const clean = { traceId, spanId, ...(redactor.value(said as unknown as Json, removed) as object), link };
    const redacted = totalOf(removed);
    total += redacted;
    return `${JSON.stringify({ ...clean, redacted })}\n`;
  });
  return { text: lines.join(''), redacted: total };
}

/** What a reviewer adds to a case. */
export interface Remarks {
  correctedOutput?: string;
  note?: string;
}

/** A model-judged detection, which only the page knows of: a span's key and the type. */
export type JudgedFlag = [key: string, type: string];

export interface EvalRequest {
  /** The key of a span in the turn. Without it, every flagged turn is exported. */
  within?: string;
  judged: JudgedFlag[];
  /** By the key of the turn's span. */
  remarks: Record<string, Remarks>;
  /** The run's notes and its verdict. */
  notes?: readonly Note[];
  /** The address of the run's page. */
  address: string;
  /** The address of the server whose patterns apply. */
  server?: string;
}

async function flagsByTurn(analysis: Analysis, judged: readonly JudgedFlag[]): Promise<Map<Turn, string[]>> {
  const { detections } = await diagnose(analysis);
  const flagged = [
    ...detections.flatMap(({ spans, type }) => spans.map((span) => [span, type] as const)),
    ...judged.map(([key, type]) => [findByKey(analysis.run, key), type] as const),
  ];
  const flags = new Map<Turn, string[]>();
  for (const [span, type] of flagged) {
    const turn = analysis.turns.turnOf[span];
    if (turn && !flags.get(turn)?.includes(type)) append(flags, turn, type);
  }
  return flags;
}

function inputOf(analysis: Analysis, turn: Turn): Pick<EvalCase, 'input' | 'inputGaps' | 'model' | 'parameters' | 'tools'> {
  const { run, turns } = analysis;
  const [first] = callsInTurn(analysis, turn.span);
  const call = recordedCall(analysis, first ?? turn.span);
  const hasPrompt = first !== undefined && call.request.messages.length > 0;
  const { request, gaps, blocked } = hasPrompt ? call : recordedCall(analysis, turnInput(run, turns, turn)?.span ?? turn.span);
  const { model, parameters, tools = [] } = call.request;
  const hasInput = request.messages.length > 0;
  return {
    input: hasInput ? request.messages : null,
    inputGaps: [
      ...(hasInput && !hasPrompt ? ['No prompt is recorded, so this is the turn’s own input.'] : gaps),
      ...(blocked ? [blocked] : []),
    ],
    model: model || null,
    parameters,
    tools,
  };
}

function outputOfTurn(analysis: Analysis, turn: Turn): string | null {
  const result = resultOf(analysis, turn);
  const output = result && analysis.turns.kinds[result.span] === 'model' && outputOf(analysis.run.content(result.span).output);
  return (output ? outputText(output) : result?.text) ?? null;
}

function caseOf(
  analysis: Analysis,
  turn: Turn,
  flags: string[],
  { remarks, address, notes = [] }: EvalRequest,
  redactor: Redactor,
): EvalCase {
  const { run, turns } = analysis;
  const key = spanKey(run, turn.span);
  const { correctedOutput, note } = remarks[key] ?? {};
  const link = new URL(address);
  const selection = new URLSearchParams({ span: safeId(key, 16, redactor) });
  link.search = `${withoutCredentials(link.search, redactor)}&${selection}`;
  link.username = link.password = '';
  const tools = turn.spans.filter((span) => turns.kinds[span] === 'tool').sort(timelineOf(analysis).byStart);
  const places = new Set(turn.spans.map((span) => `${run.keyOf(run.spans[span]!.traceId)} ${run.spans[span]!.spanId}`));
  const isAboutTurn = ({ kind, traceId, spanId }: Note) =>
    kind === 'note' && (spanId === undefined || places.has(`${traceId} ${spanId}`));
  return {
    traceId: safeId(run.spans[turn.span]!.traceId, 32, redactor),
    spanId: safeId(run.spans[turn.span]!.spanId, 16, redactor),
    agent: turns.agents.names[turn.agent]!,
    ...inputOf(analysis, turn),
    toolCalls: tools.map((span) => {
      const { input, output } = run.content(span);
      const { tool, error } = run.facts[span]!;
      return {
        name: tool ?? run.spans[span]!.name,
        arguments: payloadText(input),
        result: output ? payloadText(output) : null,
        error: error ? (error.message ?? error.code ?? 'error') : null,
      };
    }),
    output: outputOfTurn(analysis, turn),
    correctedOutput: correctedOutput || null,
    note: note || null,
    verdict: verdictIn(notes)?.text ?? null,
    notes: notes.filter(isAboutTurn).map((each) => noteReport(each, each.spanId)),
    flags,
    link: link.href,
  };
}

/** The turn that a span belongs to, as its case would hold it. */
export function evalForm(analysis: Analysis, key: string) {
  const turn = analysis.turns.turnOf[spanAt(analysis, key)]!;
  const { input, inputGaps, model } = inputOf(analysis, turn);
  return {
    turn: spanHandle(analysis, turn.span),
    messages: input?.length ?? 0,
    inputGaps,
    model,
    output: outputOfTurn(analysis, turn),
  };
}

export async function evalCases(analysis: Analysis, request: EvalRequest) {
  const flags = await flagsByTurn(analysis, request.judged);
  const chosen = request.within === undefined ? undefined : analysis.turns.turnOf[spanAt(analysis, request.within)];
  const turns = timelineOf(analysis).turns.filter((turn) => (chosen ? turn === chosen : flags.has(turn)));
  const { address, remarks, notes = [], server, within } = request;
  const typed = [
    ...new URL(address).searchParams.values(),
    ...Object.values(remarks).flatMap(Object.values),
    ...notes.flatMap(textsIn),
  ];
  const redactor = redactorFor(analysis.run.spans, await serverPatterns(analysis, server, typed));
  const cases = turns.map((turn) => caseOf(analysis, turn, flags.get(turn) ?? [], request, redactor));
  const ids = [safeId(analysis.run.traceIds[0]!, 32, redactor).slice(0, 8), within && safeId(within, 16, redactor).slice(-8)];
  return { name: `eval-cases-${ids.filter(Boolean).join('-')}.jsonl`, count: turns.length, ...evalCaseLines(cases, redactor) };
}
