import type { Analysis } from '../../analysis/analyse';
import { timelineOf } from '../../analysis/turns/timeline';
import type { Quote } from '../../analysis/turns/turn-text';
import { finderOf } from '../../analysis/values/finder';
import type { IndexIntoSpans } from '../../trace/tree';
import type { ChatMessage, Output, ToolCall } from '../chat';
import { chatMessages } from '../chat-messages';
import { modelCallsOf } from '../model-calls';
import { outputAt, outputOf } from '../output';
import { recordedCall, type RecordedCall } from '../recorded-call';
import { isHandoffTool, recordedResult } from './recorded-tools';
import { Replacements, textFields, type Replacement } from './replacements';

const MAX_RERUN_CALLS = 40;

/** Which calls a corrected output can reach, known before anything is sent. */
export interface SubstitutionPlan {
  /** The output to be replaced, and the span that holds it. */
  source: Quote & Omit<Replacement, 'before' | 'after'>;
  /** Where the source is a tool's result: the call that asked for it, if that is to be corrected too. */
  request?: ToolCall;
  /** In order of start. One whose prompt turns out not to change is not made again. */
  calls: RecordedCall[];
  /** Later calls without a recorded input, which may have consumed the output too. */
  unreadable: number;
}

function promptAt({ run }: Analysis, span: IndexIntoSpans | undefined): ChatMessage[] {
  const input = span === undefined ? undefined : run.content(span).input;
  return input?.messages ? chatMessages(input.messages).messages : input ? [{ role: 'user', content: input.text }] : [];
}

/** The hand-off briefs in a call's output: each whole, and its text fields, which the receiver may get one by one. */
function briefsIn(analysis: Analysis, { output }: RecordedCall): string[] {
  const briefs = output?.calls.filter(({ name }) => isHandoffTool(analysis, name)) ?? [];
  return briefs.flatMap(({ arguments: text }) => (textFields(text).size > 0 ? [text, ...textFields(text).values()] : []));
}

/** The call in an output that holds `value`, where the output's words do not. */
function callHolding(said: Output | undefined, value: string | undefined): ToolCall | undefined {
  const find = finderOf(value ?? '');
  return said && find(said.text).length === 0 ? said.calls.find((call) => find(call.arguments).length > 0) : undefined;
}

/** The plan, or why there can be none. `value` is what is wrong in the output, and picks the part of it that is replaced. */
export function planSubstitution(analysis: Analysis, span: IndexIntoSpans, value?: string): SubstitutionPlan | string {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const found = outputAt(analysis, span);
  if (!found?.text.trim()) return 'Its output is not recorded, so it cannot be found in later prompts.';
  const { output, toolCallId } = run.content(found.span);
  if (output?.cut) return 'Its recorded output is cut off, so it cannot be found whole in later prompts.';
  const said = outputOf(output);
  const request = callHolding(said, value);
  const asked = request ?? (said?.text.trim() ? undefined : said?.calls.at(-1));
  const result = asked && !isHandoffTool(analysis, asked.name) ? recordedResult(analysis, found.span, asked) : undefined;
  if (request && result?.span !== undefined) {
    const plan = planSubstitution(analysis, result.span);
    return typeof plan === 'string' ? plan : { ...plan, request };
  }
  if (result) return `Its output is a call of ${asked!.name}, and tools are never run. Substitute that tool’s result instead.`;
  const source = request ? { ...found, text: request.arguments } : found;

  const isModel = turns.kinds[found.span] === 'model';
  const before = promptAt(analysis, isModel ? found.span : timeline.callBefore(turns.turnOf[found.span], found.span));
  const later = modelCallsOf(analysis).filter((call) => timeline.follows(call, found.span));
  const plan: SubstitutionPlan = { source: { ...source, older: before }, calls: [], unreadable: 0 };

  // Supposing that every output changes shows the farthest that the correction can reach.
  const reach = new Replacements();
  reach.add({ before: source.text, after: '', older: plan.source.older });
  for (const index of later) {
    const prompt = promptAt(analysis, index);
    if (prompt.length === 0) plan.unreadable++;
    if (!reach.applyTo(prompt)) continue;
    // Prompts may number their calls in another way than tool spans do, and then the id tells nothing.
    if (!isModel && prompt.some(({ tool_call_id: id }) => id && id === toolCallId)) plan.source.callId = toolCallId;
    const call = recordedCall(analysis, index);
    if (plan.calls.push(call) > MAX_RERUN_CALLS)
      return `More than ${MAX_RERUN_CALLS} later model calls depend on it, which is the limit. Substitute a later step.`;
    for (const text of [call.output?.text ?? '', ...briefsIn(analysis, call)])
      reach.add({ before: text, after: '', older: prompt });
  }
  if (plan.calls.length > 0) return plan;
  return plan.unreadable > 0
    ? 'No later prompt is seen to hold its output, and some later model calls have no recorded input.'
    : 'No later model call has its output in the prompt, so correcting it would change none.';
}
