import type { Analysis } from '../analysis/analyse';
import { isOpen } from '../analysis/task';
import { firstRow, runRow } from '../api/run-row';
import { digestOf } from '../insights/digest';
import { growing } from '../session/liveness';
import type { ListedRun } from '../sources/source';
import { isPlaceholder } from '../trace/span';
import { toBlob } from './packs';
import { textsOf } from './run-texts';
import { piecesOf, type Piece } from './search-index';

const MAX_WORDS = 2000;

/** What the store keeps of a run beside its records. All of it can be worked out again from them. */
export interface RunRow {
  listed: ListedRun;
  /** While more of an open run may come, this stands in for what `listed` says of the run once it is given up. */
  soFar?: Pick<ListedRun, 'answer' | 'detections'>;
  /** Its traces, if it has several. */
  traceIds?: string[];
  /** A span is yet to end, or to arrive. */
  isOpen: boolean;
  /** What a search looks in while the run has no pieces. */
  words?: string;
  pieces?: Piece[];
  /** For Insights, compressed. */
  digest?: Uint8Array;
}

function rowWith(analysis: Analysis, listed: ListedRun): RunRow & { words: string } {
  const { task, run } = analysis;
  const { name, answer, service, conversation, agents = [], tools = [], detections = [] } = listed;
  const names = [...agents, ...tools];
  // A search finds words by their start, and `BillingAgent` is two.
  const parted = names.map((each) => each.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).filter((each) => !names.includes(each));
  return {
    listed: isOpen(analysis) ? { ...listed, status: 'running' } : listed,
    traceIds: run.traceIds,
    isOpen: isOpen(analysis) || run.spans.some(isPlaceholder),
    words: [name, answer, service, task.tenant, task.workflow, ...run.traceIds, ...names, ...parted, ...detections, conversation]
      .filter(Boolean)
      .join('\n'),
  };
}

/** What can be listed as the spans arrive. */
export function startingRow(analysis: Analysis): RunRow {
  const row = rowWith(analysis, firstRow(analysis));
  return { ...row, words: row.words.slice(0, MAX_WORDS) };
}

export async function wholeRow(analysis: Analysis): Promise<RunRow> {
  const { words, ...row } = rowWith(analysis, await runRow(analysis));
  const { texts, attributes } = textsOf(analysis.run);
  const pieces = piecesOf({ texts: [...texts, ['', words]], attributes });
  const early = isOpen(analysis) ? await runRow(growing(analysis)) : undefined;
  const soFar = early && { answer: early.answer, detections: early.detections };
  return { ...row, soFar, pieces, digest: toBlob(await digestOf(analysis, row.listed.id)) };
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
