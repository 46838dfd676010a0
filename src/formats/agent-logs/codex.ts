import { parseEmbedded, structured } from '../../json/embedded';
import { groupBy } from '../../json/collections';
import { asNumber, asObject, asText, isObject, type JsonObject } from '../../json/value';
import { CodexEntries } from './codex-entries';
import { MAIN_AGENT, UNTYPED_AGENT, type AgentLog, type Conversation, type LogFile, type LogFormat } from './log';
import type { Entry, LogRecord, ToolCall } from './log';

const SPAWNING_TOOL = 'spawn_agent';
/** How a message begins that only the provider can read. */
const CIPHERTEXT = 'gAAAAA';

interface Thread extends LogFile {
  id: string;
  /** Its `session_meta`, with the fields that describe a sub-agent brought to the top. */
  header: JsonObject;
}

const payloadOf = ({ fields }: LogRecord) => asObject(fields.payload);
const turnIdOf = (record: LogRecord) => asText(payloadOf(record).turn_id);

function threadOf({ name, records }: LogFile): Thread {
  const meta = payloadOf(records[0]!);
  const { subagent } = asObject(meta.source);
  const kind = isObject(subagent) ? subagent.other : subagent;
  const header = { kind, ...asObject(asObject(subagent).thread_spawn), ...meta, isSubagent: subagent !== undefined };
  return { name, records, header, id: asText(meta.id) ?? name };
}

/** A child or a fork can begin with a copy of its parent's history, counts included. */
function ownRecords({ id, header, records }: Thread, threads: ReadonlyMap<string | undefined, Thread>): readonly LogRecord[] {
  const ordinal = asNumber(header.subagent_history_start_ordinal);
  if (ordinal !== undefined) return records.filter(({ fields }, at) => at === 0 || (asNumber(fields.ordinal) ?? at) >= ordinal);
  const origin = threads.get(asText(header.forked_from_id ?? header.parent_thread_id));
  const copied = new Set(origin?.id === id ? [] : origin?.records.map(turnIdOf));
  // Ids begin with their time, so without the parent a turn that is older than the thread is known to be a copy.
  const isCopied = (turn: string) => (origin ? copied.has(turn) : header.forked_from_id != null && turn < id);
  const turns = records.map(turnIdOf);
  if (!turns.some((turn) => turn && isCopied(turn))) return records;
  const start = turns.findIndex((turn) => turn && !isCopied(turn));
  return [records[0]!, ...(start < 0 ? [] : records.slice(start))];
}

/** By child thread: the call that started it. A refused call is marked as failed, which its record does not say. */
function spawnsIn(records: readonly LogRecord[], entries: readonly Entry[]): Map<string, ToolCall> {
  const all = entries.flatMap((entry) => (entry.type === 'reply' ? entry.calls : []));
  const calls = new Map(all.filter(({ name }) => name === SPAWNING_TOOL).map((call) => [call.id, call]));
  const spawns = new Map<string, ToolCall>();
  for (const payload of records.map(payloadOf)) {
    const event = isObject(payload.item) ? payload.item : payload;
    const call = calls.get(asText(event.call_id ?? event.event_id ?? event.id) ?? '');
    const child = call && asText(event.new_thread_id ?? event.agent_thread_id ?? asObject(structured(event.output)).agent_id);
    if (call && child) spawns.set(child, call);
  }
  const started = new Set([...spawns.values()].map(({ id }) => id));
  for (const entry of entries)
    if (entry.type === 'result' && calls.has(entry.callId) && !started.has(entry.callId))
      entry.hasFailed = parseEmbedded(asText(entry.content) ?? '{}') === undefined || undefined;
  return spawns;
}

function child(id: string, entries: Entry[], header: JsonObject, call: ToolCall | undefined): Conversation {
  const asked = asObject(structured(call?.input));
  const agent = asText(header.agent_role ?? asked.agent_type ?? header.kind ?? header.agent_nickname) ?? UNTYPED_AGENT;
  const brief = asText(asked.message)?.startsWith(CIPHERTEXT) ? undefined : asked.message;
  return { id, agent, entries, delegation: { at: call?.id, brief } };
}

function readThreads(files: readonly LogFile[]): AgentLog[] {
  // Of two copies of a thread, the longer is the later.
  const sorted = files.map(threadOf).sort((a, b) => a.records.length - b.records.length);
  const threads = new Map<string | undefined, Thread>(sorted.map((thread) => [thread.id, thread]));
  const sessionOf = (thread: Thread) => {
    const passed = new Set([thread]);
    for (let up; (up = threads.get(asText(thread.header.parent_thread_id))) && !passed.has(up);) passed.add((thread = up));
    const { parent_thread_id: parent, session_id: session, isSubagent } = thread.header;
    return (parent || isSubagent ? asText(session ?? parent) : undefined) ?? thread.id;
  };
  const inOrder = [...threads.values()].sort((a, b) => a.id.localeCompare(b.id));
  return [...groupBy(inOrder, sessionOf)].map(([id, members]) => {
    const read = members.map((thread) => {
      const records = ownRecords(thread, threads);
      const { entries } = new CodexEntries(records);
      return { thread, entries, spawns: spawnsIn(records, entries) };
    });
    const spawns = new Map(read.flatMap((one) => [...one.spawns]));
    const present = read.map(({ thread: { id: own, header }, entries }) =>
      own === id && !header.parent_thread_id ? { id, agent: MAIN_AGENT, entries } : child(own, entries, header, spawns.get(own)),
    );
    const absent = [...spawns].flatMap(([own, call]) => (threads.has(own) ? [] : child(own, [], {}, call)));
    return { id, product: 'Codex', fileName: (threads.get(id) ?? members[0]!).name, conversations: [...present, ...absent] };
  });
}

export const codex: LogFormat = {
  name: 'Codex rollouts',
  recognises: ({ type, payload }) =>
    isObject(payload) && (type === 'session_meta' || type === 'response_item' || type === 'turn_context' || type === 'event_msg'),
  read: readThreads,
};
