import type { Content } from './content';
import type { Facts } from './facts';
import type { Notice } from './notice';
import { isPlaceholder } from './span';
import type { Micros } from './time';
import { NO_SPAN, type IndexIntoSpans, type SpanTree } from './tree';

/** What a text says of a failure. Each framework has its own wording, which the conventions know. */
export interface ErrorTexts {
  /** A tool's result is itself an error, whatever its span's status says. A code that the call asked about is none. */
  isErrorResult(result: string, toolArguments?: string): boolean;
  /** It is the report of a program that crashed or exited with a failure. */
  isFailedExecution(result: string): boolean;
  exitCodeIn(error: string): number | undefined;
  /** It names a limit that the run set itself, as opposed to a provider's rate limit or the interpreter's stack. */
  isLimitReached(error: string): boolean;
  /** Such a limit is reported where the answer should be. */
  isLimitNotice(answer: string): boolean;
}

/** A tree whose spans have been interpreted. `facts[i]` belongs to `spans[i]`. */
export interface DescribedTree extends SpanTree {
  facts: readonly Facts[];
  errorTexts: ErrorTexts;
  /** Decodes payloads, so ask only for the spans that you need. Recent answers are kept: do not change them. */
  content(index: IndexIntoSpans): Content;
}

/** One trace, or several joined by links. Immutable: a run that grows is built again. */
export interface Run extends DescribedTree {
  /** In order of their first spans. The first one identifies the run. */
  traceIds: string[];
  /** What the notes of one of its traces are kept by. */
  keyOf(traceId: string): string;
  /** Without placeholders. */
  spanCount: number;
  /** NaN when no span has a time. */
  start: Micros;
  end: Micros;
  notices: Notice[];
  /** More spans are expected, so the lack of one proves nothing yet. */
  isGrowing: boolean;
}

export function createRun(tree: DescribedTree, notices: Notice[], keyOf: Run['keyOf']): Run {
  const traceIds = new Set<string>();
  let spanCount = 0;
  let start = Infinity;
  let end = -Infinity;
  tree.spans.forEach((span, index) => {
    if (tree.parent[index] === NO_SPAN) traceIds.add(span.traceId);
    if (!isPlaceholder(span)) spanCount++;
    if (span.start < start) start = span.start;
    if (span.start > end) end = span.start;
    if (span.end > end) end = span.end;
  });
  const isTimed = start !== Infinity;
  return {
    ...tree,
    traceIds: [...traceIds],
    keyOf,
    spanCount,
    start: isTimed ? start : NaN,
    end: isTimed ? end : NaN,
    notices,
    isGrowing: false,
  };
}

/**
 * Names a span across snapshots and in the address: its id, with its trace id in front only where
 * another trace of the run has a span with the same id.
 */
export function spanKey(run: Run, index: IndexIntoSpans): string {
  const { traceId, spanId } = run.spans[index]!;
  return run.traceIds.length === 1 || run.find(spanId) === index ? spanId : `${traceId}/${spanId}`;
}

export function findByKey(run: Run, key: string): IndexIntoSpans {
  const index = run.find(key);
  const slash = key.indexOf('/');
  return index !== NO_SPAN || slash < 0 ? index : run.find(key.slice(slash + 1), key.slice(0, slash));
}

/** The tool that a span runs, by the span's own name where no convention gives one. */
export const toolNameOf = ({ facts, spans }: DescribedTree, span: IndexIntoSpans): string =>
  facts[span]!.tool ?? spans[span]!.name;
