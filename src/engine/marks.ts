import type { Analysis } from '../analysis/analyse';
import { scoresOf } from '../analysis/scores';
import { append } from '../json/collections';
import { scoreText } from '../trace/score';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { excerpt, plural } from '../trace/wording';
import type { RowBadge } from './columns';

const ORDINARY_STOPS = new Set([undefined, 'completed', 'tool_call', 'error']);
/** No row has room for more scores than this. */
const MAX_MARKS = 12;

/** A row shows each label once. */
export function addMark<Key>(marks: Map<Key, RowBadge[]>, key: Key, mark: RowBadge): void {
  if (!marks.get(key)?.some(({ label }) => label === mark.label)) append(marks, key, mark);
}

/** The badges on the waterfall's rows. */
export function rowMarks(analysis: Analysis): Map<IndexIntoSpans, RowBadge[]> {
  const { run, turns, handoffs, recordedMerges } = analysis;
  const marks = new Map<IndexIntoSpans, RowBadge[]>();
  const add = (row: IndexIntoSpans, mark: RowBadge) => row === NO_SPAN || addMark(marks, row, mark);
  run.facts.forEach(({ error, stopReason }, row) => {
    if (error)
      add(row, {
        label: error.code && error.code.length <= 24 ? error.code : 'error',
        tone: 'error',
        detail: excerpt(error.message ?? '') || undefined,
      });
    if (!ORDINARY_STOPS.has(stopReason))
      add(row, { label: excerpt(stopReason!.replaceAll('_', ' '), 24), tone: stopReason === 'paused' ? 'neutral' : 'warning' });
  });
  for (const { calls, to, receiver } of handoffs) {
    const name = turns.agents.names[to]!;
    if (!receiver) add(calls[0]!, { label: `→ ${name}`, tone: 'neutral', detail: `${name} has no turn after this call` });
  }
  for (const { span, selected, excluded, conflicts } of recordedMerges) {
    if (conflicts.length > 0) add(span, { label: plural(conflicts.length, 'conflict'), tone: 'warning' });
    if (selected.length + excluded.length > 0)
      add(span, { label: `${selected.length} of ${selected.length + excluded.length} used`, tone: 'neutral' });
    for (const { spanId, reason } of excluded)
      add(run.find(spanId), { label: 'excluded', tone: 'neutral', detail: reason ?? undefined });
  }
  for (const score of scoresOf(analysis)) {
    const label = `${excerpt(score.name, 28)}: ${excerpt(scoreText(score), 24)}`;
    const detail = `Score of ${score.isOfTrace ? 'the whole trace' : 'this span'}, from the trace. ${label}`;
    if ((marks.get(score.span)?.length ?? 0) < MAX_MARKS) add(score.span, { label, tone: 'neutral', detail });
  }
  return marks;
}
