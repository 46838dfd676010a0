import { append, groupBy } from '../../json/collections';
import { asList, asNumber, asObject, asText, type JsonObject } from '../../json/value';
import { blocksWords, ClaudeEntries } from './claude-code-entries';
import { MAIN_AGENT, UNTYPED_AGENT, type AgentLog, type Conversation, type LogFile, type LogFormat } from './log';
import type { LogRecord, ToolCall } from './log';
import { SIDECAR } from './log-input';

/** Where the logs of a workflow's agents lie. The folder is named for the workflow's run. */
const WORKFLOW_AGENT = /[/\\]workflows[/\\]([^/\\]+)[/\\]agent-([^/\\]+)\.jsonl/;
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

/** By sub-agent, or by run of a workflow: the call that started it, as far as its caller's records say. A later call may only resume it. */
function startingCalls(records: readonly LogRecord[]): Map<string, string> {
  const calls = new Map<string, string>();
  for (const { fields } of records) {
    const { agentId, runId } = asObject(fields.toolUseResult ?? fields.data);
    const agent = asText(agentId ?? runId);
    const call = asText(fields.parentToolUseID ?? asObject(asList(asObject(fields.message).content)[0]).tool_use_id);
    if (agent && call && !calls.has(agent)) calls.set(agent, call);
  }
  return calls;
}

/** What is known of a sub-agent apart from its records: its sidecar's fields, and the run of the workflow that it is part of. */
type Described = ReadonlyMap<string | undefined, JsonObject>;

function delegate(conversation: Conversation, call: ToolCall | undefined, described: JsonObject = {}): Conversation {
  const isDelegating = call !== undefined && DELEGATING_TOOLS.includes(call.name);
  const { subagent_type: asked, prompt, description } = asObject(isDelegating ? call.input : undefined);
  const agent = asText(described.agentType ?? asked) ?? (isDelegating ? DEFAULT_TYPE : UNTYPED_AGENT);
  const brief = prompt ?? firstPrompt(conversation);
  return { ...conversation, agent, delegation: { at: call?.id, brief, reason: description ?? described.description } };
}

function firstPrompt({ entries }: Conversation): string | undefined {
  const first = entries.find((entry) => entry.type === 'prompt');
  return first && blocksWords(first.content);
}

function conversationsOf(records: readonly LogRecord[], described: Described): Conversation[] {
  const read = [...byAgent(records)].map(([id = '', own]) => ({ id, own: new ClaudeEntries(own) }));
  const all = read.map(({ id, own }) => ({ id, agent: MAIN_AGENT, entries: own.entries }));
  const entries = all.flatMap((conversation) => conversation.entries);
  const calls = new Map(entries.flatMap((entry) => (entry.type === 'reply' ? entry.calls : [])).map((call) => [call.id, call]));
  const started = new Map([...read.flatMap(({ own }) => [...own.notified]), ...startingCalls(records)]);
  const namedCall = (id: string) => {
    const { toolUseId, workflowRun } = described.get(id) ?? {};
    return calls.get(asText(toolUseId) ?? started.get(id) ?? started.get(asText(workflowRun) ?? '') ?? '');
  };
  const claimed = new Set(all.map(({ id }) => namedCall(id)));
  const failed = new Set(entries.flatMap((entry) => (entry.type === 'result' && entry.outcome ? entry.callId : [])));
  const open = [...calls.values()].filter((call) => DELEGATING_TOOLS.includes(call.name) && !claimed.has(call));
  // Where no record links the two, a sub-agent's first message is the prompt of its call. A refused call may have had it too.
  const byPrompt = groupBy(
    open.toSorted((a, b) => Number(failed.has(a.id)) - Number(failed.has(b.id))),
    ({ input }) => asText(asObject(input).prompt),
  );
  const linked = all.map((conversation) => {
    const { id } = conversation;
    if (!id) return conversation;
    const prompt = firstPrompt(conversation);
    const call = namedCall(id) ?? (prompt === undefined ? undefined : byPrompt.get(prompt)?.shift());
    return delegate(conversation, call, described.get(id));
  });
  const agentOf = new Map([...started].map(([agent, call]) => [call, agent]));
  const absent = [...byPrompt.values()].flat().filter(({ id, input }) => !failed.has(id) && !asObject(input).resume);
  return [...linked, ...absent.map((call) => delegate({ id: agentOf.get(call.id) ?? call.id, agent: '', entries: [] }, call))];
}

