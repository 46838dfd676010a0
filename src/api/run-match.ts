import type { Analysis } from '../analysis/analyse';
import { spanLabel } from '../analysis/span-label';
import { textMatcher } from '../json/text-search';
import { plainText, type Json } from '../json/value';
import { matchExcerpt } from '../sources/match-excerpt';
import type { RunMatch } from '../sources/source';
import { spanKey } from '../trace/run';
import type { IndexIntoSpans } from '../trace/tree';
import { search } from './search';

/** All that a search reads of a span, in groups. What says most about a match comes first. */
function textsOf(analysis: Analysis, row: IndexIntoSpans): (Json | undefined)[][] {
  const { attributes, events, links, origin, name, statusMessage, spanId, traceId } = analysis.run.spans[row]!;
  const all = [attributes, ...[...events, ...links].map((each) => each.attributes), origin.resource];
  return [
    [spanLabel(analysis, row), statusMessage, ...all.flatMap(({ values }) => values)],
    [name, ...events.map((event) => event.name), origin.scope, spanId, traceId],
    all.flatMap(({ layout }) => [...layout.positions.keys()]),
  ];
}

/** Where a run holds a text: in the span that ended first, since those around it only repeat what it wrote. */
export function runMatch(analysis: Analysis, query: string): RunMatch | undefined {
  const { rows } = search(analysis, query);
  if (rows.length === 0) return undefined;
  const { spans } = analysis.run;
  const row = rows.reduce((first, other) => (spans[other]!.end < (spans[first]!.end || Infinity) ? other : first));
  const found = { spanId: spanKey(analysis.run, row), spanCount: rows.length };
  const holds = textMatcher(query);
  for (const values of textsOf(analysis, row)) {
    // A span often records a message both by itself and inside a request's JSON.
    const [shortest] = values
      .flatMap((value) => (holds(value) ? (plainText(value) ?? []) : []))
      .sort((a, b) => a.length - b.length);
    const excerpt = shortest && matchExcerpt(shortest, query);
    if (excerpt) return { ...found, excerpt };
  }
  return { ...found, excerpt: ['', query, ''] };
}
