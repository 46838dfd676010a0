import { perAnalysis, type Analysis } from '../analysis/analyse';
import { hidesArguments, takesNoArguments } from '../analysis/diagnosis/tool-arguments';
import { handoffPayload } from '../analysis/handoffs/payload';
import { fanInsAt } from '../analysis/merges/fan-ins';
import { filledTable, tableOf } from '../analysis/messages/table';
import { inSlices, type Work } from '../analysis/work';
import { RECORD } from '../record/attributes';
import type { SpanKind } from '../trace/facts';
import { payloadsGone } from '../trace/payload-markers';
import type { Run } from '../trace/run';

/** One field of the run record, and whether this trace has it. */
export interface AuditEntry {
  field: string;
  /** What cannot be answered without it. */
  question: string;
  attributes: string[];
  /** The span to set them on. */
  on: string;
  /** Some detectors cannot tell without it. */
  isForRules?: boolean;
  status: 'recorded' | 'partial' | 'missing';
}

interface Check extends Omit<AuditEntry, 'status'> {
  /** One test for each place where the field belongs. With none, the field does not apply to the run. */
  tests(analysis: Analysis): (() => unknown)[];
}

/** An emitter writes its spans alike, so an even sample tells what they all hold without decoding them all. */
const SAMPLE_SIZE = 24;

function each<Item>(items: readonly Item[], has: (item: Item) => unknown): (() => unknown)[] {
  const count = Math.min(items.length, SAMPLE_SIZE);
  return Array.from({ length: count }, (_, at) => () => has(items[Math.floor((at * items.length) / count)]!));
}

/** Spans of a kind that ended well, and that no span of that kind inside them repeats. */
const calls = ({ run, turns: { kinds } }: Analysis, kind: SpanKind) =>
  [...kinds.keys()].filter(
    (span) => kinds[span] === kind && !run.facts[span]!.error && !(kinds[span + 1] === kind && run.parent[span + 1] === span),
  );

/** Payloads that a store or an export removed were recorded all the same. */
const hasContent = (run: Run, span: number) =>
  payloadsGone(run.spans[span]!) ?? (run.content(span).input && run.content(span).output);

/** A tool that takes nothing has no arguments to record, and may return nothing. Arguments that are masked are not recorded. */
function hasToolContent(analysis: Analysis, span: number): unknown {
  const { run } = analysis;
  if (payloadsGone(run.spans[span]!)) return true;
  if (hasContent(run, span)) return !hidesArguments(analysis, span);
  return takesNoArguments(analysis, span);
}

const ofModelCalls = (has: (analysis: Analysis, span: number) => unknown) => (analysis: Analysis) =>
  each(calls(analysis, 'model'), (span) => has(analysis, span));
/** Tests the spans of the first of these kinds that the run has. With none, its models were not traced, and the field is missing. */
const ofFirstTraced = (kinds: SpanKind[], has: (analysis: Analysis, span: number) => unknown) => (analysis: Analysis) => {
  const kind = kinds.find((one) => analysis.turns.kinds.includes(one));
  return kind ? each(calls(analysis, kind), (span) => has(analysis, span)) : [() => false];
};
const ofHandoffs = (has: (payload: ReturnType<typeof handoffPayload>) => unknown) => (analysis: Analysis) =>
  each(analysis.handoffs, (handoff) => has(handoffPayload(analysis.run, analysis.turns, handoff)));
const needsMerge = (analysis: Analysis) =>
  analysis.recordedMerges.length > 0 || analysis.turns.turns.some((turn) => fanInsAt(analysis, turn).length > 0);

const [PROMPTS, TOOL_CONTENT, FINISH_REASONS] = ['Prompts and replies', 'Tool arguments and results', 'Finish reasons'];
const [AGENTS, MODEL_SPANS, TOOL_SPANS] = ['Spans for agents', 'Spans for model calls', 'Spans for tool calls'];

const hasKind = ({ turns }: Analysis, kind: SpanKind) => turns.kinds.includes(kind);

/** Whether tools may have run: the prompts hold more results than hand-offs account for, or there are no calls to show it. */
const mayUseTools = (analysis: Analysis) =>
  !hasKind(analysis, 'model') ||
  tableOf(analysis).rows.filter(({ part }) => part.type === 'tool-result').length > analysis.handoffs.length;

