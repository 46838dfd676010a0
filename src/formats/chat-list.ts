import { stringify } from '../json/stringify';
import { asList, asObject, asText, isObject, type Json, type JsonObject } from '../json/value';
import { derivedId } from '../trace/ids';
import { createSpan, type Span } from '../trace/span';
import { attributesOf, filled } from './attribute-set';
import { usageAttributes } from './token-usage';

const LIST_KEYS = ['messages', 'history', 'traj', 'trajectory', 'conversation', 'conversations', 'chat_history'];
const SPEAKER_KEYS = ['name', 'speaker', 'sender', 'source', 'agent', 'author', 'from'];
const TEXT_KEYS = ['content', 'parts', 'text', 'message', 'value'];
const ROLES = new Map(
  Object.entries({
    user: 'user',
    human: 'user',
    assistant: 'assistant',
    ai: 'assistant',
    gpt: 'assistant',
    model: 'assistant',
    system: 'system',
    developer: 'system',
    tool: 'tool',
    function: 'tool',
  }),
);
/** Magentic-One adds to the speaker what a message is for: `Orchestrator (thought)`, `Orchestrator (-> WebSurfer)`. */
const ANNOTATED = /^(.+?) \((?:(?:->|→)\s*(.+)|.*)\)$/;

interface Conversation {
  messages: JsonObject[];
  /** The only field read beside the messages. Data sets keep their labels and answers there too. */
  question?: Json;
}

const first = (message: JsonObject, keys: string[]) => keys.map((key) => message[key]).find((value) => value != null);
const roleLabel = (message: JsonObject) =>
  asText(message.role) ?? (ROLES.has(message.type as string) ? asText(message.type) : undefined);
const isCallItem = ({ type }: JsonObject) => type === 'function_call' || type === 'function_call_output' || type === 'reasoning';

const isMessage = (value: Json): value is JsonObject =>
  isObject(value) &&
  (isCallItem(value) ||
    (roleLabel(value)
      ? [...TEXT_KEYS, 'tool_calls', 'function_call'].some((key) => key in value)
      : asText(first(value, SPEAKER_KEYS)) !== undefined &&
        (['content', 'text', 'message'].some((key) => key in value) || ('from' in value && 'value' in value))));

/** A stray entry does not spoil a list, and still counts as a step, so that the steps keep their numbers. */
function asMessages(list: readonly Json[]): JsonObject[] | undefined {
  if (list.filter(isMessage).length * 2 <= list.length) return undefined;
  return list.map((item) => (isObject(item) ? item : { content: item }));
}

function conversationsIn(value: Json | undefined): Conversation[] {
  if (Array.isArray(value)) {
    const messages = asMessages(value);
    return messages ? [{ messages }] : value.flatMap(conversationsIn);
  }
  if (!isObject(value)) return [];
  const messages = LIST_KEYS.map((key) => asMessages(asList(value[key]))).find(Boolean);
  return messages ? [{ messages, question: value.question }] : conversationsIn(value.data);
}

interface Speaker {
  role: string;
  /** `undefined` for the user and the system, who are no agents. */
  agent: string | undefined;
  addressee: string | undefined;
}

function speakerOf(message: JsonObject): Speaker {
  if (isCallItem(message))
    return { role: message.type === 'function_call_output' ? 'tool' : 'assistant', agent: undefined, addressee: undefined };
  const [label, name] = [roleLabel(message), asText(first(message, SPEAKER_KEYS))];
  const role = ROLES.get(label?.toLowerCase() ?? '');
  if (role === 'tool' || role === 'system') return { role, agent: undefined, addressee: undefined };
  const written = name ?? label ?? '';
  const [, speaker = written, addressee = asText(message.recipient ?? message.to)] = ANNOTATED.exec(written) ?? [];
  // In a group chat, every speaker but one has the role `user`, so the name decides.
  const named = ROLES.get(speaker.toLowerCase()) ?? 'assistant';
  return { role: named, agent: named === 'assistant' && speaker !== 'assistant' && speaker ? speaker : undefined, addressee };
}

/** The tool calls that a message asks for, in OpenAI's, LangChain's or Anthropic's shape. */
function callsIn(message: JsonObject): { id: string | undefined; name: string | undefined; input: Json | undefined }[] {
  const blocks = asList(message.content).filter((block) => asObject(block).type === 'tool_use');
  const single = message.type === 'function_call' ? message : message.function_call;
  return [...asList(message.tool_calls), ...blocks, ...(single ? [single] : [])].map(asObject).map((call) => {
    const { name, arguments: input = call.args ?? call.input } = asObject(call.function ?? call);
    return { id: asText(call.call_id ?? call.id), name: asText(name), input };
  });
}

