export type Part =
  | { type: 'text' | 'reasoning'; text: string }
  | { type: 'tool-call'; id?: string; name: string; arguments: string }
  | { type: 'tool-result'; id?: string; name?: string; result: string; isError?: boolean }
  /** `data` is base64. A `uri` is shown as text and never fetched. */
  | { type: 'media'; mime?: string; data?: string; uri?: string };

export interface Message {
  /** `system`, `user`, `assistant`, `tool`, or as written. */
  role: string;
  name?: string;
  parts: Part[];
  finishReason?: string;
  /** It has the user's role, but only repeats what another agent said or did. */
  isRestated?: true;
}

/** What went into or came out of a span: a conversation, or any other value as text. */
export type Payload = ({ messages: Message[]; text?: undefined } | { text: string; messages?: undefined }) & {
  /** A length limit cut the recorded value. */
  cut?: boolean;
};

/** A tool that a model call was offered. */
export interface ToolDefinition {
  name: string;
  description?: string;
  /** A JSON Schema, as JSON text. */
  parameters?: string;
}

/** The value of one key of a graph's state. A list of messages is given by its length, since its messages are known already. */
export type StateValue = { text: string; messages?: undefined } | { messages: number; text?: undefined };

/** What one step of a graph wrote. How a written value is combined with the old one is up to the graph, and not recorded. */
export interface StateChange {
  wrote: Map<string, StateValue>;
  /** The state that it was given, which may be long to decode. */
  before(): Map<string, StateValue>;
}

export interface Budget {
  tokens?: number;
  usd?: number;
  seconds?: number;
}

export interface RecordedConflict {
  a: string;
  b: string;
  description: string;
  resolution: string | null;
  /** A length limit cut the record in or after this conflict. */
  cut?: true;
}

/** A merge as its span records it. Spans are named by id. */
export interface RecordedMerge {
  selected: string[];
  excluded: { spanId: string; reason: string | null }[];
  conflicts: RecordedConflict[];
  humanReview?: string;
  /** A length limit cut the list of what was selected or excluded, or the reasons. */
  cut?: true;
}

export type References = Partial<
  Record<
    | `${'task' | 'prompt' | 'response' | 'conversation' | 'a2aTask'}Id`
    | `${'input' | 'output'}${'Hash' | 'Ref'}`
    | `replay${'Of' | 'Kind' | 'OriginalHash'}`
    | 'taskDescriptionHash'
    | 'a2aTaskState'
    | 'a2aMethod'
    | 'traceparent',
    string
  >
>;

/** The part of a span's meaning that needs its payloads decoded. Read on demand. */
export interface Content {
  /** For a tool: its arguments. */
  input?: Payload;
  /** For a tool: its result. */
  output?: Payload;
  toolCallId?: string;
  provider?: string;
  /** The model that the provider says answered. Behind an alias it can change while the request stays the same. */
  responseModel?: string;
  tools?: ToolDefinition[];
  /** Sampling and other request parameters, by their OpenAI-style names. */
  settings: Record<string, string>;
  /** Hashes, references and ids that a replay or a look-up needs. */
  references: References;
  /** Fields from which the emitter says that it removed text. */
  redacted?: string[];
  /** The span had payloads, which the store or an export has removed. */
  gone?: 'expired' | 'left out';
  /** It was made from a log of a conversation, so its input is only what was new, after that of the span `previousCall`. */
  logged?: { previousCall?: string };
  handoffPayload?: string;
  delegationReason?: string;
  goal?: string;
  budget?: Budget;
  merge?: RecordedMerge;
}

export function partText(part: Part): string {
  if (part.type === 'tool-call') return `${part.name}(${part.arguments})`;
  if (part.type === 'tool-result') return part.result;
  return part.type === 'media' ? `[${part.mime ?? 'media'}]` : part.text;
}

export const messageText = (message: Message): string => message.parts.map(partText).join('\n');

export function payloadText(payload: Payload | undefined): string {
  return payload?.messages ? payload.messages.map(messageText).join('\n\n') : (payload?.text ?? '');
}

/** Python's print of a framework's own objects, by their addresses or cut short, or a graph's command. It is no message. */
export const isDump = (payload: Payload | undefined): boolean =>
  payload?.text !== undefined &&
  /^\{"graph": ?null|^[A-Z]\w*\(\w+=[^]*\.\.\.$|"<[\w.]+(?: object at 0x|\(.*\) -> )/.test(payload.text.slice(0, 4000));

const PLAIN_STRETCH = /[ !#-&(-[\]-~]{16,80}|[\u00a0-\uffff]{8,40}/g;
const STRETCHES_TRIED = 8;

/** The first stretches of a text that read the same whether it is pasted as it is or inside JSON. They show where it went. */
export const plainStretches = (text: string): string[] => (text.match(PLAIN_STRETCH) ?? []).slice(0, STRETCHES_TRIED);