const CHECKS: Check[] = [
  {
    field: 'Goal',
    question: 'What was the run asked to do?',
    attributes: [RECORD.taskGoal],
    on: 'the root span',
    tests: ({ task }) => [() => task.goal?.evidence === 'recorded'],
  },
  {
    field: 'Agent names',
    question: 'Which agent made each model call?',
    attributes: ['gen_ai.agent.name'],
    on: 'each agent’s span',
    tests: ofModelCalls(({ turns }, span) => turns.turnOf[span]),
  },
  {
    field: AGENTS,
    isForRules: true,
    question: 'Who handed what to whom?',
    attributes: ['gen_ai.operation.name', 'gen_ai.agent.name'],
    on: 'a span around each agent’s turn',
    tests: ({ turns }) => [() => turns.turns.length],
  },
  {
    field: MODEL_SPANS,
    isForRules: true,
    question: 'What did each model read and write?',
    attributes: ['gen_ai.operation.name', 'gen_ai.request.model'],
    on: 'a span around each model call',
    tests: (analysis) => [() => hasKind(analysis, 'model')],
  },
  {
    field: TOOL_SPANS,
    isForRules: true,
    question: 'Which tools ran, and did they fail?',
    attributes: ['gen_ai.operation.name', 'gen_ai.tool.name'],
    on: 'a span around each tool call',
    tests: (analysis) => (hasKind(analysis, 'tool') || mayUseTools(analysis) ? [() => hasKind(analysis, 'tool')] : []),
  },
  {
    field: PROMPTS,
    isForRules: true,
    question: 'Did each result reach the prompt that needed it, and did a loop make progress?',
    attributes: ['gen_ai.input.messages', 'gen_ai.output.messages'],
    on: 'each model call',
    // Where no model call is traced, the agents' own spans are all that the rules can read.
    tests: ofFirstTraced(['model', 'agent'], ({ run, turns }, span) => {
      // Of two spans for one call, only the outer one may have its content.
      const up = run.parent[span]!;
      return hasContent(run, span) || (turns.kinds[up] === 'model' && hasContent(run, up));
    }),
  },
  {
    field: TOOL_CONTENT,
    isForRules: true,
    question: 'Was a call repeated, and did a tool return an error under an OK status?',
    attributes: ['gen_ai.tool.call.arguments', 'gen_ai.tool.call.result'],
    on: 'each tool call',
    tests: (analysis) => each(calls(analysis, 'tool'), (span) => hasToolContent(analysis, span)),
  },
  {
    field: FINISH_REASONS,
    isForRules: true,
    question: 'Was a reply cut short?',
    attributes: ['gen_ai.response.finish_reasons'],
    on: 'each model call',
    tests: ofFirstTraced(['model'], ({ run }, span) => run.facts[span]!.stopReason),
  },
  {
    field: 'Models and tokens',
    question: 'What did each agent cost?',
    attributes: ['gen_ai.request.model', 'gen_ai.usage.input_tokens', 'gen_ai.usage.output_tokens'],
    on: 'each model call',
    tests: ofModelCalls(({ run }, span) => run.facts[span]!.tokens && run.facts[span]!.model),
  },
  {
    field: 'Hand-off payloads',
    question: 'What exactly was forwarded?',
    attributes: [RECORD.handoffPayload],
    on: 'the receiver’s span',
    tests: ofHandoffs(({ evidence }) => evidence === 'recorded'),
  },
  {
    field: 'Delegation reasons',
    question: 'Why was this agent chosen?',
    attributes: [RECORD.delegationReason],
    on: 'the receiver’s span',
    tests: ofHandoffs(({ reason }) => reason),
  },
  {
    field: 'Merge record',
    question: 'Which results were used, dropped or in conflict, and why?',
    attributes: [RECORD.mergeSelected, RECORD.mergeExcluded, RECORD.mergeExclusionReason, RECORD.mergeConflicts],
    on: 'a span where results are combined',
    tests: (analysis) => (needsMerge(analysis) ? [() => analysis.recordedMerges.length] : []),
  },
  {
    field: 'Merge configuration',
    question: 'Which prompt and model made the synthesis?',
    attributes: [RECORD.mergePromptId, RECORD.mergeModelId],
    on: 'the merge span',
    tests: ({ run, recordedMerges }) =>
      each(recordedMerges, ({ span }) => run.facts[span]!.model && run.content(span).references.promptId),
  },
  {
    field: 'Stop reason',
    question: 'Did the run finish, or was it stopped?',
    attributes: [RECORD.stopReason],
    on: 'the root span',
    tests: ({ task }) => [() => task.stopReason],
  },
  {
    field: 'Budget',
    question: 'How close did the run come to its limits?',
    attributes: [RECORD.budgetTokens, RECORD.budgetUsd, RECORD.budgetSeconds],
    on: 'the root span',
    tests: ({ task }) => [() => task.budget],
  },
  {
    field: 'Output hashes',
    question: 'Does a replay give the same output?',
    attributes: [RECORD.outputHash],
    on: 'each model call',
    tests: ofModelCalls(({ run }, span) => run.content(span).references.outputHash),
  },
];

