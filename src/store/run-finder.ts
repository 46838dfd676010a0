import { groupBy } from '../json/collections';
import { parseJson } from '../json/value';
import { openStatus } from '../session/liveness';
import { offeredKeys } from '../sources/run-selection';
import { RUN_STATUSES, type ListedRun, type RunFacets, type RunPage, type RunQuery, type RunSort } from '../sources/source';
import type { Database } from './database';
import { StoreFault } from './faults';
import { storableText } from './run-list';
import { CHANGING_SORTS, inOrder, type Place, type RunClass } from './run-order';
import type { RunRow } from './run-rows';
import { RunSearch } from './run-search';
import { RunSet, statusSet } from './run-set';
import { MAX_ATTRIBUTE_LENGTH } from './run-texts';
import { PACKED_SINCE } from './schema';
import { runOfPiece, type SearchIndex } from './search-index';

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 5000;
const MAX_CHOICES = 500;
const PIECES_FOR_KEYS = 200;
/** A page ends early once this many runs have had the words of a search and not its text. Its cursor goes on from there. */
const MAX_MISSES = 1000;
/** Beyond this many, plain traces that have the words of a search are counted without being checked. */
const MAX_PLAIN_CHECKED = 200;

/** Each note, with the run of its trace. */
const NOTES = `(
  SELECT listed_runs.id AS run, notes.* FROM notes CROSS JOIN listed_runs USING (trace_id)
  UNION ALL SELECT run, notes.* FROM notes CROSS JOIN run_values ON name = 'trace' AND value = trace_id)`;
/** Of the verdicts on a run's traces, the latest counts. */
const VERDICTS = `(SELECT run, text, max(updated_at) FROM ${NOTES} WHERE kind = 'verdict' GROUP BY run)`;

function placeIn(cursor: string | undefined): Place | undefined {
  const place = parseJson(cursor ?? '');
  const isPlace =
    Array.isArray(place) &&
    place.length === 3 &&
    place.every((each, at) => (at === 0 ? each === null || /string|number/.test(typeof each) : typeof each === 'number'));
  return isPlace ? (place as Place) : undefined;
}

/** Answers the list's queries from the indexes alone. It only reads, and on any version of the schema. */
export class RunFinder {
  constructor(
    private readonly db: Database,
    private readonly index: SearchIndex,
  ) {}

  /** A set for each of the query's conditions, apart from its text. */
  private *conditions(all: RunSet, query: RunQuery, now: number): Generator<RunSet> {
    const { from, to, status, detection, score, verdict } = query;
    const within = (min?: number, max?: number) => [min ?? -Number.MAX_VALUE, max ?? Number.MAX_VALUE];
    const noted = (sql: string, ...parameters: unknown[]) => all.of(this.db.rows<[number]>(sql, ...parameters).flat());
    if ((from ?? to) !== undefined) yield all.having('run', "value = '' AND start BETWEEN ? AND ?", ...within(from, to));
    for (const name of ['service', 'conversation', 'agent', 'tool', 'model'] as const)
      if (query[name]) yield all.having(name, 'value = ?', storableText(query[name]));
    if (status) yield status === 'error' ? all.having('failed') : statusSet(all, status, now);
    if (status === 'ok') yield all.having('failed').complement();
    if (detection) {
      const detected = (when: '' | ' so far') =>
        detection === 'any' || detection === 'none'
          ? all.having(`detections${when}`, detection === 'any' ? 'value > 0' : 'value = 0')
          : all.having(`detection${when}`, 'value = ?', detection);
      const early = statusSet(all, 'running', now).keep(all.having('detections so far'));
      yield detected(' so far').keep(early).join(detected('').keep(early.complement()));
    }
    if (query.minTokens !== undefined) yield all.having('tokens', 'value >= ?', query.minTokens);
    if (query.minCostUsd !== undefined) yield all.having('cost', 'value >= ?', query.minCostUsd);
    if (score) {
      const { name, min, max, value } = score;
      const bounds = (min ?? max) === undefined ? 'TRUE' : 'value BETWEEN ?2 AND ?3';
      const number = String(Number(value)) === value ? Number(value) : null;
      yield all.having(
        `scored:${name}`,
        `${bounds} AND (?4 IS NULL OR value IN (?4, ?5))`,
        ...within(min, max),
        value || null,
        number,
      );
    }
    for (const attribute of query.attributes ?? []) {
      if (attribute[1].length > MAX_ATTRIBUTE_LENGTH)
        throw new StoreFault(
          'malformed',
          `The store filters by values of up to ${MAX_ATTRIBUTE_LENGTH} characters.`,
          'Search for a part of this one.',
        );
      yield all.of(this.index.withAttribute(attribute).map(runOfPiece));
    }
    if (verdict === 'none') yield noted(`SELECT run FROM ${VERDICTS}`).complement();
    else if (verdict) yield noted(`SELECT run FROM ${VERDICTS} WHERE text = ?`, verdict);
    if (query.hasNotes) yield noted(`SELECT run FROM ${NOTES} WHERE kind = 'note'`);
  }

