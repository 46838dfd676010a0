import { parseEmbedded, structured } from '../../json/embedded';
import { groupBy } from '../../json/collections';
import { asNumber, asObject, asText, isObject, type JsonObject } from '../../json/value';
import { CodexEntries } from './codex-entries';
import { MAIN_AGENT, UNTYPED_AGENT, type AgentLog, type Conversation, type LogFile, type LogFormat } from './log';
import type { Entry, LogRecord, ToolCall } from './log';

const SPAWNING_TOOL = 'spawn_agent';
/** What sub-agents call the main one. */
const MAIN_PATH = '/root';

interface Thread extends LogFile {
  id: string;
  /** Its `session_meta`, with the fields that describe a sub-agent brought to the top. */
  header: JsonObject;
}

const payloadOf = ({ fields }: LogRecord) => asObject(fields.payload);
const turnIdOf = (record: LogRecord) => asText(payloadOf(record).turn_id);

function headerOf(meta: JsonObject): JsonObject {
  const { subagent } = asObject(meta.source);
  const kind = isObject(subagent) ? subagent.other : subagent;
  return { kind, ...asObject(asObject(subagent).thread_spawn), ...meta, isSubagent: subagent !== undefined };
}

function threadOf({ name, records }: LogFile): Thread {
  const header = headerOf(records[0]!.fields.type === 'session_meta' ? payloadOf(records[0]!) : {});
  return { name, records, header, id: asText(header.id) ?? name };
}

/** A child or a fork can begin with a copy of its parent's history, counts included. */
function ownRecords({ id, header, records }: Thread, threads: ReadonlyMap<string | undefined, Thread>): readonly LogRecord[] {
  const ordinal = asNumber(header.subagent_history_start_ordinal);
  if (ordinal !== undefined) return records.filter(({ fields }, at) => at === 0 || (asNumber(fields.ordinal) ?? at) >= ordinal);
  const origin = threads.get(asText(header.forked_from_id ?? header.parent_thread_id));
  const copied = new Set(origin?.id === id ? [] : origin?.records.map(turnIdOf));
  // Ids begin with their time, so without the parent a turn that is older than the thread is known to be a copy.
  const hasCopy = header.forked_from_id != null || records[1]?.fields.type === 'session_meta';
  const isCopied = (turn: string) => (origin ? copied.has(turn) : hasCopy && turn < id);
  const turns = records.map(turnIdOf);
  if (!turns.some((turn) => turn && isCopied(turn))) return records;
  const start = turns.findIndex((turn) => turn && !isCopied(turn));
  return [records[0]!, ...(start < 0 ? [] : records.slice(start))];
}

/**
 * By child: the call that started it. A child is known by its thread, or else by its path among the agents.
 * A refused call is marked as failed, which its record does not say.
 */
function spawnsIn(records: readonly LogRecord[], entries: readonly Entry[]): Map<string, ToolCall> {
  const all = entries.flatMap((entry) => (entry.type === 'reply' ? entry.calls : []));
  const calls = new Map(all.filter(({ name }) => name === SPAWNING_TOOL).map((call) => [call.id, call]));
  const children = new Map<string, string>();
  for (const payload of records.map(payloadOf)) {
    const event = isObject(payload.item) ? payload.item : payload;
    const call = asText(event.call_id ?? event.event_id ?? event.id) ?? '';
    if (!calls.has(call)) continue;
    const { agent_id: id, task_name: path } = asObject(structured(event.output));
    const found = asText(event.new_thread_id ?? event.agent_thread_id ?? id) ?? children.get(call) ?? asText(path);
    if (found) children.set(call, found);
  }
  for (const entry of entries)
    if (entry.type === 'result' && calls.has(entry.callId) && !children.has(entry.callId))
      entry.outcome = parseEmbedded(asText(entry.content) ?? '{}') === undefined ? 'failed' : undefined;
  return new Map([...children].map(([call, found]) => [found, calls.get(call)!]));
}

function child(id: string, entries: Entry[], header: JsonObject, call: ToolCall | undefined): Conversation {
  const asked = asObject(structured(call?.input));
  const address = asText(header.agent_path);
  const task = address?.split('/').at(-1) ?? asked.task_name;
  const agent = asText(header.agent_role ?? asked.agent_type ?? header.kind ?? task ?? header.agent_nickname) ?? UNTYPED_AGENT;
  return { id, address, agent, entries, delegation: { at: call?.id, brief: asked.message } };
}

/** By id: each thread, with the records of the files that continue it. A fork builds on another too, but is its own thread. */
function wholeThreads(files: readonly LogFile[]): Map<string | undefined, Thread> {
  const startOf = ({ records }: Thread) => asText(records[0]!.fields.timestamp) ?? '';
  // Of two copies of a file, the longer is the later.
  const sorted = files.map(threadOf).sort((a, b) => startOf(a).localeCompare(startOf(b)) || a.records.length - b.records.length);
  const parts = new Map(sorted.map((part) => [`${part.id} ${part.header.history_base ? startOf(part) : ''}`, part]));
  const [threads, continued] = [new Map<string | undefined, Thread>(), new Map<string | undefined, Thread>()];
  for (const part of parts.values()) {
    const { history_base: base, forked_from_id: origin, parent_thread_id: parent } = part.header;
    const earlier = continued.get(part.id) ?? (origin || parent ? undefined : continued.get(asText(asObject(base).thread_id)));
    if (earlier) earlier.records = [...earlier.records, ...part.records];
    else threads.set(part.id, part);
    continued.set(part.id, earlier ?? part);
  }
  return threads;
}

function readThreads(files: readonly LogFile[]): AgentLog[] {
  const threads = wholeThreads(files);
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
      const isMain = thread.id === id && !thread.header.parent_thread_id;
      const { entries } = new CodexEntries(records, !isMain);
      return { thread, isMain, entries, spawns: spawnsIn(records, entries) };
    });
    const spawns = new Map(read.flatMap((one) => [...one.spawns]));
    const present = read.map(({ thread: { id: own, header }, isMain, entries }): Conversation => {
      if (isMain) return { id, address: MAIN_PATH, agent: MAIN_AGENT, entries };
      return child(own, entries, header, spawns.get(own) ?? spawns.get(asText(header.agent_path) ?? ''));
    });
    const claimed = new Set(present.map(({ delegation }) => delegation?.at));
    const absent = [...spawns].flatMap(([own, call]) => (claimed.has(call.id) ? [] : child(own, [], {}, call)));
    return { id, product: 'Codex', fileName: (threads.get(id) ?? members[0]!).name, conversations: [...present, ...absent] };
  });
}

function ties({ type, payload }: JsonObject): (string | undefined)[] {
  if (type !== 'session_meta') return [];
  const header = headerOf(asObject(payload));
  const { id, session_id: session, parent_thread_id: parent, forked_from_id: origin, history_base: base } = header;
  return [id, session, parent, origin, asObject(base).thread_id].map(asText);
}

export const codex: LogFormat = { ties, read: readThreads };
