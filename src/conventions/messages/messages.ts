import { byWord } from '../../json/collections';
import { parseEmbedded, structured, wasCut } from '../../json/embedded';
import { asList, asObject, asText, isObject, isText, plainText, type Json, type JsonObject } from '../../json/value';
import { partText, type Message, type Part, type Payload } from '../../trace/content';
import { finishReasonOf } from '../stop-reasons';
import { isPart, readPart, resultText, toolCall, toolResult } from './message-parts';
import { growingList, messageTextOf } from './resent';

const MESSAGE_CLASS = /^(human|ai|system|tool|function|chat)(?:Message(?:Chunk)?)?$/i;
const TUPLE_ROLE = /^(?:human|user|ai|assistant|system)$/;

/** A LangChain message, in any of its serialised forms, as an ordinary message with a role. */
function fromLangChain(value: Json | undefined): JsonObject | undefined {
  if (Array.isArray(value)) {
    const [role, content] = value;
    return value.length === 2 && isText(content) && TUPLE_ROLE.test(asText(role) ?? '') ? { role, content } : undefined;
  }
  if (!isObject(value)) return undefined;
  const kind = MESSAGE_CLASS.exec(asText(value.lc ? asList(value.id).at(-1) : value.type) ?? '')?.[1];
  const fields = [value.kwargs, value.data].find(isObject) ?? value;
  if (!kind || fields.content === undefined) return undefined;
  return { ...asObject(fields.response_metadata), ...fields, role: fields.role ?? kind.toLowerCase() };
}

const ROLES = byWord({ user: 'human', assistant: 'ai model tool-call', system: 'developer', tool: 'function tool-response' });

/** Google ADK restates other agents' turns as the user's, after these words. */
const RESTATED = 'For context:';
const USUAL_ROLES = ['assistant', 'user', 'system', 'tool'];

const isBlock = (value: Json) => isObject(value) && (isPart(value) || /^(?:text|json)$/.test(Object.keys(value).join()));

/** Strands and OpenLLMetry write a message's blocks as JSON text. Any other text is what was said, even if it is JSON. */
function blocksIn(body: Json | undefined): Json | undefined {
  const text = isText(body) ? messageTextOf(body) : undefined;
  const blocks = text?.startsWith('[{') ? parseEmbedded(text) : undefined;
  return asList(blocks).some(isBlock) ? blocks : (text ?? body);
}

function partsOf(message: JsonObject, role: string): Part[] {
  const body = blocksIn(message.parts ?? message.content ?? message.text);
  const blocks = (Array.isArray(body) ? body : body == null ? [] : [body]).map(readPart);
  if (role === 'tool' && !blocks.some(({ type }) => type === 'tool-result' || type === 'media'))
    return [toolResult({ ...message, id: undefined, content: message.parts ? blocks.map(partText).join('\n') : body })];
  const extra = asObject(message.additional_kwargs);
  const thought = asText(message.reasoning_content ?? message.reasoning ?? extra.reasoning_content);
  const lists = [message.tool_calls, message.toolCalls, extra.tool_calls].map((calls) => asList(structured(calls)));
  const listed = lists.find(({ length }) => length > 0) ?? [];
  // LangChain lists an Anthropic model's calls twice: among the blocks and beside them.
  const calls = blocks.some(({ type }) => type === 'tool-call') ? [] : listed.map((call) => toolCall(asObject(call)));
  return [
    ...(thought ? [{ type: 'reasoning', text: thought } as const] : []),
    ...blocks.filter((part) => part.type !== 'text' || part.text !== ''),
    ...calls,
  ];
}

/** One message in any provider's shape, or `undefined` for a value that is no message. */
export function readMessage(recorded: Json | undefined): Message | undefined {
  const value = fromLangChain(recorded) ?? recorded;
  if (!isObject(value)) return undefined;
  const written = asText(value.role);
  if (written === undefined) {
    // The Responses API lists calls, results and reasoning beside the messages.
    if (!isPart(value)) return undefined;
    const part = readPart(value);
    return { role: part.type === 'tool-result' ? 'tool' : 'assistant', parts: [part] };
  }
  const role = ROLES.get(written) ?? written;
  if (!['parts', 'content', 'tool_calls'].some((key) => key in value) && !USUAL_ROLES.includes(role)) return undefined;
  const parts = partsOf(value, role);
  // Anthropic, Gemini and Bedrock send tool results in the user's name.
  const isResults = parts.length > 0 && parts.every(({ type }) => type === 'tool-result');
  const message = { role: isResults ? 'tool' : role, name: asText(value.name), parts, finishReason: finishReasonOf(value) };
  return role === 'user' && parts[0]?.type === 'text' && parts[0].text.startsWith(RESTATED)
    ? { ...message, isRestated: true }
    : message;
}

