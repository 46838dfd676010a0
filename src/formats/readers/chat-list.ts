import { asList, asText, isObject, stringify, type Json, type JsonObject } from '../../json/value';
import { RECORD } from '../../record/attributes';
import { derivedId } from '../../trace/ids';
import { createSpan, type Span } from '../../trace/span';
import { attributesOf, filled } from '../attribute-set';
import {
  callsIn,
  isCallItem,
  isMessage,
  labelOf,
  resultIn,
  speakerOf,
  spoken,
  type Speaker,
  type ToolCall,
  type ToolResult,
} from './chat-message';
import { usageAttributes } from './token-usage';

const LIST_KEYS = ['messages', 'history', 'traj', 'trajectory', 'conversation', 'conversations', 'chat_history', 'turns'];

interface Conversation {
  messages: JsonObject[];
  /** The only field read beside the messages. Data sets keep their labels and answers there too. */
  question?: Json;
}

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

/** Turns a conversation's messages, given in order, into what each step did. */
class Steps {
  private openCalls: ToolCall[] = [];
  private lastAgent: string | undefined;
  private lastReply: JsonObject | undefined;
  /** What users, the system and tools have said since the last reply. */
  private prompts: JsonObject[] = [];
  /** By agent: the message that was addressed to it and that it has not answered. */
  private readonly addressed = new Map<string, JsonObject>();

  /** Names the span and gives its attributes. */
  describe(message: JsonObject, span: Span): JsonObject {
    const speaker = speakerOf(message);
    if (speaker.role === 'assistant') return this.reply(message, speaker, span);
    const prompt = spoken(message, speaker);
    this.prompts.push(prompt);
    const result = resultIn(message, speaker.role);
    if (result) return this.toolStep(message, result, span);
    span.name = speaker.role;
    return { 'gen_ai.operation.name': 'agent_step', 'gen_ai.input.messages': [prompt] };
  }

  private reply(message: JsonObject, speaker: Speaker, span: Span): JsonObject {
    const agent = speaker.agent ?? (isCallItem(message) ? this.lastAgent : undefined) ?? 'assistant';
    const request = this.addressed.get(agent);
    const other = request ?? (this.prompts.length === 0 && agent !== this.lastAgent ? this.lastReply : undefined);
    const input = other ? [other, ...this.prompts] : this.prompts;
    this.addressed.delete(agent);
    this.prompts = [];
    this.lastAgent = agent;
    this.lastReply = spoken(message, speaker);
    if (speaker.addressee) this.addressed.set(speaker.addressee, this.lastReply);
    // A call that was never answered must not claim a later call's result.
    this.openCalls = [...(isCallItem(message) ? this.openCalls : []), ...callsIn(message)];
    span.name = labelOf(message) ?? agent;
    return {
      'gen_ai.operation.name': 'chat',
      'gen_ai.agent.name': agent,
      'gen_ai.request.model': asText(message.model),
      'gen_ai.input.messages': filled(input),
      'gen_ai.output.messages': [this.lastReply],
      'gen_ai.transfer.target.name': speaker.addressee,
      'gen_ai.transfer.mode': speaker.addressee && 'return_to_caller',
      [RECORD.handoffPayload]: request?.content,
      ...usageAttributes(message.usage ?? message.usage_metadata ?? message.models_usage),
    };
  }

  private toolStep(message: JsonObject, result: ToolResult, span: Span): JsonObject {
    const at = this.openCalls.findIndex(({ id }) => id === result.id || result.id === undefined);
    const call = at < 0 ? undefined : this.openCalls.splice(at, 1)[0];
    span.name = call?.name ?? asText(message.name) ?? 'tool';
    if (result.failed) span.status = 'error';
    return {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.agent.name': this.lastAgent,
      'gen_ai.tool.name': span.name,
      'gen_ai.tool.call.id': result.id,
      'gen_ai.tool.call.arguments': call?.input,
      'gen_ai.tool.call.result': result.output,
    };
  }
}

function readConversation({ messages, question }: Conversation, ordinal: number): Span[] {
  // File names repeat between folders, so the id comes from all that the messages hold.
  const traceId = derivedId(stringify([ordinal, question ?? null, messages]), 32);
  const steps = new Steps();
  return messages.map((message, index) => {
    const span = createSpan(traceId, `step-${index}`, '');
    span.attributes = attributesOf({ ...steps.describe(message, span), [RECORD.taskGoal]: index === 0 ? question : undefined });
    span.sequence = index;
    span.raw = { text: () => stringify(message) };
    return span;
  });
}

/** Reads documents that are, or hold, plain lists of chat messages. Message `i` becomes the untimed span `step-i`. */
export function chatSpans(documents: Json[]): Span[] {
  return conversationsIn(documents).flatMap(readConversation);
}
