import { useMemo } from 'react';
import { SPAN_KINDS, type SpanKind } from '../../../trace/facts';
import { useView } from '../../state/hooks';
import { useAgentIn } from '../../state/selection';
import type { RowFilter } from './visible-rows';

export const NO_FILTERS = { agent: undefined, kind: undefined, errors: undefined };

/** The waterfall's filters, which the search respects too. */
export function useRowFilter(): RowFilter {
  const [agent, kind, errors, plumbing] = [useAgentIn('agent'), useView('kind'), useView('errors'), useView('plumbing')];
  return useMemo(
    () => ({ agent, kind: SPAN_KINDS.indexOf(kind as SpanKind), errorsOnly: errors === '1', showsPlumbing: plumbing === 'show' }),
    [agent, kind, errors, plumbing],
  );
}