  private classesOf(runs: RunSet, by: RunSort['by'], now: number): RunClass[] | undefined {
    if (!CHANGING_SORTS.includes(by)) return undefined;
    if (by === 'status') return RUN_STATUSES.toSorted().map((status) => [status, statusSet(runs, status, now).keep(runs)]);
    const valued = this.db.rows<[number, string | number]>(
      by === 'verdict'
        ? `SELECT run, text FROM ${VERDICTS} ORDER BY 2`
        : `SELECT run, count(*) FROM ${NOTES} WHERE kind = 'note' GROUP BY run ORDER BY 2`,
    );
    return Array.from(
      groupBy(valued, ([, value]) => value),
      ([value, rows]) => [value, runs.of(rows.map(([run]) => run)).keep(runs)],
    );
  }

  private searchFor(text: string, all: RunSet): RunSearch {
    const notes = this.db
      .rows<[number, string | null, string, string | null]>(`SELECT run, span_id, text, quote FROM ${NOTES} WHERE kind = 'note'`)
      .map(([run, spanId, said, quote]): [number, { spanId?: string; text: string; quote?: string }] => [
        run,
        { spanId: spanId ?? undefined, text: said, quote: quote ?? undefined },
      ]);
    return new RunSearch(this.index, text, all, notes);
  }

  private rowsOf(ids: number[], now: number): Map<number, ListedRun> {
    const ofRun = `notes.trace_id IN (SELECT listed_runs.trace_id UNION ALL SELECT value FROM run_values WHERE run = listed_runs.id AND name = 'trace')`;
    const rows = this.db.rows<[number, string, number | null, ListedRun['verdict'] | null, number]>(
      `SELECT listed_runs.id, listed_runs.json, (SELECT value FROM run_values WHERE run = listed_runs.id AND name = 'open'),
         (SELECT text FROM notes WHERE ${ofRun} AND kind = 'verdict' ORDER BY updated_at DESC),
         (SELECT count(*) FROM notes WHERE ${ofRun} AND kind = 'note')
       FROM json_each(?) AS wanted CROSS JOIN listed_runs ON listed_runs.id = wanted.value`,
      JSON.stringify(ids),
    );
    return new Map(
      rows.map(([id, json, changedAt, verdict, noteCount]) => {
        const { soFar, ...run } = JSON.parse(json) as ListedRun & Pick<RunRow, 'soFar'>;
        if (changedAt !== null) run.status = openStatus(now - changedAt);
        if (soFar && run.status === 'running') [run.answer, run.detections] = [soFar.answer, soFar.detections];
        return [id, { ...run, ...(verdict && { verdict }), ...(noteCount > 0 && { noteCount }) }];
      }),
    );
  }

  /** How many runs have rows that are missing or out of date, or text that is not in the index yet. */
  countPending(): number {
    const { db } = this;
    if (db.version < PACKED_SINCE) return db.value<number>('SELECT count(*) FROM traces')!;
    return db.value<number>('SELECT count(*) FROM traces WHERE is_stale')! || this.index.countWaiting();
  }

  list(query: RunQuery, now: number): RunPage & { services: string[] } {
    const { db } = this;
    db.needList();
    const size = Math.max(1, Math.min(MAX_LIMIT, Math.floor(query.limit || DEFAULT_LIMIT)));
    const runs = RunSet.all(db);
    for (const set of this.conditions(runs, query, now)) runs.keep(set);
    const text = query.text?.trim();
    const search = text ? this.searchFor(text, runs) : undefined;
    if (search) runs.keep(search.candidates);
    const plain = runs.having('plain').keep(runs);
    const plainCount = search && plain.size <= MAX_PLAIN_CHECKED ? plain.ids.filter((run) => search.in(run)).length : plain.size;
    if (!query.showsPlain) runs.keep(plain.complement());

    const found = new Map<number, Pick<ListedRun, 'match'>>();
    let [last, cursor, misses]: [Place | undefined, string | undefined, number] = [undefined, undefined, 0];
    const { sort = { by: 'start' } } = query;
    for (const place of inOrder(db, runs, sort, this.classesOf(runs, sort.by, now), placeIn(query.cursor))) {
      const hit = search ? search.in(place[2]) : {};
      if (hit ? found.size === size : ++misses > MAX_MISSES) {
        cursor = JSON.stringify(last);
        break;
      }
      if (hit) found.set(place[2], hit);
      last = place;
    }
    const listed = [...this.rowsOf([...found.keys()], now)].map(([id, row]) => ({ ...row, ...found.get(id) }));
    return { runs: listed, cursor, plainCount, pendingCount: this.countPending(), services: this.choices('service') };
  }

  /** The distinct values of one name. It skips from each to the next, however many runs have them. */
  private choices(name: string): string[] {
    const sql = `WITH RECURSIVE choices (choice) AS (
        SELECT min(value) FROM run_values WHERE name = ?1
        UNION ALL SELECT (SELECT min(value) FROM run_values WHERE name = ?1 AND value > choice) FROM choices WHERE choice IS NOT NULL
      ) SELECT choice FROM choices WHERE choice IS NOT NULL LIMIT ${MAX_CHOICES}`;
    return this.db.rows<[string]>(sql, name).flat();
  }

  facets(): RunFacets {
    this.db.needList();
    return {
      agents: this.choices('agent'),
      tools: this.choices('tool'),
      models: this.choices('model'),
      detections: this.choices('detection'),
      scores: this.choices('scored'),
      attributeKeys: offeredKeys(this.index.attributeKeys(PIECES_FOR_KEYS)),
    };
  }
}
