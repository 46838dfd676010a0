import { structured } from '../../json/embedded';
import { asList, asNumber, asObject, asText, isText, plainText, stringify, type Json, type JsonObject } from '../../json/value';
import { ENCRYPTED } from '../../trace/logged';
import { fromAnyTime } from '../../trace/time';
import { usageAttributes } from '../readers/token-usage';
import type { Entry, Logged, LogRecord, Reply } from './log';

/** What Codex writes in the user's role: the project's instructions, or one element with a name such as `environment_context`. */
const INJECTED = /^\s*(?:# AGENTS\.md instructions|<([a-z]+(?:_[a-z]+)+|skill)\b[^]*<\/\1>\s*$)/;
/** How the result of a command begins or ends, in each release's spelling, when the command has failed. */
const FAILED_COMMAND =
  /^(?:Chunk ID: .*\n)?(?:Wall time: .*\n)?(?:Process exited with code|Exit code:) -?[1-9]|^Script failed\n|"metadata":\{"exit_code":-?[1-9]/;

/** A message that only the provider can read. */
const CIPHERTEXT = /\bgAAAAA[\w-]{16,}=*/g;
/** The lines with which a message between agents says who sent it. */
const ENVELOPE = /^Message Type: \w+\n(?:[\w ]+: .*\n)*?Payload:[ \n]?/;
const NOTIFICATION = /^\s*<subagent_notification>([^]*)<\/subagent_notification>\s*$/;

const withoutCiphertext = (value: Json | undefined) =>
  isText(value) && asText(value)?.includes('gAAAAA') ? asText(value)!.replace(CIPHERTEXT, ENCRYPTED) : value;

/** Other providers' models leave plain text where OpenAI's leave ciphertext. */
const readable = (content: Json | undefined): JsonObject[] =>
  isText(content)
    ? [{ type: 'text', text: content }]
    : asList(content)
        .map(asObject)
        .map((block) =>
          block.type === 'encrypted_content' ? { type: 'text', text: withoutCiphertext(block.encrypted_content) } : block,
        );

const wordsOf = (content: Json | undefined) =>
  readable(content)
    .map(({ text }) => asText(text) ?? '')
    .join('');
const isTyped = ({ text }: JsonObject) => !INJECTED.test(asText(text) ?? '');

/** Reads the records of one thread. Its events repeat the items for display, so only the items give content. */
export class CodexEntries {
  readonly entries: Entry[] = [];
  private model: string | undefined;
  private provider: string | undefined;
  /** The reply whose items are still coming, and the last one whose usage has not come. */
  private open: Reply | undefined;
  private uncounted: Reply | undefined;
  /** Early releases do not mark where a turn begins. */
  private turn: 'begun' | 'asked' | undefined;
  private hasUsageRecords = false;
  private readonly counted = new Set<string>();
  /** The calls that an event says have failed. */
  private readonly failed = new Set<string | undefined>();
  /** For each request that has not been taken back: the last reply before it. */
  private readonly beforeRequests: (Reply | null)[] = [];
  private last: Reply | null = null;
  private isRolledBack = false;
  /** Only events hold the requests, as in a log whose items were trimmed. */
  private readonly lacksRequests: boolean;

  constructor(
    private readonly records: readonly LogRecord[],
    private readonly isSubagent: boolean,
  ) {
    this.lacksRequests = !records.some(({ fields }) => {
      const { role, content } = asObject(fields.payload);
      return role === 'user' && readable(content).some(isTyped);
    });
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
      this.provider = asText(payload.model_provider);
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
      this.add({
        ...logged,
        type: 'reply',
        parts: [],
        calls: [],
        attributes: { 'gen_ai.request.model': this.model, 'gen_ai.provider.name': this.provider },
        goesOn: true,
      });
      this.open = this.uncounted = this.last = this.entries.at(-1) as Reply;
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
    const ended = asObject(event.item ?? event);
    if (ended.status === 'failed' || asNumber(ended.exit_code)) this.failed.add(asText(ended.call_id ?? ended.id));
    if (event.type === 'token_count' && this.hasUsageRecords) this.counted.add(stringify(total));
    else if (event.type === 'token_count') this.count(total, last, logged);
    else if (event.type === 'user_message' && this.lacksRequests) this.prompt(readable(event.message), logged);
    else if (event.type === 'thread_rolled_back') this.rollBack(asNumber(event.num_turns) ?? 0);
    else if (event.type === 'turn_aborted') this.add({ ...logged, type: 'stop', reason: 'cancelled' });
    else if (event.type === 'error') this.add({ ...logged, type: 'stop', error: asText(event.message) ?? '' });
    else if (event.type === 'task_complete')
      this.add({ ...logged, type: 'stop', error: plainText(asObject(event.error).message ?? event.error) });
  }

  private rollBack(turns: number): void {
    const [before] = turns > 0 ? this.beforeRequests.splice(-turns) : [];
    if (before !== undefined) [this.last, this.isRolledBack] = [before, true];
  }

  private compact({ message, replacement_history: history }: JsonObject, logged: Logged): void {
    this.add({ ...logged, type: 'compaction' });
    for (const { role, content } of asList(history).map(asObject))
      if (role) this.add({ ...logged, type: 'context', role: asText(role) ?? 'system', content: readable(content) });
    if (message && !history) this.add({ ...logged, type: 'context', role: 'assistant', content: message });
  }

  private item(item: JsonObject, logged: Logged): void {
    const type = asText(item.type) ?? '';
    if (type === 'message' && item.role === 'assistant') {
      const reply = this.reply(logged);
      reply.parts.push(...readable(item.content));
      reply.goesOn = item.phase === 'commentary';
    } else if (type === 'message') this.message(item, logged);
    else if (type === 'agent_message') this.agentMessage(item, logged);
    else if (type === 'reasoning') {
      const thoughts = [...asList(item.summary), ...asList(item.content)];
      this.reply(logged).parts.push(...thoughts.map((thought) => ({ type: 'reasoning', text: asObject(thought).text })));
    } else if (type.endsWith('_output')) {
      const [callId, content] = [asText(item.call_id) ?? '', item.output ?? item.tools];
      const hasFailed = this.failed.has(callId) || FAILED_COMMAND.test(asText(readable(content)[0]?.text) ?? '');
      this.add({ ...logged, type: 'result', callId, content, outcome: hasFailed ? 'failed' : undefined });
    } else if (type.endsWith('_call')) this.call(item, type.slice(0, -'_call'.length), logged);
  }

  private call(item: JsonObject, kind: string, logged: Logged): void {
    const [id, name] = [asText(item.call_id), asText(item.name) ?? kind];
    const input = withoutCiphertext(item.arguments) ?? item.input ?? item.action;
    const reply = this.reply(logged);
    reply.parts.push({ type: 'tool_call', id, name, arguments: input });
    // The provider runs a search inside the model call, and gives it no result to wait for.
    if (id) reply.calls.push({ ...logged, id, name, input });
  }

  private message({ role, content }: JsonObject, logged: Logged): void {
    const blocks = readable(content);
    const typed = role === 'user' ? blocks.filter(isTyped) : [];
    const injected = blocks.filter((block) => !typed.includes(block));
    const report = asObject(structured(NOTIFICATION.exec(wordsOf(injected))?.[1]?.trim()));
    const answer = asObject(report.status).completed;
    const context = { ...logged, type: 'context', role: 'system' } as const;
    if (isText(answer)) this.add({ ...context, content: answer, from: asText(report.agent_id ?? report.agent_path) });
    else if (injected.length > 0) this.add({ ...context, content: injected });
    if (typed.length > 0) this.prompt(typed, logged);
  }

  /** What another agent sent: a task for a sub-agent, or a report. */
  private agentMessage({ author, content }: JsonObject, logged: Logged): void {
    const whole = wordsOf(content);
    const text = whole.replace(ENVELOPE, '');
    if (this.isSubagent && whole.startsWith('Message Type: NEW_TASK')) this.prompt(readable(text), logged);
    else this.add({ ...logged, type: 'context', role: 'system', content: text, from: asText(author) });
  }

  private prompt(content: JsonObject[], logged: Logged): void {
    const isQueued = this.turn === 'asked';
    if (!isQueued) this.beforeRequests.push(this.last);
    this.add({ ...logged, type: 'prompt', content, isQueued, follows: this.isRolledBack ? this.last : undefined });
    this.isRolledBack = false;
    this.turn &&= 'asked';
  }
}
