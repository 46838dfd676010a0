import { asList, asObject, asText, isText, plainText, stringify, type Json, type JsonObject } from '../../json/value';
import { fromAnyTime } from '../../trace/time';
import { usageAttributes } from '../readers/token-usage';
import type { Entry, Logged, LogRecord, Reply } from './log';

/** What Codex writes in the user's role: the project's instructions, or one element with a name such as `environment_context`. */
const INJECTED = /^\s*(?:# AGENTS\.md instructions|<([a-z]+(?:_[a-z]+)+|skill)\b[^]*<\/\1>\s*$)/;
/** How the result of a command begins or ends, in each release's spelling, when the command has failed. */
const FAILED_COMMAND =
  /^(?:Chunk ID: .*\n)?(?:Wall time: .*\n)?(?:Process exited with code|Exit code:) -?[1-9]|"metadata":\{"exit_code":-?[1-9]/;

/** The blocks that can be read. Others hold ciphertext. */
const readable = (content: Json | undefined): JsonObject[] =>
  isText(content)
    ? [{ type: 'text', text: content }]
    : asList(content)
        .map(asObject)
        .filter(({ type }) => type !== 'encrypted_content');

/** Reads the records of one thread. Its events repeat the items for display, so only the items give content. */
export class CodexEntries {
  readonly entries: Entry[] = [];
  private model: string | undefined;
  /** The reply whose items are still coming, and the last one whose usage has not come. */
  private open: Reply | undefined;
  private uncounted: Reply | undefined;
  /** Early releases do not mark where a turn begins. */
  private turn: 'begun' | 'asked' | undefined;
  private hasUsageRecords = false;
  private readonly counted = new Set<string>();

  constructor(private readonly records: readonly LogRecord[]) {
    records.forEach((record, at) => this.read(record, at));
  }

  private read({ fields, raw }: LogRecord, at: number): void {
    const logged = { time: fromAnyTime(fields.timestamp), raw };
    const payload = asObject(fields.payload);
    if (payload.type === 'task_started') this.turn = 'begun';
    if (at === 0 || payload.type === 'task_started') this.chooseUsage(at);
    if (fields.type === 'response_item') this.item(payload, logged);
    else if (fields.type === 'event_msg') this.event(payload, logged);
    else if (fields.type === 'turn_context') this.model = asText(payload.model) ?? this.model;
    else if (fields.type === 'token_usage_record') this.count(payload.response_id, payload.usage, logged);
    else if (fields.type === 'compacted') this.compact(payload, logged);
    else if (fields.type === 'session_meta' && at === 0) {
      const instructions = asObject(payload.base_instructions).text ?? payload.instructions;
      this.add({ ...logged, type: 'context', role: 'system', content: instructions });
    }
  }

  /** Newer releases record usage twice. A thread may be resumed by another release, so each turn is judged by itself. */
  private chooseUsage(start: number): void {
    this.hasUsageRecords = false;
    for (let at = start + 1; at < this.records.length && !this.hasUsageRecords; at++) {
      const { type, payload } = this.records[at]!.fields;
      if (asObject(payload).type === 'task_started') return;
      this.hasUsageRecords = type === 'token_usage_record';
    }
  }

  private add(entry: Entry): void {
    this.open = undefined;
    this.entries.push(entry);
  }

  private reply(logged: Logged): Reply {
    if (!this.open) {
      this.add({ ...logged, type: 'reply', parts: [], calls: [], attributes: { 'gen_ai.request.model': this.model } });
      this.open = this.uncounted = this.entries.at(-1) as Reply;
    }
    return Object.assign(this.open, logged);
  }

  private count(id: Json | undefined, usage: Json | undefined, logged: Logged): void {
    const counts = usageAttributes(usage);
    if (!counts || (id != null && this.counted.has(stringify(id)))) return;
    this.counted.add(stringify(id));
    const reasoning = { 'gen_ai.usage.reasoning.output_tokens': asObject(usage).reasoning_output_tokens };
    Object.assign((this.uncounted ?? this.reply(logged)).attributes, counts, reasoning);
    this.open = this.uncounted = undefined;
  }

  private event(event: JsonObject, logged: Logged): void {
    const { total_token_usage: total, last_token_usage: last } = asObject(event.info);
    if (event.type === 'token_count' && this.hasUsageRecords) this.counted.add(stringify(total));
    else if (event.type === 'token_count') this.count(total, last, logged);
    else if (event.type === 'turn_aborted') this.add({ ...logged, type: 'stop', reason: 'cancelled' });
    else if (event.type === 'error') this.add({ ...logged, type: 'stop', error: asText(event.message) ?? '' });
    else if (event.type === 'task_complete')
      this.add({ ...logged, type: 'stop', error: plainText(asObject(event.error).message ?? event.error) });
  }

  private compact({ message, replacement_history: history }: JsonObject, logged: Logged): void {
    this.add({ ...logged, type: 'compaction' });
    for (const { role, content } of asList(history).map(asObject))
      if (role) this.add({ ...logged, type: 'context', role: asText(role) ?? 'system', content: readable(content) });
    if (message && !history) this.add({ ...logged, type: 'context', role: 'assistant', content: message });
  }

  private item(item: JsonObject, logged: Logged): void {
    const type = asText(item.type) ?? '';
    if (type === 'message' && item.role === 'assistant') this.reply(logged).parts.push(...readable(item.content));
    else if (type === 'message' || type === 'agent_message') this.message(item, logged);
    else if (type === 'reasoning') {
      const thoughts = [...asList(item.summary), ...asList(item.content)];
      this.reply(logged).parts.push(...thoughts.map((thought) => ({ type: 'reasoning', text: asObject(thought).text })));
    } else if (type.endsWith('_output')) {
      const content = item.output ?? item.tools;
      const hasFailed = (isText(content) && FAILED_COMMAND.test(asText(content) ?? '')) || undefined;
      this.add({ ...logged, type: 'result', callId: asText(item.call_id) ?? '', content, hasFailed });
    } else if (type.endsWith('_call')) this.call(item, type.slice(0, -'_call'.length), logged);
  }

  private call(item: JsonObject, kind: string, logged: Logged): void {
    const [id, name, input] = [asText(item.call_id), asText(item.name) ?? kind, item.arguments ?? item.input ?? item.action];
    const reply = this.reply(logged);
    reply.parts.push({ type: 'tool_call', id, name, arguments: input });
    // The provider runs a search inside the model call, and gives it no result to wait for.
    if (id) reply.calls.push({ ...logged, id, name, input });
  }

  private message({ role, content }: JsonObject, logged: Logged): void {
    const blocks = readable(content);
    const typed = role === 'user' ? blocks.filter(({ text }) => !INJECTED.test(asText(text) ?? '')) : [];
    const injected = blocks.filter((block) => !typed.includes(block));
    if (injected.length > 0) this.add({ ...logged, type: 'context', role: 'system', content: injected });
    if (typed.length === 0) return;
    this.add({ ...logged, type: 'prompt', content: typed, isQueued: this.turn === 'asked' });
    this.turn &&= 'asked';
  }
}
