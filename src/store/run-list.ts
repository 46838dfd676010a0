import { isOpen } from '../analysis/task';
import { firstRow } from '../api/run-row';
import { summary } from '../api/summary';
import { openStatus } from '../session/liveness';
import type { OpenRun } from '../session/run-builder';
import type { ListedRun, RunPage, RunQuery } from '../sources/source';
import { isPlaceholder } from '../trace/span';
import type { Database } from './database';
import { lastChangeOf, type StoredTrace } from './records';

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 5000;
const MAX_WORDS = 100_000;

/** What the list keeps of a run. Its texts are cut short, so that no run can make the list slow. */
export interface RunRow {
  listed: ListedRun;
  /** What the text filter looks in. */
  words: string;
  /** A span is yet to end, or to arrive. */
  isOpen: boolean;
}

export function rowOf({ analysis }: OpenRun): RunRow {
  const run = summary(analysis);
  const { traceIds, service, agents, conversation } = run;
  const listed = firstRow(analysis);
  return {
    listed: isOpen(analysis) ? { ...listed, status: 'running' } : listed,
    words: [listed.name, service, run.tenant, run.workflow, conversation, ...traceIds, ...agents, run.name]
      .join('\n')
      .slice(0, MAX_WORDS),
    isOpen: isOpen(analysis) || analysis.run.spans.some(isPlaceholder),
  };
}

/** Log records come before their spans, and some spans never come. They are stored all the same, so they must be deletable. */
export const logsOnlyRow = (id: string): RunRow => ({
  listed: { id, name: 'Log records without their spans', spanCount: 0 },
  words: id,
  isOpen: true,
});

export const unsummarisedRow = (id: string, problem: string): RunRow => ({
  listed: { id, name: `Run ${id}`, problem },
  words: id,
  isOpen: false,
});

/** The summaries that the Runs page lists. Writes must run in a transaction. */
export class RunList {
  constructor(private readonly db: Database) {}

  remove(traces: readonly StoredTrace[]): void {
    for (const { traceId } of traces) this.db.run('DELETE FROM runs WHERE trace_id = ?', traceId);
  }

  /** Replaces the rows of these traces with those of the runs that they make. */
  replace(traces: readonly StoredTrace[], rows: readonly RunRow[]): void {
    const updatedAt = lastChangeOf(traces);
    this.remove(traces);
    for (const { listed, words, isOpen: awaitsEnd } of rows) {
      this.db.run(
        'INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
        listed.id,
        listed.start ?? updatedAt * 1000,
        listed.service ?? null,
        Number(awaitsEnd),
        Number(Boolean(listed.errorCount) || listed.status === 'error'),
        updatedAt,
        words.toLowerCase().replaceAll('\0', ' '),
        JSON.stringify(listed),
      );
    }
  }

  /** The ids of a conversation's runs. */
  inConversation(id: string): string[] {
    return this.db.rows<[string]>(`SELECT trace_id FROM runs WHERE json ->> 'conversation' = ? ORDER BY start`, id).flat();
  }

  /** Newest first. */
  list({ from, to, service, status, text, limit, cursor }: RunQuery, now: number): RunPage & { services: string[] } {
    const size = Math.max(1, Math.min(MAX_LIMIT, Math.floor(limit || DEFAULT_LIMIT)));
    const [, beforeStart, beforeId] = /^([^ ]+) (.*)$/s.exec(cursor ?? '') ?? [];
    const rows = this.db.rows<[string, number, number, number, string]>(
      `SELECT trace_id, start, is_open, updated_at, json FROM runs INDEXED BY runs_by_start
       WHERE start BETWEEN ?1 AND ?2 AND (start, trace_id) < (?3, ?4)
         AND (?5 IS NULL OR service = ?5) AND (?6 IS NULL OR has_failed = ?6 AND (has_failed OR json ->> 'status' IN ('ok', 'stopped'))) AND instr(words, ?7) > 0
       ORDER BY start DESC, trace_id DESC LIMIT ?8`,
      from ?? -Number.MAX_VALUE,
      to ?? Number.MAX_VALUE,
      beforeStart === undefined ? Number.MAX_VALUE : Number(beforeStart),
      beforeId ?? '',
      service ?? null,
      status === undefined ? null : Number(status === 'error'),
      text?.trim().toLowerCase() ?? '',
      size + 1,
    );
    const runs = rows.slice(0, size).map(([, , awaitsEnd, updatedAt, json]): ListedRun => {
      const run = JSON.parse(json) as ListedRun;
      return awaitsEnd && (run.status ?? 'running') === 'running' ? { ...run, status: openStatus(now - updatedAt) } : run;
    });
    const services = this.db.rows<[string]>('SELECT DISTINCT service FROM runs WHERE service IS NOT NULL LIMIT 500').flat();
    return { runs, services, cursor: rows.length > size ? `${rows[size - 1]![1]} ${rows[size - 1]![0]}` : undefined };
  }
}
