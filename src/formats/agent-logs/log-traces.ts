import { digest, type Digest } from '../../trace/ids';
import type { Span } from '../../trace/span';
import { atif } from './atif';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import type { LogFormat, LogRecord } from './log';
import type { LogFormatName, LogInput } from './log-input';
import { logSpans } from './log-spans';

const FORMATS: Record<LogFormatName, LogFormat> = {
  'Claude Code sessions': claudeCode,
  'Codex rollouts': codex,
  'ATIF trajectories': atif,
};

export interface LogChanges {
  /** All the spans of each session that has changed. */
  changed: { fileName: string; spans: Span[] }[];
  /** The ids of traces that have turned out to be part of another. */
  gone: string[];
}

/** Files that are read together, and what they gave when they were last read. */
interface Group {
  format: LogFormat;
  files: LogInput[];
  outlines: Map<string, Digest>;
}

const outlineOf = (spans: readonly Span[]) =>
  digest(spans.map((span) => `${span.spanId}${span.parentId}${span.name}${span.end}${span.attributes.values.length}`).join());

/** Makes the traces of logs. When a file grows, only the files that are tied to it are read again. */
export class LogTraces {
  private readonly groups = new Map<LogInput, Group>();
  /** By tie: the first file that had it. */
  private readonly holders = new Map<string, LogInput>();

  update(added: ReadonlyMap<LogInput, readonly LogRecord[]>): LogChanges {
    for (const [file, records] of added) {
      const format = FORMATS[file.format!];
      if (!this.groups.has(file)) this.groups.set(file, { format, files: [file], outlines: new Map() });
      for (const tie of new Set(records.flatMap(({ fields }) => format.ties(fields, file.name)))) {
        const key = `${file.format} ${tie}`;
        if (tie && this.holders.has(key)) this.join(file, this.holders.get(key)!);
        else this.holders.set(key, file);
      }
    }
    const changes: LogChanges = { changed: [], gone: [] };
    for (const group of new Set([...added.keys()].map((file) => this.groups.get(file)!))) this.read(group, changes);
    return changes;
  }

  private join(a: LogInput, b: LogInput): void {
    const [smaller, larger] = [this.groups.get(a)!, this.groups.get(b)!].sort((x, y) => x.files.length - y.files.length);
    if (smaller === larger) return;
    for (const file of smaller!.files) {
      larger!.files.push(file);
      this.groups.set(file, larger!);
    }
    for (const [id, outline] of smaller!.outlines) larger!.outlines.set(id, outline);
  }

  private read(group: Group, { changed, gone }: LogChanges): void {
    const before = group.outlines;
    const logs = group.format.read(group.files.sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name))));
    group.outlines = new Map();
    for (const log of logs) {
      const spans = logSpans(log);
      if (spans.length === 0) continue;
      group.outlines.set(log.id, outlineOf(spans));
      if (group.outlines.get(log.id) !== before.get(log.id)) changed.push({ fileName: log.fileName, spans });
    }
    for (const id of before.keys()) if (!group.outlines.has(id)) gone.push(id);
  }
}