function describedIn(files: readonly LogFile[]): Described {
  const described = new Map<string | undefined, JsonObject>();
  const add = (id: string | undefined, fields: JsonObject) => id && described.set(id, { ...described.get(id), ...fields });
  for (const { name, records } of files) {
    add(SIDECAR.exec(name)?.[1], records.at(-1)!.fields);
    const [, workflowRun, agent] = WORKFLOW_AGENT.exec(name) ?? [];
    add(agent, { workflowRun });
  }
  return described;
}

/**
 * Leaves each record only where it was first written. A forked session or sub-agent begins with copies, and need not
 * name its origin. That is taken to be the session which first went on by itself, and the agent nearer to the main one.
 */
function withoutCopies(sessions: ReadonlyMap<string, LogRecord[]>, described: Described): [string, LogRecord[]][] {
  const uuidOf = ({ fields }: LogRecord) => asText(fields.uuid);
  const holders = groupBy(
    [...sessions.values()].flatMap((records) => [...new Set(records.map(uuidOf))]),
    (uuid) => uuid,
  );
  const partedAt = (records: LogRecord[]) =>
    asText(records.find((record) => uuidOf(record) && holders.get(uuidOf(record))!.length === 1)?.fields.timestamp) ?? '';
  const depthOf = ({ fields }: LogRecord) =>
    fields.isSidechain === true ? (asNumber(described.get(asText(fields.agentId))?.spawnDepth) ?? 1) : 0;
  const seen = new Set<string | undefined>([undefined]);
  const isNew = (record: LogRecord) => seen.size < seen.add(uuidOf(record)).size;
  return [...sessions]
    .map(([id, records]) => ({ id, records, parted: partedAt(records) }))
    .sort((a, b) => a.parted.localeCompare(b.parted))
    .map(({ id, records }) => [
      id,
      [...groupBy(records, depthOf)].sort(([a], [b]) => a - b).flatMap(([, own]) => own.filter(isNew)),
    ]);
}

function readSessions(files: readonly LogFile[]): AgentLog[] {
  const described = describedIn(files);
  const sessions = new Map<string, LogRecord[]>();
  const fileNames = new Map<string, string>();
  for (const { name, records } of files) {
    let session = asText(records.find(({ fields }) => fields.sessionId)?.fields.sessionId) ?? name;
    for (const record of records) {
      session = asText(record.fields.sessionId) ?? session;
      append(sessions, session, record);
      if (!fileNames.has(session) || record.fields.isSidechain === false) fileNames.set(session, name);
    }
  }
  return withoutCopies(sessions, described).map(([id, records]) => {
    const latest = (key: string) => asText(sessions.get(id)!.findLast(({ fields }) => fields[key])?.fields[key]);
    return {
      id,
      product: 'Claude Code',
      title: latest('customTitle') ?? latest('aiTitle'),
      fileName: fileNames.get(id)!,
      conversations: conversationsOf(records, described),
    };
  });
}

/** A fork does not name its origin, but it begins with a copy of a record that has no parent. */
const ties = ({ sessionId, agentId, parentUuid, uuid }: JsonObject, fileName: string) => [
  asText(sessionId) ?? SIDECAR.exec(fileName)?.[1],
  asText(agentId),
  parentUuid == null ? asText(uuid) : undefined,
];

export const claudeCode: LogFormat = { ties, read: readSessions };
