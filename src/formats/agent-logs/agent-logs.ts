import type { JsonObject } from '../../json/value';
import { digest, type Digest } from '../../trace/ids';
import type { Notice } from '../../trace/notice';
import type { RawRecord, Span } from '../../trace/span';
import { plural } from '../../trace/wording';
import { atif } from './atif';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import type { AgentLog, LogFile, LogFormat, LogRecord } from './log';
import { logSpans } from './log-spans';

export const LOG_FORMATS: readonly LogFormat[] = [claudeCode, codex, atif];

/** One input, which is a log if one of its documents shows that. It may be read in several parts as it grows. */
export class LogInput implements LogFile {
  records: LogRecord[] = [];
  format: LogFormat | undefined;
  private isResuming = false;

  constructor(
    readonly name: string,
    private readonly changed: (input: LogInput) => void,
  ) {}

  /** The next part begins with the last document again, or with the first if the file was written anew. */
  resume(): void {
    this.isResuming = this.records.length > 0;
  }

  /** Whether the document is a record of a log. */
  take(fields: JsonObject, rawOf: () => RawRecord): boolean {
    this.format ??= LOG_FORMATS.find((format) => format.recognises(fields, this.name));
    if (!this.format) return false;
    const raw = rawOf();
    if (this.isResuming) {
      this.isResuming = false;
      if (raw.text() === this.records.at(-1)!.raw.text()) return true;
      if (this.format.isOneDocument || raw.text() === this.records[0]!.raw.text()) this.records = [];
    }
    this.records.push({ fields, raw });
    this.changed(this);
    return true;
  }
}

function absenceNotice({ fileName, conversations }: AgentLog): Notice[] {
  const absent = conversations.filter(({ entries, delegation }) => delegation && entries.length === 0).length;
  const message = `${fileName} names ${plural(absent, 'sub-agent whose own log is', 'sub-agents whose own logs are')} not open, so calls and tokens are missing. Open the folder that holds all of the session’s files.`;
  return absent > 0 ? [{ type: 'partial-trace', spanIds: [], message }] : [];
}

const outlineOf = (spans: readonly Span[]) =>
  digest(spans.map((span) => `${span.spanId}${span.parentId}${span.name}${span.end}${span.attributes.values.length}`).join());

/**
 * The coding agents' logs among the inputs. A later record or another file can change any span of a session, such as
 * by naming a sub-agent, so the records are kept and a session's spans are made anew.
 */
export class AgentLogs {
  private readonly inputs = new Set<LogInput>();
  private readonly stale = new Set<LogFormat>();
  private readonly outlines = new Map<string, Digest>();
  private readonly noticesOf = new Map<LogFormat, Notice[]>();

  input(name: string): LogInput {
    return new LogInput(name, (input) => {
      this.inputs.add(input);
      this.stale.add(input.format!);
    });
  }

  get isEmpty(): boolean {
    return this.inputs.size === 0;
  }

  /** What the logs lacked when `changedTraces` was last asked. */
  get notices(): Notice[] {
    return [...this.noticesOf.values()].flat();
  }

  /** All the spans of each session that has changed since the last call. */
  changedTraces(): { fileName: string; spans: Span[] }[] {
    const logs = [...this.stale].flatMap((format) => {
      const read = format.read([...this.inputs].filter((input) => input.format === format));
      this.noticesOf.set(format, read.flatMap(absenceNotice));
      return read;
    });
    this.stale.clear();
    return logs.flatMap((log) => {
      const spans = logSpans(log);
      const [before, now] = [this.outlines.get(log.id), outlineOf(spans)];
      this.outlines.set(log.id, now);
      return spans.length > 0 && now !== before ? { fileName: log.fileName, spans } : [];
    });
  }
}