function* runChecks(analysis: Analysis): Work<AuditEntry[]> {
  yield* filledTable(analysis);
  const entries: AuditEntry[] = [];
  for (const { tests, ...entry } of CHECKS) {
    const outcomes = new Set<boolean>();
    for (const test of tests(analysis)) {
      yield;
      outcomes.add(Boolean(test()));
    }
    if (outcomes.size > 0)
      entries.push({ ...entry, status: outcomes.size > 1 ? 'partial' : outcomes.has(true) ? 'recorded' : 'missing' });
  }
  return entries;
}

/** What the rules look for, each with the fields that it cannot do without. */
const SOUGHT: [fault: string, ...fields: string[]][] = [
  ['recorded errors'],
  ['limits'],
  ['errors in tool results', TOOL_CONTENT, TOOL_SPANS],
  ['repeated calls', TOOL_CONTENT, TOOL_SPANS],
  ['cut-off replies', FINISH_REASONS],
  ['loops', PROMPTS, AGENTS],
  ['ignored results', PROMPTS, AGENTS, MODEL_SPANS],
  ['lost fields', PROMPTS, AGENTS],
  ['altered ids', PROMPTS, MODEL_SPANS],
];

/** What the rules could and could not look for, in sentences. No detection is no proof of health where they could not look. */
export interface Coverage {
  checked: string;
  /** Empty if the trace has all that the rules need. */
  unchecked: string;
}

/** `entries` may leave out the fields that are recorded. */
export function coverageOf(entries: readonly AuditEntry[], notices: readonly { type: string }[]): Coverage {
  const gaps = entries.filter(({ isForRules, status }) => isForRules && status !== 'recorded');
  const fieldsThatAre = (wanted: AuditEntry['status']) => gaps.flatMap(({ status, field }) => (status === wanted ? field : []));
  const removed = notices.some(({ type }) => type === 'payloads-gone') ? [PROMPTS, TOOL_CONTENT] : [];
  const [missing, partial] = [fieldsThatAre('missing'), fieldsThatAre('partial')].map((fields) =>
    fields.filter((field) => !removed.includes(field)),
  ) as [string[], string[]];
  const needing = (fields: string[]) =>
    SOUGHT.flatMap(([fault, ...needed]) => (needed.some((field) => fields.includes(field)) ? fault : []));
  const lacking = (fields: string[]) => fields.join('; ').toLowerCase();
  const limited = needing([...removed, ...missing, ...partial]);
  const sentences = [
    removed.length > 0 &&
      `Some rules cannot tell, as the trace lacks the payloads that were removed. Not checked: ${needing(removed).join(', ')}.`,
    missing.length > 0 &&
      `Some rules cannot tell, as the trace lacks ${lacking(missing)}. Not checked: ${needing(missing).join(', ')}.`,
    partial.length > 0 && `Checked in part for ${needing(partial).join(', ')}, as some calls lack ${lacking(partial)}.`,
  ];
  return {
    checked: `Checked for ${SOUGHT.flatMap(([fault]) => (limited.includes(fault) ? [] : fault)).join(', ')}. No rule checks whether the answer is right.`,
    unchecked: sentences.filter(Boolean).join(' '),
  };
}

/** The run record's fields that apply to this run. */
export const audit = perAnalysis((analysis) => inSlices(runChecks(analysis)));
