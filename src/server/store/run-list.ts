import { QUIET_WITHOUT_END_MS } from '../../engine/liveness';
import { summarise } from '../../engine/overview';
import type { OpenRun } from '../../engine/run-builder';
import type { ListedRun, RunPage, RunQuery } from '../../sources/source';
import { excerpt } from '../../trace/wording';
import type { StoredTrace } from './records';
import type { Statements } from './schema';

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 5000;
const MAX_AGENTS = 50;

/** The summaries that the Runs page lists. Writes must run in a transaction. */
export class RunList {
  constructor(private readonly sql: Statements) {}

  /** Replaces the rows of these traces with those of the runs that they make. */
  replace(traces: readonly StoredTrace[], runs: readonly OpenRun[]): void {
    const updatedAt = traces.reduce((latest, trace) => Math.max(latest, trace.updatedAt), 0);
    for (const { traceId } of traces) {
      this.sql.run('DELETE FROM runs WHERE trace_id = ?', traceId);
      this.sql.run('UPDATE traces SET is_stale = 0 WHERE trace_id = ?', traceId);
    }
    this.add(runs, updatedAt);
  }

  add(runs: readonly OpenRun[], updatedAt: number): void {
    for (const { id, traceIds, task, start, duration, spanCount, agents, errorCount, conversation } of runs.map(summarise)) {
      const name = excerpt(task.goal?.text ?? task.name, 200);
      const listed: ListedRun = {
        id,
        name,
        service: task.service,
        start: start || undefined,
        duration: duration >= 0 ? duration : undefined,
        spanCount,
        agents: agents.slice(0, MAX_AGENTS),
        errorCount,
        conversation,
        status: task.status === 'failed' ? 'error' : task.status === 'completed' ? 'ok' : task.status,
      };
      const words = [name, task.name, task.service, task.tenant, task.workflow, conversation, ...agents, ...traceIds]
        .join('\n')
        .toLowerCase()
        .replaceAll('\0', ' ');
      const isOpen = task.status === 'running' || task.status === 'incomplete';
      const row = [
        id,
        start || updatedAt * 1000,
        task.service ?? null,
        Number(isOpen),
        Number(errorCount > 0 || task.status === 'failed'),
        updatedAt,
        words,
        JSON.stringify(listed),
      ];
      this.sql.run('INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...row);
    }
  }

  /** The ids of a conversation's runs. */
  inConversation(id: string): string[] {
    return this.sql.rows<[string]>(`SELECT trace_id FROM runs WHERE json ->> 'conversation' = ? ORDER BY start`, id).flat();
  }

  /** Newest first. */
  list({ from, to, service, status, text, limit, cursor }: RunQuery, now: number): RunPage & { services: string[] } {
    const size = Math.max(1, Math.min(MAX_LIMIT, Math.floor(limit || DEFAULT_LIMIT)));
    const [, beforeStart, beforeId] = /^([^ ]+) (.*)$/s.exec(cursor ?? '') ?? [];
    const rows = this.sql.rows<[string, number, number, number, string]>(
      `SELECT trace_id, start, is_open, updated_at, json FROM runs INDEXED BY runs_by_start
       WHERE start BETWEEN ?1 AND ?2 AND (start, trace_id) < (?3, ?4)
         AND (?5 IS NULL OR service = ?5) AND (?6 IS NULL OR has_failed = ?6 AND (has_failed OR NOT is_open)) AND instr(words, ?7) > 0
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
    const runs = rows.slice(0, size).map(([, , isOpen, updatedAt, json]): ListedRun => {
      // A run that went silent without ending has crashed or was sent in part.
      const status = now - updatedAt < QUIET_WITHOUT_END_MS ? 'running' : 'incomplete';
      return { ...(JSON.parse(json) as ListedRun), ...(isOpen && { status }) };
    });
    const services = this.sql.rows<[string]>('SELECT DISTINCT service FROM runs WHERE service IS NOT NULL LIMIT 500').flat();
    return { runs, services, cursor: rows.length > size ? `${rows[size - 1]![1]} ${rows[size - 1]![0]}` : undefined };
  }
}
