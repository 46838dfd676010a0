import type { Json, JsonObject } from '../../json/value';
import type { RawRecord } from '../../trace/span';
import type { Instant } from '../../trace/time';

// A coding agent logs a conversation, not requests. Each format's records are first put into these terms.

export const MAIN_AGENT = 'main';
/** What a sub-agent is called when no record gives its type. */
export const UNTYPED_AGENT = 'sub-agent';

export interface LogRecord {
  fields: JsonObject;
  raw: RawRecord;
}

export interface LogFile {
  name: string;
  records: readonly LogRecord[];
}

export interface LogFormat {
  /** Keys that a record gives its file. Files that share one are read together, since a session may lie in several. */
  ties(record: JsonObject, fileName: string): (string | undefined)[];
  read(files: readonly LogFile[]): AgentLog[];
}

export interface Logged {
  time: Instant | undefined;
  raw: RawRecord;
}

/** What the person, or the agent that delegated, asked for. */
export interface Prompt extends Logged {
  type: 'prompt';
  content: Json;
  /** It came while the agent was at work, so it begins no turn. */
  isQueued?: boolean;
  /** The reply after which the conversation goes on, which a rewind makes an earlier one. `null` is its beginning. */
  follows?: Reply | null;
}

/** What the program put before the model, such as instructions, a sub-agent's report, or a summary of the history. */
export interface Context extends Logged {
  type: 'context';
  role: string;
  content: Json | undefined;
  /** The id or the address of the agent whose words these are, which the program only passes on. */
  from?: string;
  /** Lets a sub-agent that the program started here name its place. */
  id?: string;
}

export interface ToolCall extends Logged {
  id: string;
  name: string;
  /** Missing where the log holds only the result. */
  input?: Json;
}

/** One model call. Its `time` is that of its last record. */
export interface Reply extends Logged {
  type: 'reply';
  /** Its blocks, in any provider's shape, the calls included. */
  parts: Json[];
  calls: ToolCall[];
  /** Under their OpenTelemetry names. */
  attributes: JsonObject;
  error?: string;
  /** It calls no tool, and yet is not the agent's last word. */
  goesOn?: boolean;
  /** The program chose these calls by itself. */
  hasNoModel?: boolean;
}

export interface ToolResult extends Logged {
  type: 'result';
  callId: string;
  content: Json | undefined;
  /** `refused`: the call was not carried out, by the person's choice or because another had failed. */
  outcome?: 'failed' | 'refused';
}

/** The turn is over, whatever it left unanswered. */
export interface Stop extends Logged {
  type: 'stop';
  reason?: 'completed' | 'cancelled';
  error?: string;
}

/** From here on the model no longer sees what came before. */
export interface Compaction extends Logged {
  type: 'compaction';
}

export type Entry = Prompt | Context | Reply | ToolResult | Stop | Compaction;

/** How a sub-agent was started. */
export interface Delegation {
  /** The id of the tool call or of the context. */
  at?: string;
  brief?: Json;
  reason?: Json;
}

export interface Conversation {
  id: string;
  agent: string;
  /** What other agents call it, where that is not its id. */
  address?: string;
  /** Empty for a sub-agent whose own log is not open. */
  entries: Entry[];
  /** Missing for the main agent. */
  delegation?: Delegation;
  /** Its tokens, where its replies have none of their own. */
  usage?: JsonObject;
}

/** One session, which becomes one run. */
export interface AgentLog {
  id: string;
  product: string;
  title?: string;
  fileName: string;
  conversations: Conversation[];
  /** It goes on in a file that is not open. */
  lacksContinuation?: boolean;
  /** The tokens of its recorded total that no reply has. */
  missingTokens?: number;
}
