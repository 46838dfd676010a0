import type { Analysis } from '../analysis/analyse';
import { SPAN_KINDS } from '../trace/facts';
import type { Notice } from '../trace/notice';
import { spanKey } from '../trace/run';
import { isPlaceholder } from '../trace/span';
import { FLAG, SEVERAL_SENDERS, type Columns } from './columns';
import { rowMarks } from './marks';
import { plumbingOf } from './plumbing';
import { spanLabel } from '../analysis/span-label';

/** Everything for the first paint of a run. */
export interface Snapshot extends Columns {
  notices: Notice[];
  conflictCount: number;
  exclusionCount: number;
}

const KIND_INDEX = new Map(SPAN_KINDS.map((kind, index) => [kind, index]));
/** A notice can name most of a large run's spans; the page offers the first few. */
const SPANS_PER_NOTICE = 20;

export function snapshot(analysis: Analysis): Snapshot {
  const { run, turns, usage, recordedMerges } = analysis;
  const size = run.spans.length;
  const columns: Snapshot = {
    parent: run.parent.slice(),
    start: new Float64Array(size),
    end: new Float64Array(size),
    kind: new Uint8Array(size),
    agent: new Int32Array(size),
    from: new Int32Array(size).fill(-1),
    flags: new Uint8Array(size),
    tokens: usage.subtreeTokens.slice(),
    label: new Uint32Array(size),
    labels: [],
    marks: rowMarks(analysis),
    keys: '',
    keyStart: new Uint32Array(size + 1),
    duration: run.end - run.start,
    notices: run.notices.map((notice) => ({ ...notice, spanIds: notice.spanIds.slice(0, SPANS_PER_NOTICE) })),
    conflictCount: recordedMerges.reduce((count, merge) => count + merge.conflicts.length, 0),
    exclusionCount: recordedMerges.reduce((count, merge) => count + merge.excluded.length, 0),
  };
  const plumbing = plumbingOf(analysis);
  const labels = new Map<string, number>();
  const keys = run.spans.map((span, row) => {
    const { error } = run.facts[row]!;
    const kind = turns.kinds[row]!;
    const turn = turns.turnOf[row];
    const label = spanLabel(analysis, row);
    const key = spanKey(run, row);
    const isAwaited = run.isGrowing && isPlaceholder(span);
    const isRunning = isAwaited || (Number.isNaN(span.end) && !Number.isNaN(span.start));
    if (!labels.has(label)) labels.set(label, labels.size);
    columns.label[row] = labels.get(label)!;
    columns.start[row] = span.start - run.start;
    columns.end[row] = (isRunning ? run.end : span.end) - run.start;
    columns.kind[row] = KIND_INDEX.get(kind)!;
    columns.agent[row] = turn?.agent ?? -1;
    columns.flags[row] =
      (error ? FLAG.error : 0) |
      (isPlaceholder(span) && !isAwaited ? FLAG.placeholder : 0) |
      (plumbing[row] && !columns.marks.has(row) ? FLAG.plumbing : 0) |
      (turn?.span === row ? FLAG.turn : 0) |
      (run.facts[row]!.isTimeEstimated ? FLAG.estimated : 0) |
      (isRunning ? FLAG.running : 0);
    columns.keyStart[row + 1] = columns.keyStart[row]! + key.length;
    return key;
  });
  for (const { receiver, from } of analysis.handoffs) {
    if (receiver) columns.from[receiver.span] = [-1, from].includes(columns.from[receiver.span]!) ? from : SEVERAL_SENDERS;
  }
  columns.keys = keys.join('');
  columns.labels = [...labels.keys()];
  return columns;
}
