import { asList, asNumber, asObject, asText, isText, type Json, type JsonObject } from '../../json/value';
import { fromAnyTime } from '../../trace/time';
import type { Entry, Logged, LogRecord, Prompt, Reply } from './log';

/** The tags in which Claude Code writes, in the user's role, what the person did not type. */
const INJECTED =
  /^\s*<(?:task-notification|system-reminder|local-command-\w+|bash-(?:input|stdout|stderr)|ide_\w+|[\w-]+-hook|teammate-message)\b/;
const INTERRUPTED = /^\[Request interrupted by user/;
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
  };
  for (const [name, count] of Object.entries(counts)) {
    const key = `gen_ai.usage.${name}`;
    if (count !== undefined) attributes[key] = Math.max(count, asNumber(attributes[key]) ?? 0);
  }
}

/** Reads the records of one agent, in the order in which they were written. */
export class ClaudeEntries {
  readonly entries: Entry[] = [];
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
    const above = this.branches.get(asText(fields.parentUuid));
    let branch = above;
    if (fields.type === 'assistant') branch = this.assistant(fields, message, logged) ?? above;
    else if (fields.isCompactSummary === true)
      this.entries.push({ ...logged, type: 'context', role: 'assistant', content: message.content });
    else if (fields.type === 'user') this.user(blocksOf(message.content), logged, fields.isMeta === true, { follows: above });
    else if (attachment.type === 'queued_command') this.user(blocksOf(attachment.prompt), logged, false, { isQueued: true });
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
        const [callId, hasFailed] = [asText(block.tool_use_id) ?? '', block.is_error === true || undefined];
        this.entries.push({ ...logged, type: 'result', callId, content: block.content, hasFailed });
      } else if (INTERRUPTED.test(text)) this.entries.push({ ...logged, type: 'stop', reason: 'cancelled' });
      else if (isMeta || hasResults || INJECTED.test(text)) injected.push(block);
      else typed.push(asTyped(block));
    }
    if (/^\s*<local-command-std/.test(wordsOf(injected[0]))) this.withdrawCommand();
    if (typed.length > 0) this.entries.push({ ...logged, ...how, type: 'prompt', content: typed });
    if (injected.length > 0) this.entries.push({ ...logged, type: 'context', role: 'system', content: injected });
  }

  /** A command that Claude Code answers by itself, such as `/model`, is no request to the agent. */
  private withdrawCommand(): void {
    const last = this.entries.at(-1);
    if (last?.type === 'prompt' && blocksWords(last.content).startsWith('/')) this.entries.pop();
  }

  private assistant(fields: JsonObject, message: JsonObject, logged: Logged): Reply | undefined {
    const blocks = blocksOf(message.content);
    if (fields.isApiErrorMessage === true) {
      this.entries.push({ ...logged, type: 'reply', parts: [], calls: [], attributes: {}, error: wordsOf(blocks[0]) });
      return this.entries.at(-1) as Reply;
    }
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
    return reply;
  }
}
