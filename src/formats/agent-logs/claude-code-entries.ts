import { asList, asNumber, asObject, asText, isObject, isText, plainText, type Json, type JsonObject } from '../../json/value';
import { fromAnyTime } from '../../trace/time';
import type { Entry, Logged, LogRecord, Prompt, Reply } from './log';

/** The tags in which Claude Code writes, in the user's role, what the person did not type. */
const INJECTED =
  /^\s*<(?:task-notification|system-reminder|local-command-\w+|bash-(?:input|stdout|stderr)|ide_\w+|[\w-]+-hook|teammate-message)\b/;
const INTERRUPTED = /^\[Request interrupted by user/;
/** How the result of a call begins that was never carried out. */
const REFUSED =
  /^(?:The user doesn't want to |\[Request interrupted by user|<tool_use_error>(?:Sibling tool call errored|Cancelled: parallel tool call))/;
const COMMAND_OUTPUT = /^\s*<local-command-std/;
/** The name under which Claude Code writes a reply of its own. */
const NO_MODEL = '<synthetic>';

const blocksOf = (content: Json | undefined) =>
  isText(content) ? [{ type: 'text', text: content }] : asList(content).map(asObject);
const wordsOf = (block: JsonObject | undefined) => asText(block?.text) ?? '';
export const blocksWords = (content: Json): string => blocksOf(content).map(wordsOf).join('');
const tagged = (text: string, tag: string) => new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(text)?.[1]?.trim();

/** A slash command as the person typed it. */
function asTyped(block: JsonObject): JsonObject {
  const text = wordsOf(block);
  const command = /^\s*<command-/.test(text) ? tagged(text, 'command-name') : undefined;
  return command ? { type: 'text', text: `${command} ${tagged(text, 'command-args') ?? ''}`.trim() } : block;
}

/** What Claude Code tells an agent when a task in the background ends. For a sub-agent, `result` is its answer. */
function notificationIn(text: string) {
  if (!/^\s*<task-notification>/.test(text)) return undefined;
  const [from, to] = [text.indexOf('<result>'), text.lastIndexOf('</result>')];
  const result = from >= 0 && to > from ? text.slice(from + '<result>'.length, to) : undefined;
  const frame = result === undefined ? text : text.slice(0, from) + text.slice(to);
  return { task: tagged(frame, 'task-id'), call: tagged(frame, 'tool-use-id'), summary: tagged(frame, 'summary'), result };
}

/** The innermost message of an error that wraps the provider's reply. */
function errorMessage(error: JsonObject): string | undefined {
  const inner = isObject(error.error) ? errorMessage(error.error) : undefined;
  return inner ?? plainText(error.message ?? error.status);
}

/** Each record of a reply repeats its usage, which grows. Anthropic counts the cache apart from the input. */
function addUsage({ attributes }: Reply, usage: JsonObject): void {
  const [fresh, read, written] = ['input', 'cache_read_input', 'cache_creation_input'].map((kind) =>
    asNumber(usage[`${kind}_tokens`]),
  );
  const counts = {
    input_tokens: fresh === undefined ? undefined : fresh + (read ?? 0) + (written ?? 0),
    output_tokens: asNumber(usage.output_tokens),
    'cache_read.input_tokens': read,
    'cache_creation.input_tokens': written,
    'cache_creation.ephemeral_1h_input_tokens': asNumber(asObject(usage.cache_creation).ephemeral_1h_input_tokens) || undefined,
  };
  for (const [name, count] of Object.entries(counts)) {
    const key = `gen_ai.usage.${name}`;
    if (count !== undefined) attributes[key] = Math.max(count, asNumber(attributes[key]) ?? 0);
  }
}

/** Reads the records of one agent, in the order in which they were written. */
export class ClaudeEntries {
  readonly entries: Entry[] = [];
  /** By task in the background: the call that started it, as its notification says. */
  readonly notified = new Map<string, string>();
  private readonly replies = new Map<string, Reply>();
  /** By record: the last reply on its branch of the conversation. */
  private readonly branches = new Map<string | undefined, Reply | null>();

  constructor(records: readonly LogRecord[]) {
    for (const record of records) this.read(record);
  }

  private read({ fields, raw }: LogRecord): void {
    const logged = { time: fromAnyTime(fields.timestamp), raw };
    const message = asObject(fields.message);
    const attachment = asObject(fields.attachment);
    const above = fields.parentUuid === null ? null : this.branches.get(asText(fields.parentUuid));
    let branch = above;
    if (fields.type === 'assistant') branch = this.assistant(fields, message, logged) ?? above;
    else if (fields.isCompactSummary === true)
      this.entries.push({ ...logged, type: 'context', role: 'assistant', content: message.content });
    else if (fields.type === 'user') this.user(blocksOf(message.content), logged, fields.isMeta === true, { follows: above });
    else if (attachment.type === 'queued_command') this.user(blocksOf(attachment.prompt), logged, false, { isQueued: true });
    else if (attachment.type === 'file')
      this.entries.push({
        ...logged,
        type: 'context',
        role: 'system',
        content: asObject(asObject(attachment.content).file).content,
      });
    else if (fields.subtype === 'local_command' && COMMAND_OUTPUT.test(asText(fields.content) ?? '')) this.withdrawCommand();
    else if (fields.subtype === 'api_error')
      branch = this.failedCall(errorMessage(asObject(fields.error)) ?? 'API error', logged);
    else if (fields.subtype === 'compact_boundary') {
      this.entries.push({ ...logged, type: 'compaction' });
      branch = null;
    }
    if (branch !== undefined) this.branches.set(asText(fields.uuid), branch);
  }

  private user(blocks: JsonObject[], logged: Logged, isMeta: boolean, how: Pick<Prompt, 'follows' | 'isQueued'>): void {
    const [typed, injected]: [JsonObject[], JsonObject[]] = [[], []];
    const hasResults = blocks.some(({ type }) => type === 'tool_result');
    for (const block of blocks) {
      const text = wordsOf(block);
      if (block.type === 'tool_result') {
        const { content, is_error: isError, tool_use_id: callId } = block;
        const outcome = isError !== true ? undefined : REFUSED.test(blocksWords(content ?? '')) ? 'refused' : 'failed';
        this.entries.push({ ...logged, type: 'result', callId: asText(callId) ?? '', content, outcome });
      } else if (INTERRUPTED.test(text)) this.entries.push({ ...logged, type: 'stop', reason: 'cancelled' });
      else if (this.takeReport(text, logged)) continue;
      else if (isMeta || hasResults || INJECTED.test(text)) injected.push(block);
      else typed.push(asTyped(block));
    }
    if (COMMAND_OUTPUT.test(wordsOf(injected[0]))) this.withdrawCommand();
    if (typed.length > 0) this.entries.push({ ...logged, ...how, type: 'prompt', content: typed });
    if (injected.length > 0) this.entries.push({ ...logged, type: 'context', role: 'system', content: injected });
  }

  /** Whether the text is a notification that brings a sub-agent's answer. */
  private takeReport(text: string, logged: Logged): boolean {
    const { task, call, summary, result } = notificationIn(text) ?? {};
    if (task && call) this.notified.set(task, call);
    if (result === undefined) return false;
    const context = { ...logged, type: 'context', role: 'system' } as const;
    this.entries.push({ ...context, content: summary }, { ...context, content: result, from: task });
    return true;
  }

  private failedCall(error: string, logged: Logged): Reply {
    const reply: Reply = { ...logged, type: 'reply', parts: [], calls: [], attributes: {}, error };
    this.entries.push(reply);
    return reply;
  }

  /** A command that Claude Code answers by itself, such as `/model`, is no request to the agent. */
  private withdrawCommand(): void {
    const last = this.entries.at(-1);
    if (last?.type === 'prompt' && blocksWords(last.content).startsWith('/')) this.entries.pop();
  }

  private assistant(fields: JsonObject, message: JsonObject, logged: Logged): Reply | undefined {
    const blocks = blocksOf(message.content);
    if (fields.isApiErrorMessage === true) return this.failedCall(wordsOf(blocks[0]), logged);
    if (message.model === NO_MODEL) return void this.entries.push({ ...logged, time: undefined, type: 'stop' });
    const key = `${asText(message.id ?? fields.uuid)} ${asText(fields.requestId)}`;
    let reply = this.replies.get(key);
    if (!reply) {
      const attributes = { 'gen_ai.request.model': asText(message.model), 'gen_ai.response.id': asText(message.id) };
      this.replies.set(key, (reply = { ...logged, type: 'reply', parts: [], calls: [], attributes }));
      this.entries.push(reply);
    }
    Object.assign(reply, logged);
    addUsage(reply, asObject(message.usage));
    if (message.stop_reason) reply.attributes['gen_ai.response.finish_reasons'] = [message.stop_reason];
    for (const block of blocks) {
      // Thinking that is withheld leaves only a signature.
      if (block.type === 'thinking' || block.type === 'redacted_thinking') {
        if (block.thinking) reply.parts.push({ type: 'thinking', thinking: block.thinking });
      } else reply.parts.push(block);
      if (block.type === 'tool_use')
        reply.calls.push({ ...logged, id: asText(block.id) ?? '', name: asText(block.name) ?? 'tool', input: block.input });
    }
    // The records of a reply are written one by one, and its calls come last.
    reply.goesOn = message.stop_reason
      ? message.stop_reason === 'tool_use'
      : reply.parts.every((part) => asObject(part).type === 'thinking');
    return reply;
  }
}
