import { structured, wasCut } from '../json/embedded';
import { plainText } from '../json/stringify';
import { asList, asObject, asText, isObject, type Json, type JsonObject } from '../json/value';
import type { Message, Part, Payload } from '../trace/content';
import { isPart, readPart, toolCall, toolResult } from './message-parts';
import { stopReason } from './stop-reasons';

const ROLES = new Map([
  ['human', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['developer', 'system'],
  ['function', 'tool'],
]);

function partsOf(message: JsonObject, role: string): Part[] {
  const body = message.parts ?? message.content;
  if (role === 'tool' && !asList(body).some((block) => isPart(asObject(block))))
    return [toolResult({ ...message, id: undefined, content: body })];
  const thought = asText(message.reasoning_content ?? message.reasoning);
  return [
    ...(thought ? [{ type: 'reasoning', text: thought } as const] : []),
    ...(Array.isArray(body) ? body : body == null || body === '' ? [] : [body]).map(readPart),
    ...asList(message.tool_calls).map((call) => toolCall(asObject(call))),
  ];
}

/** One message in any provider's shape, or `undefined` for a value that is no message. */
export function readMessage(value: Json | undefined): Message | undefined {
  if (!isObject(value)) return undefined;
  const written = asText(value.role);
  if (written === undefined) {
    // The Responses API lists calls, results and reasoning beside the messages.
    if (!isPart(value)) return undefined;
    const part = readPart(value);
    return { role: part.type === 'tool-result' ? 'tool' : 'assistant', parts: [part] };
  }
  const role = ROLES.get(written) ?? written;
  if (!['parts', 'content', 'tool_calls'].some((key) => key in value) && !['assistant', 'user', 'system', 'tool'].includes(role))
    return undefined;
  return { role, name: asText(value.name), parts: partsOf(value, role), finishReason: stopReason(value.finish_reason) };
}

/** A list of messages, a single one, or an object that holds nothing else but them. */
function readConversation(value: Json | undefined, isCut: boolean): Message[] | undefined {
  const list = isObject(value) && Object.keys(value).length === 1 ? (value.messages ?? value) : value;
  const items = Array.isArray(list) ? list : [list];
  const messages = items.map(readMessage);
  if (isCut && !messages.at(-1)) messages.pop();
  const hasRole = items.some(
    (item) => asObject(item).role !== undefined || asText(asObject(item).type)?.startsWith('function_call'),
  );
  return hasRole && messages.length > 0 && messages.every((message) => message !== undefined) ? messages : undefined;
}

/** A value that is no conversation, such as a tool's arguments, exactly as recorded. */
export function textPayload(recorded: Json | undefined): Payload | undefined {
  const text = plainText(recorded);
  return text ? { text } : undefined;
}

/** A conversation where the value is one, else the value as text. */
export function readPayload(recorded: Json | undefined): Payload | undefined {
  const value = structured(recorded);
  const cut = wasCut(value) || undefined;
  const messages = readConversation(value, cut === true);
  const payload = messages ? { messages } : textPayload(recorded);
  return payload && { ...payload, cut };
}

/** Puts separately recorded instructions in front of a conversation that lacks them. */
export function withInstructions(payload: Payload | undefined, recorded: Json | undefined): Payload | undefined {
  const instructions = structured(recorded);
  if (!instructions || payload?.text !== undefined || payload?.messages[0]?.role === 'system') return payload;
  const parts = (Array.isArray(instructions) ? instructions : [instructions]).map(readPart);
  return { messages: [{ role: 'system', parts }, ...(payload?.messages ?? [])], cut: payload?.cut };
}
