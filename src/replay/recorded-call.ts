import type { Analysis } from '../analysis/analyse';
import { payloadText, type Content } from '../trace/content';
import type { IndexIntoSpans } from '../trace/tree';
import { plural } from '../trace/wording';
import { chatMessages, isSendable } from './chat-messages';
import { offeredTools } from './offered-tools';
import { outputOf } from './output';
import { recordedParameters } from './parameters';

// A mark with a tag was made just now, on the way out, and says nothing about the record.
const REDACTION_MARK = /\[REDACTED\](?![\ue000-\uefff])|__REDACTED__|<redacted>|\[MASKED\]/i;
const NAMES_SIDE = { input: /^true$|input|prompt|instruction/i, output: /^true$|output|completion|result/i };

/** A span may be marked for a header or an address, which leaves its messages whole. */
export const isRedacted = (content: Content, side: 'input' | 'output'): boolean =>
  content.redacted?.some((field) => NAMES_SIDE[side].test(field)) || REDACTION_MARK.test(payloadText(content[side]));

function obstacle(content: Content): string | undefined {
  const { input, references } = content;
  if (content.logged) return 'It comes from a coding agent’s log, which does not hold the whole prompt.';
  if (!input && content.gone)
    return `Its input ${content.gone === 'expired' ? 'has expired from the store' : 'was left out of this export'}.`;
  if (isRedacted(content, 'input')) return 'Its input was redacted, so the exact prompt is not in the record.';
  if (!input && (references.inputRef || references.inputHash))
    return 'Its input is not in the trace: only a hash or a reference is recorded.';
  if (!input) return 'Its input is not recorded. Switch on content capture in the instrumentation, and run the agents again.';
  if (input.cut) return 'Its recorded input is cut off, probably by an attribute length limit.';
  if (input.messages?.some(({ parts }) => !parts.every(isSendable)))
    return 'Its input holds a file that is not recorded, or that is no image.';
  return undefined;
}

export function recordedCall(analysis: Analysis, span: IndexIntoSpans) {
  const { run } = analysis;
  const content = run.content(span);
  const { input } = content;
  const { messages, gaps } = chatMessages(
    input?.messages ?? (input ? [{ role: 'user', parts: [{ type: 'text', text: input.text }] }] : []),
  );
  const { tools, isInferred } = offeredTools(analysis, span);
  const { dropped } = run.spans[span]!;
  if (input?.text !== undefined) gaps.push('The input is recorded as one text, which is sent as the user’s message.');
  if (isInferred) gaps.push('Tool definitions are not recorded in full, so they are inferred from the calls that the turn made.');
  if (dropped > 0)
    gaps.push(`The emitter dropped ${plural(dropped, 'attribute or event', 'attributes or events')}, which may have held input.`);
  return {
    span,
    /** The model is empty where it is not recorded. */
    request: {
      model: run.facts[span]!.model ?? '',
      messages,
      tools,
      parameters: recordedParameters(content.settings, Boolean(tools)),
    },
    output: outputOf(content.output),
    /** Where the request is known, or may be expected, to differ from the one that was really made. */
    gaps,
    /** Why it cannot be sent again. */
    blocked: obstacle(content) ?? (messages.length === 0 ? 'Its recorded input is empty.' : undefined),
  };
}

/** A model call as the record has it, in the form in which it can be sent again. */
export type RecordedCall = ReturnType<typeof recordedCall>;
