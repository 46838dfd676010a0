import { perAnalysis, type Analysis } from '../../analysis/analyse';
import { timelineOf } from '../../analysis/turns/timeline';
import { payloadText } from '../../trace/content';
import { nameKey } from '../../trace/ids';
import type { IndexIntoSpans } from '../../trace/tree';
import type { ToolCall } from '../chat';
import { chatMessages, textsIn } from '../chat-messages';
import { callsInTurn } from '../model-calls';
import { callText } from '../output';
import { isRedacted } from '../recorded-call';

const handoffTools = perAnalysis(
  ({ run, turns, handoffs }) =>
    new Set(
      handoffs
        .flatMap(({ calls, to }) => [turns.agents.names[to]!, ...calls.flatMap((call) => run.facts[call]!.tool ?? [])])
        .map(nameKey),
    ),
);

/** Whether a tool only passes work to another agent, whose model calls can be made again. */
export const isHandoffTool = (analysis: Analysis, name: string): boolean =>
  handoffTools(analysis).has(nameKey(name)) || handoffTools(analysis).has(nameKey(name.replace(/^(?:transfer|handoff)_to_/, '')));

export interface RecordedResult {
  text: string;
  callId?: string;
  /** The tool's span, where it has one. */
  span?: IndexIntoSpans;
}

/**
 * What the record says that a call returned to the agent of `asker`, a model call. Where it was made
 * several times, the first result after `asker` counts, else the last before it.
 */
export function recordedResult(analysis: Analysis, asker: IndexIntoSpans, call: ToolCall): RecordedResult | undefined {
  const { run, turns } = analysis;
  const { byStart } = timelineOf(analysis);
  const wanted = callText(call);
  const agent = turns.turnOf[asker]?.agent;
  const spans = run.facts.flatMap(({ tool }, span) => {
    if (tool !== call.name || turns.kinds[span] !== 'tool' || turns.turnOf[span]?.agent !== agent) return [];
    const content = run.content(span);
    const isUsable = content.output && !content.output.cut && !isRedacted(content, 'output');
    return isUsable && callText({ name: tool, arguments: payloadText(content.input) }) === wanted ? span : [];
  });
  const span = spans.sort(byStart).find((other) => byStart(other, asker) > 0) ?? spans.at(-1);
  if (span !== undefined) return { text: payloadText(run.content(span).output), callId: run.content(span).toolCallId, span };

  // Without tool spans, the turn's last prompt still holds its calls and their results.
  const last = run.content(callsInTurn(analysis, asker).at(-1) ?? asker);
  const { messages } = chatMessages(isRedacted(last, 'input') ? [] : (last.input?.messages ?? []));
  const callId = messages
    .flatMap(({ tool_calls: calls = [] }) => calls)
    .findLast((made) => callText(made.function) === wanted)?.id;
  const result = messages.find((message) => callId && message.tool_call_id === callId);
  return result && { text: textsIn(result).join('\n'), callId };
}
