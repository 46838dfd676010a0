import type { Analysis } from '../analysis/analyse';
import type { Exchange, MessageRow } from '../analysis/messages/rows';
import { messageTable, type MessageTable } from '../analysis/messages/table';
import { spanLabel } from '../analysis/span-label';
import { timelineOf } from '../analysis/turns/timeline';
import { stateAt } from '../analysis/turns/turn-content';
import { outline, valueOf, type OutlineLine } from '../json/outline';
import { textMatcher } from '../json/text-search';
import { partText } from '../trace/content';
import { spanKey } from '../trace/run';
import type { IndexIntoSpans } from '../trace/tree';
import { excerpt } from '../trace/wording';
import { search } from './search';

/** More than the widest row shows. */
const LINE = 240;
/** What one of several values may take, so that the others are seen too. */
const VALUE = 48;
/** Longer JSON is not worth parsing for one line. */
const MAX_PARSED = 200_000;

function spelt(lines: OutlineLine[], room: number): string {
  let text = '';
  for (const line of lines) {
    if (text.length > room) break;
    text += `${line.key === undefined ? '' : `${line.key}: `}${valueOf(line)}${line.comma ? ', ' : ''}`;
  }
  return text;
}

/** A text on one line. An object is given as its fields, each cut short if there are several, unless it is itself a field's value. */
function inShort(text: string, length = LINE, isValue = false): string {
  const lines = text.length > MAX_PARSED ? undefined : outline(text);
  if (lines?.[0]!.text !== '{' || isValue) return excerpt(lines ? spelt(lines, length) : text, length);
  const starts = [...lines.keys()].filter((at) => lines[at]!.depth === 1 && lines[at]!.key !== undefined).slice(0, length);
  const fields = starts.map((at) => {
    const value = lines.slice(at, (lines[at]!.closedAt ?? at) + 1);
    const room = starts.length > 1 ? lines[at]!.key!.length + VALUE : length;
    return excerpt(spelt(value, room).replace(/, $/, ''), room);
  });
  return excerpt(fields.join(', '), length);
}

const argumentsOf = ({ text }: MessageRow, length?: number) => (text.trim() === '{}' ? '' : inShort(text, length));

/** What was said, and then what was called. Reasoning stands in only where there is nothing else. */
function said(rows: readonly MessageRow[]): string {
  const calls = rows.flatMap((row) => (row.part.type === 'tool-call' ? `${row.part.name}(${argumentsOf(row)})` : []));
  const spoken = rows.filter(({ part }) => part.type !== 'tool-call' && part.type !== 'reasoning');
  const words = (spoken.length + calls.length > 0 ? spoken : rows).map(({ part }) => inShort(partText(part))).join(' ');
  return calls.length === 0 ? words : `${excerpt(words, VALUE)} → ${calls.join(', ')}`;
}

function called({ given: [call], wrote }: Exchange, isTransfer: boolean): string {
  // A transfer returns the framework's own command, or the whole conversation.
  const result = isTransfer ? '' : said(wrote);
  const given = call ? argumentsOf(call, result ? VALUE : LINE) : '';
  return `${given && `(${given})`}${result && ` → ${result}`}`;
}

/** The last thing that a span was told, apart from its instructions. */
const asked = (exchange: Exchange | undefined) => said(exchange?.given.filter(({ role }) => role !== 'system').slice(-1) ?? []);

/** The state keys that a graph's step wrote. One that only added messages is better shown by their words. */
function written(analysis: Analysis, span: IndexIntoSpans): string {
  const keys = [...(stateAt(analysis, span)?.wrote ?? [])].slice(0, LINE);
  if (keys.every(([, { text }]) => text === undefined)) return '';
  const fields = keys.map(([key, { text }]) => (text ? `${key}: ${inShort(text, keys.length > 1 ? VALUE : LINE, true)}` : key));
  return `Wrote ${fields.join(', ')}`;
}

function previewOf(analysis: Analysis, { bySpan }: MessageTable, span: IndexIntoSpans): string {
  const exchange = bySpan.get(span);
  const { error, handoffCall } = analysis.run.facts[span]!;
  if (exchange?.kind === 'tool') return called(exchange, handoffCall?.kind === 'transfer' && !error);
  const own = written(analysis, span) || said(exchange?.wrote ?? []) || (error && error.message) || '';
  if (own || exchange?.kind === 'model') return own;
  const turn = analysis.turns.turnOf[span];
  const calls = turn?.span === span ? timelineOf(analysis).modelCalls(turn) : [];
  const result = said(bySpan.get(calls.at(-1)!)?.wrote ?? []);
  const brief = result ? '' : asked(exchange ?? bySpan.get(calls[0]!));
  return result || (brief && `Asked: ${brief}`);
}

/** By span key: one line of what each of these spans said or called. A span with nothing to show is left out. */
export async function previews(analysis: Analysis, spans: IndexIntoSpans[]): Promise<Map<string, string>> {
  const table = await messageTable(analysis);
  const lines = new Map<string, string>();
  for (const span of spans) {
    const line = span < analysis.run.spans.length && excerpt(previewOf(analysis, table, span), LINE);
    if (line) lines.set(spanKey(analysis.run, span), line);
  }
  return lines;
}

/** What the page puts between the pieces of a call or of a state's fields. */
const JOINTS = /^(?:Wrote|Asked:) |[(){}→…"]|[:,] /;
const MAX_CANDIDATES = 2000;

/** The rows whose preview, or whose call as the transcript shows it, holds a text that the page put together from several values. */
export async function searchShown(analysis: Analysis, query: string): Promise<{ rows: Int32Array }> {
  const longest = query.split(JOINTS).reduce((a, b) => (b.length > a.length ? b : a));
  const candidates = longest === query ? new Int32Array() : search(analysis, longest.trim()).rows.slice(0, MAX_CANDIDATES);
  if (candidates.length === 0) return { rows: candidates };
  const [table, matches] = [await messageTable(analysis), textMatcher(query)];
  const calls = (span: IndexIntoSpans) => (table.bySpan.get(span)?.wrote ?? []).filter(({ part }) => part.type === 'tool-call');
  const isShown = (span: IndexIntoSpans) =>
    matches(`${spanLabel(analysis, span)}${previewOf(analysis, table, span)}`) ||
    calls(span).some(({ part }) => matches(partText(part)));
  return { rows: candidates.filter(isShown) };
}
