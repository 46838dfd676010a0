import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { keyAt, rowOfKey } from '../../../engine/columns';
import type { CriticalStretches } from '../../../engine/critical-stretches';
import type { IndexIntoSpans } from '../../../trace/tree';
import { useHost, useRun, useView } from '../../state/hooks';
import { questionQuery } from '../../state/session-query';
import { useFindings } from '../detections/findings-context';
import { useOrigin } from '../origin/use-origin';
import { isPlumbing } from './visible-rows';

/** Plumbing that holds this share of the run's time would leave a visible gap in the critical path. */
const NOTABLE_SHARE = 0.01;

/** What the page points at among the rows. */
export interface Emphasis {
  /** `undefined` unless the reader has asked for the critical path. */
  path: CriticalStretches | undefined;
  /** Where the traced text began, or -1. */
  originRow: IndexIntoSpans;
  /** Plumbing that is pointed at, and so must not be folded away. */
  needed: ReadonlySet<IndexIntoSpans>;
}

function useCriticalPath(): CriticalStretches | undefined {
  const isShown = useView('path') === '1';
  const { data } = useQuery({
    ...questionQuery(useHost(), useRun().ref, 'criticalStretches'),
    enabled: isShown,
    throwOnError: true,
  });
  return isShown ? data : undefined;
}

export function useEmphasis(): Emphasis {
  const { snapshot } = useRun();
  const path = useCriticalPath();
  const marks = useFindings()?.marks;
  const { parts } = useOrigin();
  const originRow = useMemo(() => rowOfKey(snapshot, [...parts].find(([, part]) => part === 'origin')?.[0]), [snapshot, parts]);
  const needed = useMemo(() => {
    const rows = new Set<IndexIntoSpans>();
    const isMarked = (key: string) => marks?.has(key) || parts.has(key);
    if (marks?.size || parts.size)
      for (let row = 0; row < snapshot.flags.length; row++)
        if (isPlumbing(snapshot, row) && isMarked(keyAt(snapshot, row))) rows.add(row);
    path?.row.forEach((row, at) => path.to[at]! - path.from[at]! >= snapshot.duration * NOTABLE_SHARE && rows.add(row));
    return rows;
  }, [snapshot, marks, parts, path]);
  return { path, originRow, needed };
}
