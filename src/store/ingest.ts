import { groupBy } from '../json/collections';
import type { Note } from '../notes/note';
import type { TraceFingerprint } from '../redact/fingerprints';
import type { Span } from '../trace/span';
import type { Deletion } from './deletion';
import { StoreFault } from './faults';
import { batchesOf, type Records, type StoredTrace } from './records';
import type { Notes } from './notes';
import type { RunList } from './run-list';
import type { RunRedaction } from './run-redaction';
import type { Summaries } from './summaries';

/** JSON takes up to six characters for a byte, and a resource is stored again with each trace that shares it. */
const MAX_STORED_CHARACTERS = 400e6;
/** What a request brings beyond this is summarised in the background. */
const MAX_AT_ONCE_CHARACTERS = 8e6;

export const tooLargeStored = () =>
  new StoreFault(
    'oversized',
    'Stored, the request would take more than 400 MB, which is the limit.',
    'Send smaller batches, or smaller resource attributes.',
  );

/** A request's records, by trace. */
export const byTrace = (spans: readonly Span[]) => groupBy(spans, ({ traceId }) => traceId);

export interface IngestParts {
  records: Records;
  notes: Notes;
  runs: RunList;
  redaction: RunRedaction;
  deletion: Deletion;
  summaries: Summaries;
}

export interface Arrival {
  traces: ReadonlyMap<string, Span[]>;
  /** Those of a shared file. */
  notes: readonly Note[];
  /** Of values that the sender has removed. */
  prints: readonly TraceFingerprint[];
  now: number;
  awaitsSampling: boolean;
}

/** Makes the rows of the traces and of their links, and gives each run that the request adds to, once. */
function runsOf(records: Records, { traces, now, awaitsSampling }: Arrival) {
  const [created, linked] = [new Set<string>(), new Set<string>()];
  for (const [traceId, spans] of traces) {
    if (records.create(traceId, now, awaitsSampling)) created.add(traceId);
    if (records.link(traceId, spans)) linked.add(traceId);
  }
  const seen = new Set<string>();
  return [...traces.keys()].flatMap((first) => {
    if (seen.has(first)) return [];
    const run = records.runOf(first);
    for (const { traceId } of run) seen.add(traceId);
    // Links to a trace may be there before it is.
    const isJoined = run.length > 1 && run.some(({ traceId }) => created.has(traceId) || linked.has(traceId));
    return { run, isJoined, isNew: run.length === 1 && created.has(first) };
  });
}

/** Writes one request. Must run in a transaction. Returns the traces whose run has changed, and whether stored text was removed. */
export function writeTraces(parts: IngestParts, arrival: Arrival): { changed: string[]; hasRewritten: boolean } {
  const { records, notes, runs, redaction, deletion, summaries } = parts;
  const { traces, prints, now } = arrival;
  const changed: StoredTrace[][] = [];
  const whole = new Map<StoredTrace, Span[]>();
  let [total, hasRewritten] = [0, false];

  function add({ id }: StoredTrace, spans: readonly Span[]): boolean {
    let hasChanged = false;
    for (const batch of batchesOf(spans)) {
      if ((total += batch.text.length) > MAX_STORED_CHARACTERS) throw tooLargeStored();
      hasChanged = records.add(id, batch) || hasChanged;
    }
    return hasChanged;
  }

  for (const { run, isJoined, isNew } of runsOf(records, arrival)) {
    const arrived = run.flatMap(({ traceId }) => traces.get(traceId) ?? []);
    const redacted = redaction.apply(run, arrived, { prints, isJoined, now });
    // The run's name may quote the removed text.
    if (redacted.hasRewritten) runs.remove(run);
    hasRewritten ||= redacted.hasRewritten;
    const spansOf = byTrace(redacted.spans);
    const grown = run.filter((trace) => add(trace, spansOf.get(trace.traceId) ?? []));
    for (const trace of grown) {
      const lacksSpans = deletion.noteArrival(trace, spansOf.get(trace.traceId)!);
      if (isNew && !lacksSpans && total <= MAX_AT_ONCE_CHARACTERS) whole.set(trace, redacted.spans);
      else records.markChanged(trace.id, now);
    }
    if (grown.length > 0) changed.push(run);
  }
  for (const note of arrival.notes) if (traces.has(note.traceId)) notes.adopt(redaction.applyToNote(note));
  summaries.addAtOnce(whole);
  return { changed: changed.flat().map(({ traceId }) => traceId), hasRewritten };
}
