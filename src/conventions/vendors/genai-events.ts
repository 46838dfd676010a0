import { structured } from '../../json/embedded';
import { asList, asObject, isObject, type Json, type JsonObject } from '../../json/value';
import type { SpanEvent } from '../../trace/span';
import type { Convention } from '../convention';
import { unflatten } from '../fields';

import { readPayload, resultPayload, textPayload } from '../messages/messages';
import { stopReason } from '../stop-reasons';

const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const isChoice = ({ name }: SpanEvent) => name === 'gen_ai.choice';

function inputMessage({ name, attributes }: SpanEvent): JsonObject[] {
  const role = MESSAGE_EVENT.exec(name)?.[1];
  const fields = role && asObject(unflatten(attributes, ''));
  return fields ? [{ ...fields, role, tool_call_id: fields.id }] : [];
}

function outputMessage({ attributes }: SpanEvent): JsonObject {
  const { message, finish_reason } = asObject(unflatten(attributes, ''));
  const whole = structured(message);
  const isWhole = isObject(whole) && (whole === message || whole.role !== undefined);
  return { role: 'assistant', ...(isWhole ? whole : { content: message }), finish_reason };
}

/** AWS's distribution takes a span's messages off it and logs them in one record, each event's fields as a `content`. */
function gathered(events: readonly SpanEvent[], side: 'input' | 'output'): JsonObject[] {
  return events
    .flatMap(({ attributes }) => asList(asObject(attributes.get(side)).messages))
    .map(asObject)
    .map(({ role, content }) => ({
      ...(isObject(content) ? content : { content }),
      role: role === 'unknown' ? (side === 'input' ? 'user' : 'assistant') : role,
    }));
}

/** What that distribution took off a span as its whole input or output, which comes before the messages in it. */
export const gatheredValue = (events: readonly SpanEvent[], side: 'input' | 'output'): Json | undefined =>
  gathered(events, side)[0]?.content;

/** Its list of outputs also holds the model's earlier messages; only the reply is under `message`. */
function gatheredReplies(events: readonly SpanEvent[]): JsonObject[] {
  const outputs = gathered(events, 'output');
  const replies = outputs.filter(({ message }) => message !== undefined);
  return replies.length > 0 ? replies.map((reply) => ({ ...reply, content: reply.message })) : outputs;
}

/** One event per message: the older form of OpenTelemetry GenAI, which Strands still writes. */
export const genAiEvents: Convention = {
  name: 'OpenTelemetry GenAI events',
  keys: /^gen_ai\./,
  describe({ events }, facts) {
    if (events.length > 0) facts.stopReason ??= stopReason(events.findLast(isChoice)?.attributes.get('finish_reason'));
  },
  content({ events }, content, facts) {
    const [inputs, choices] = [[...events.flatMap(inputMessage), ...gathered(events, 'input')], events.filter(isChoice)];
    const replies = gatheredReplies(events);
    if (facts.kind === 'tool') {
      content.input ??= textPayload(inputs[0]?.content);
      content.output ??= resultPayload(choices[0]?.attributes.get('message') ?? replies[0]?.content);
      return;
    }
    if (inputs.length > 0) content.input ??= readPayload(inputs);
    const outputs = [...choices.map(outputMessage), ...replies].filter((message) => message.content || message.tool_calls);
    if (outputs.length > 0) content.output ??= readPayload(outputs);
  },
};