/** The result that a message carries, if that is all it does. Anthropic sends results as the user. */
function resultIn(
  message: JsonObject,
  role: string,
): { id: string | undefined; output: Json | undefined; failed: boolean } | undefined {
  if (role === 'tool')
    return {
      id: asText(message.tool_call_id ?? message.call_id),
      output: first(message, [...TEXT_KEYS, 'output']),
      failed: message.status === 'error',
    };
  const blocks = asList(message.content).map(asObject);
  if (blocks.length === 0 || blocks.some(({ type }) => type !== 'tool_result')) return undefined;
  const output = blocks.length === 1 ? blocks[0]!.content : blocks;
  return { id: asText(blocks[0]!.tool_use_id), output, failed: blocks.some((block) => block.is_error === true) };
}

function readConversation({ messages, question }: Conversation, ordinal: number): Span[] {
  // File names repeat between folders, so the id comes from what was said.
  const said = messages.map((message) => asText(first(message, TEXT_KEYS)) ?? '');
  const traceId = derivedId([ordinal, ...said].join('\n'), 32);
  const firstUser = messages.find((message) => speakerOf(message).role === 'user');
  const goal = question ?? (firstUser && asText(first(firstUser, TEXT_KEYS)));
  const openCalls: ReturnType<typeof callsIn> = [];
  let caller: string | undefined;
  let prompts: Json[] = [];
  let previous: Json | undefined;

  return messages.map((message, index) => {
    const { role, agent, addressee } = speakerOf(message);
    const span = createSpan(traceId, `step-${index}`, '');
    const result = resultIn(message, role);
    const { tool_calls, function_call, finish_reason } = message;
    const spoken: JsonObject = isCallItem(message)
      ? message
      : {
          role: result ? 'tool' : role,
          name: agent,
          content: first(message, TEXT_KEYS) ?? null,
          tool_calls: filled(tool_calls),
          function_call: filled(function_call),
          finish_reason,
        };
    let fields: JsonObject;
    if (result) {
      const at = openCalls.findIndex(({ id }) => id === result.id || result.id === undefined);
      const call = at < 0 ? undefined : openCalls.splice(at, 1)[0];
      span.name = asText(message.name) ?? call?.name ?? 'tool';
      if (result.failed) span.status = 'error';
      fields = {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.agent.name': caller,
        'gen_ai.tool.name': span.name,
        'gen_ai.tool.call.id': result.id,
        'gen_ai.tool.call.arguments': call?.input,
        'gen_ai.tool.call.result': result.output,
      };
      spoken.tool_call_id = result.id;
    } else if (role === 'assistant') {
      caller = agent ?? (isCallItem(message) ? caller : undefined) ?? 'assistant';
      const calls = callsIn(message);
      // A call that was never answered must not claim a later call's result.
      if (!isCallItem(message)) openCalls.length = 0;
      openCalls.push(...calls);
      span.name = asText(first(message, SPEAKER_KEYS.slice(isCallItem(message) ? 1 : 0))) ?? roleLabel(message) ?? caller;
      fields = {
        'gen_ai.operation.name': 'chat',
        'gen_ai.agent.name': caller,
        'gen_ai.request.model': asText(message.model),
        'gen_ai.input.messages': filled(prompts) ?? (previous && [previous]),
        'gen_ai.output.messages': [spoken],
        'gen_ai.transfer.target.name': addressee,
        'gen_ai.transfer.mode': addressee && 'return_to_caller',
        ...usageAttributes(message.usage ?? message.usage_metadata ?? message.models_usage),
      };
    } else {
      span.name = role;
      fields = { 'gen_ai.operation.name': 'agent_step', 'gen_ai.input.messages': [spoken] };
    }
    if (role === 'assistant') [prompts, previous] = [[], spoken];
    else prompts.push(spoken);
    span.attributes = attributesOf({ ...fields, 'task.goal': index === 0 ? goal : undefined });
    span.sequence = index;
    span.raw = { text: () => stringify(message) };
    return span;
  });
}

/** Reads documents that are, or hold, plain lists of chat messages. Message `i` becomes the untimed span `step-i`. */
export function chatSpans(documents: Json[]): Span[] {
  return conversationsIn(documents).flatMap(readConversation);
}
