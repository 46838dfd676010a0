import { use, useMemo, type ReactNode } from 'react';
import { valuesIn } from '../../../analysis/values/values';
import type { UnsourcedValue } from '../../../api/unsourced';
import { groupBy, memoized } from '../../../json/collections';
import { MarksContext, type FindMarks } from '../../kit/marks';
import { useUnsourced } from './use-origin';

/** No model writes more in one reply, and a longer text would hold up the page. */
const MAX_LENGTH = 200_000;

const bySpan = memoized((values: readonly UnsourcedValue[]) => groupBy(values, ({ span }) => span.key));
const inAnswer = memoized((values: readonly UnsourcedValue[]) => values.filter(({ isInAnswer }) => isInAnswer));

/**
 * Underlines, in the trace text below it, the values that a span wrote with no source. Without a span it takes those of the
 * answer. They are never marked throughout the page, since the same number elsewhere may well have a source.
 */
export function UnsourcedMarks({ spanKey, children }: { spanKey?: string; children: ReactNode }) {
  const outer = use(MarksContext);
  const all = useUnsourced();
  const values = all && (spanKey === undefined ? inAnswer(all) : bySpan(all).get(spanKey));
  const findMarks = useMemo((): FindMarks | undefined => {
    if (!values?.length) return outer;
    const texts = new Set(values.map(({ text }) => text));
    return (shown) => [
      ...(outer?.(shown) ?? []),
      ...valuesIn(shown.slice(0, MAX_LENGTH)).flatMap(({ text, from, to }) =>
        texts.has(text) ? { from, to, tone: 'unsourced' as const } : [],
      ),
    ];
  }, [outer, values]);
  return <MarksContext value={findMarks}>{children}</MarksContext>;
}