/** A list of messages, or a single one. */
function readConversation(value: Json | undefined, isCut: boolean): Message[] | undefined {
  let list = value;
  // LangChain wraps a model's messages in a batch of one.
  if (Array.isArray(list) && list.length === 1 && asList(list[0]).some(isObject)) list = list[0];
  const items = Array.isArray(list) ? list : [list];
  const messages = items.map(readMessage);
  if (isCut && !messages.at(-1)) messages.pop();
  const hasRole = items.some(
    (item) => !isPart(asObject(item)) || asObject(item).role || asText(asObject(item).type)?.startsWith('function_call'),
  );
  return hasRole && messages.length > 0 && messages.every((message) => message !== undefined) ? messages : undefined;
}

/** A graph's state: its messages, after whatever else it holds. */
function readState(value: Json | undefined, isCut: boolean): Message[] | undefined {
  // A LangGraph `Command` holds its change of state under `update`.
  const { update, goto, resume, new_message: request } = asObject(value);
  // A `Command` that resumes a paused graph holds the person's reply, and Google ADK's runner is given one message.
  if (resume != null && goto !== undefined && !update)
    return [{ role: 'user', parts: [{ type: 'text', text: plainText(resume)! }] }];
  if (request) return readConversation(request, isCut);
  const { messages, ...others }: JsonObject = goto && isObject(update) ? { goto, ...update } : asObject(value);
  // LangGraph takes one `(role, text)` pair in place of a list.
  const conversation = messages ? readConversation(fromLangChain(messages) ?? messages, isCut) : undefined;
  if (!conversation || Object.keys(others).length === 0) return conversation;
  return [{ role: 'state', parts: [{ type: 'text', text: plainText(others)! }] }, ...conversation];
}

/** Several emitters JSON-encode every value, plain text included. */
export function unquoted(text: string | undefined): string | undefined {
  const list = text?.startsWith('"') && text.endsWith('"') ? asList(parseEmbedded(`[${text}]`)) : [];
  return list.length === 1 ? asText(list[0]) : text;
}

/** A value that is no conversation, such as a tool's arguments. */
export function textPayload(recorded: Json | undefined): Payload | undefined {
  const text = unquoted(plainText(recorded));
  return text ? { text } : undefined;
}

/** A tool's result, out of its blocks if it came in some. */
export const resultPayload = (recorded: Json | undefined): Payload | undefined => textPayload(resultText(blocksIn(recorded)));

/** A conversation where the value is one, else the value as text. */
export function readPayload(recorded: Json | undefined): Payload | undefined {
  const grown = growingList(recorded, (items) => readConversation([...items], false));
  if (grown) return { messages: grown, cut: undefined };
  const once = structured(recorded);
  const value = typeof once === 'string' && once.startsWith('"') ? structured(unquoted(once)) : once;
  const cut = wasCut(value) || undefined;
  const messages = readConversation(value, cut === true) ?? readState(value, cut === true);
  const payload = messages ? { messages } : textPayload(recorded);
  return payload && { ...payload, cut };
}

/** Puts separately recorded instructions in front of a conversation that lacks them. */
export function withInstructions(payload: Payload | undefined, recorded: Json | undefined): Payload | undefined {
  const instructions = structured(recorded);
  if (!instructions || payload?.text !== undefined || payload?.messages[0]?.role === 'system') return payload;
  const blocks = asObject(instructions).parts ?? instructions;
  const parts = (Array.isArray(blocks) ? blocks : [blocks]).map(readPart);
  return { messages: [{ role: 'system', parts }, ...(payload?.messages ?? [])], cut: payload?.cut };
}
