import type { Analysis } from '../analysis/analyse';
import { spanLabel } from '../analysis/span-label';
import { inSlices, type Work } from '../analysis/work';
import { memoized } from '../json/collections';
import { textMatcher } from '../json/text-search';
import { perLayout, type Attributes } from '../trace/attributes';
import { findByKey } from '../trace/run';
import type { Origin, Span } from '../trace/span';
import type { IndexIntoSpans } from '../trace/tree';

/** Short words such as "face" turn up in random ids. */
const SHORTEST_ID = 6;

/** Makes the test of a run's rows for one query. With `inRecords`, a span's record in the input counts too, as it is spelled. */
function rowMatcher(query: string, inRecords = false): (analysis: Analysis) => (row: IndexIntoSpans) => boolean {
  const matches = textMatcher(query);
  const inKeys = perLayout((keys) => keys.some(matches));
  const inAttributes = (attributes: Attributes) => inKeys(attributes) || attributes.values.some(matches);
  const inId = (id: string) => query.length >= SHORTEST_ID && matches(id);
  const inOrigin = memoized(({ resource, scope }: Origin) => inAttributes(resource) || matches(scope));
  const inShared = (span: Span | undefined) => span !== undefined && (inOrigin(span.origin) || inId(span.traceId));
  return (analysis) => {
    const { spans, parent } = analysis.run;
    const named = findByKey(analysis.run, query.trim());
    return (row) => {
      const span = spans[row]!;
      return (
        matches(span.name) ||
        matches(spanLabel(analysis, row)) ||
        inId(span.spanId) ||
        row === named ||
        matches(span.statusMessage) ||
        inAttributes(span.attributes) ||
        span.events.some((event) => matches(event.name) || inAttributes(event.attributes)) ||
        span.links.some((link) => inAttributes(link.attributes)) ||
        // What all spans of a process share counts where the process begins. Else a word of a service's name would match them all.
        (inShared(span) && !inShared(spans[parent[row]!])) ||
        (inRecords && matches(span.raw?.text()))
      );
    };
  };
}

/** The rows whose name, id, attributes, events, resource or payloads hold the text, in order. */
export function search(analysis: Analysis, query: string, inRecords = false): { rows: Int32Array } {
  const isFound = rowMatcher(query, inRecords)(analysis);
  const rows: number[] = [];
  for (let row = 0; row < analysis.run.spans.length; row++) if (isFound(row)) rows.push(row);
  return { rows: Int32Array.from(rows) };
}

const ROWS_PER_STEP = 64;

function* counting(analyses: Analysis[], query: string): Work<number[]> {
  const matcherOf = rowMatcher(query);
  const counts: number[] = [];
  for (const analysis of analyses) {
    const isFound = matcherOf(analysis);
    let count = 0;
    for (let row = 0; row < analysis.run.spans.length; row++) {
      if (isFound(row)) count++;
      if (row % ROWS_PER_STEP === 0) yield;
    }
    counts.push(count);
  }
  return counts;
}

/** How many spans of each run hold the text. It works in slices, so that the run on show is still answered. */
export const matchCounts = (analyses: Analysis[], query: string): Promise<number[]> => inSlices(counting(analyses, query));
