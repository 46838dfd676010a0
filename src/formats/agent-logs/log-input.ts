import { asText, isObject, type JsonObject } from '../../json/value';
import type { RawRecord } from '../../trace/span';
import type { LogFile, LogRecord } from './log';

// Every input is checked against these, so they stand apart from the readers, which load only for a log.

/** The file beside a Claude Code sub-agent's log. Only its name says which sub-agent it describes. */
export const SIDECAR = /agent-([^/\\]+)\.meta\.json$/;
/** Claude Code's own notes on a workflow, beside the logs of its agents. */
const JOURNAL = /[/\\]workflows[/\\][^/\\]+[/\\]journal\.jsonl$/;
/** The types of Claude Code's records that have no session id, each with a key that it has. A file may hold nothing else. */
const BOOKKEEPING = new Map<unknown, string>([
  ['summary', 'leafUuid'],
  ['file-history-snapshot', 'snapshot'],
]);
const SESSION_NOTE = /^(?:queue-operation|(?:permission-)?mode|last-prompt|(?:ai|custom)-title|agent-\w+)$/;
const CODEX_TYPES: unknown[] = ['session_meta', 'response_item', 'turn_context', 'event_msg'];

/** By format: whether a document shows that its file is such a log. All later documents of the file are then its records. */
const RECOGNISERS = {
  'Claude Code sessions': (document, fileName) =>
    (document.sessionId !== undefined &&
      (document.uuid === undefined
        ? SESSION_NOTE.test(asText(document.type) ?? '')
        : 'parentUuid' in document || isObject(document.message))) ||
    (document.uuid !== undefined && 'parentUuid' in document && isObject(document.message)) ||
    (BOOKKEEPING.has(document.type) && BOOKKEEPING.get(document.type)! in document) ||
    (document.agentType !== undefined && SIDECAR.test(fileName)) ||
    (document.agentId !== undefined && JOURNAL.test(fileName)),
  'Codex rollouts': ({ type, payload }) => isObject(payload) && CODEX_TYPES.includes(type),
  'ATIF trajectories': ({ schema_version: version, steps }) => Array.isArray(steps) && /^ATIF/i.test(asText(version) ?? ''),
} satisfies Record<string, (document: JsonObject, fileName: string) => boolean>;

export type LogFormatName = keyof typeof RECOGNISERS;
export const LOG_FORMAT_NAMES = Object.keys(RECOGNISERS) as LogFormatName[];

/** One input, which is a log if one of its documents shows that. It may be read in several parts as it grows. */
export class LogInput implements LogFile {
  records: LogRecord[] = [];
  format: LogFormatName | undefined;
  private isResuming = false;

  constructor(
    readonly name: string,
    private readonly added: (input: LogInput, record: LogRecord) => void,
  ) {}

  /** The next part begins with the last document again, or with the first if the file was written anew. */
  resume(): void {
    this.isResuming = this.records.length > 0;
  }

  /** Whether the document is a record of a log. */
  take(fields: JsonObject, rawOf: () => RawRecord): boolean {
    this.format ??= LOG_FORMAT_NAMES.find((format) => RECOGNISERS[format](fields, this.name));
    if (!this.format) return false;
    const record = { fields, raw: rawOf() };
    if (this.isResuming) {
      this.isResuming = false;
      const text = record.raw.text();
      if (text === this.records.at(-1)!.raw.text()) return true;
      // A trajectory is one document, which is written anew when it grows.
      if (this.format === 'ATIF trajectories' || text === this.records[0]!.raw.text()) this.records = [];
    }
    this.records.push(record);
    this.added(this, record);
    return true;
  }
}
