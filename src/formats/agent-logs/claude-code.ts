import { append, groupBy } from '../../json/collections';
import { asList, asObject, asText, isObject, type JsonObject } from '../../json/value';
import { blocksWords, ClaudeEntries } from './claude-code-entries';
import { MAIN_AGENT, UNTYPED_AGENT, type AgentLog, type Conversation, type LogFile, type LogFormat } from './log';
import type { LogRecord, ToolCall } from './log';

/** The file beside a sub-agent's log. Only its name says which sub-agent it describes. */
const SIDECAR = /agent-([^/\\]+)\.meta\.json$/;
/** By type of record: a key that it has. A file may begin with these, or hold nothing else. */
const BOOKKEEPING = new Map<unknown, string>([
  ['summary', 'leafUuid'],
  ['file-history-snapshot', 'snapshot'],
  ['queue-operation', 'sessionId'],
  ['permission-mode', 'sessionId'],
  ['last-prompt', 'sessionId'],
]);
const DELEGATING_TOOLS = ['Agent', 'Task'];
/** The type that a call gets when it names none. */
const DEFAULT_TYPE = 'general-purpose';

/** By agent: its records. The main agent has no id. Early releases keep all in one file, where only parents tell them apart. */
function byAgent(records: readonly LogRecord[]): Map<string | undefined, LogRecord[]> {
  const agentOf = new Map<string | undefined, string | undefined>();
  return groupBy(records, ({ fields }) => {
    if (fields.isSidechain !== true) return undefined;
    const id = asText(fields.uuid);
    const agent = asText(fields.agentId) ?? agentOf.get(asText(fields.parentUuid ?? fields.logicalParentUuid)) ?? id;
    if (id) agentOf.set(id, agent);
    return agent;
  });
}

/** By sub-agent: the call that started it, as far as its caller's records say. A later call may only resume it. */
function startingCalls(records: readonly LogRecord[]): Map<string, string> {
  const calls = new Map<string, string>();
  for (const { fields } of records) {
    const agent = asText(asObject(fields.toolUseResult ?? fields.data).agentId);
    const call = asText(fields.parentToolUseID ?? asObject(asList(asObject(fields.message).content)[0]).tool_use_id);
    if (agent && call && !calls.has(agent)) calls.set(agent, call);
  }
  return calls;
}

function delegate(conversation: Conversation, call: ToolCall | undefined, type?: string): Conversation {
  const { subagent_type: asked, prompt, description } = asObject(call?.input);
  const isDelegating = call !== undefined && DELEGATING_TOOLS.includes(call.name);
  const agent = type ?? asText(asked) ?? (isDelegating ? DEFAULT_TYPE : UNTYPED_AGENT);
  return { ...conversation, agent, delegation: { at: call?.id, brief: prompt, reason: description } };
}

function conversationsOf(records: readonly LogRecord[], sidecars: ReadonlyMap<string, JsonObject>): Conversation[] {
  const all = [...byAgent(records)].map(([id = '', own]) => ({ id, agent: MAIN_AGENT, entries: new ClaudeEntries(own).entries }));
  const entries = all.flatMap((conversation) => conversation.entries);
  const calls = new Map(entries.flatMap((entry) => (entry.type === 'reply' ? entry.calls : [])).map((call) => [call.id, call]));
  const started = startingCalls(records);
  const named = new Map(all.map(({ id }) => [id, calls.get(asText(sidecars.get(id)?.toolUseId) ?? started.get(id) ?? '')]));
  const claimed = new Set(named.values());
  const failed = new Set(entries.flatMap((entry) => (entry.type === 'result' && entry.hasFailed ? entry.callId : [])));
  const open = [...calls.values()].filter((call) => DELEGATING_TOOLS.includes(call.name) && !claimed.has(call));
  // Where no record links the two, a sub-agent's first message is the prompt of its call. A refused call may have had it too.
  const byPrompt = groupBy(
    open.toSorted((a, b) => Number(failed.has(a.id)) - Number(failed.has(b.id))),
    ({ input }) => asText(asObject(input).prompt),
  );
  const linked = all.map((conversation) => {
    const { id, entries: own } = conversation;
    if (!id) return conversation;
    const first = own.find((entry) => entry.type === 'prompt');
    const call = named.get(id) ?? (first && byPrompt.get(blocksWords(first.content))?.shift());
    return delegate(conversation, call, asText(sidecars.get(id)?.agentType));
  });
  const absent = [...byPrompt.values()].flat().filter(({ id, input }) => !failed.has(id) && !asObject(input).resume);
  return [...linked, ...absent.map((call) => delegate({ id: call.id, agent: '', entries: [] }, call))];
}

function readSessions(files: readonly LogFile[]): AgentLog[] {
  const sidecars = new Map<string, JsonObject>();
  const sessions = new Map<string, LogRecord[]>();
  const fileNames = new Map<string, string>();
  for (const { name, records } of files) {
    const described = SIDECAR.exec(name)?.[1];
    if (described) sidecars.set(described, records.at(-1)!.fields);
    for (const record of records) {
      const session = asText(record.fields.sessionId);
      if (!session) continue;
      append(sessions, session, record);
      if (!fileNames.has(session) || record.fields.isSidechain === false) fileNames.set(session, name);
    }
  }
  // A fork copies its origin's records without naming it. They count in the session that went quiet first.
  const lastTime = (records: LogRecord[]) => asText(records.findLast(({ fields }) => fields.uuid)?.fields.timestamp) ?? '';
  const seen = new Set<string | undefined>();
  const isNew = ({ fields }: LogRecord) => fields.uuid !== undefined && seen.size < seen.add(asText(fields.uuid)).size;
  return [...sessions]
    .map(([id, records]) => ({ id, records, end: lastTime(records) }))
    .sort((a, b) => a.end.localeCompare(b.end))
    .map(({ id, records }) => {
      const latest = (key: string) => asText(records.findLast(({ fields }) => fields[key])?.fields[key]);
      return {
        id,
        product: 'Claude Code',
        title: latest('customTitle') ?? latest('aiTitle'),
        fileName: fileNames.get(id)!,
        conversations: conversationsOf(records.filter(isNew), sidecars),
      };
    });
}

export const claudeCode: LogFormat = {
  name: 'Claude Code sessions',
  recognises: (document, fileName) =>
    (document.sessionId !== undefined &&
      document.uuid !== undefined &&
      ('parentUuid' in document || isObject(document.message))) ||
    (BOOKKEEPING.has(document.type) && BOOKKEEPING.get(document.type)! in document) ||
    (document.agentType !== undefined && SIDECAR.test(fileName)),
  read: readSessions,
};
