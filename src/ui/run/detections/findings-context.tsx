import { createContext, use, useMemo, type ReactNode } from 'react';
import type { Findings } from '../../../engine/findings';
import { useSlowAnswer } from '../../state/use-slow-answer';

interface FindingsState {
  /** `undefined` until the rules have run. */
  findings?: Findings;
  error?: Error;
}

const FindingsContext = createContext<FindingsState>({});
export const useFindingsState = (): FindingsState => use(FindingsContext);
export const useFindings = (): Findings | undefined => useFindingsState().findings;

/** Asks what went wrong once the rows and the graph are drawn. */
export function FindingsProvider({ children }: { children: ReactNode }) {
  const { data, error } = useSlowAnswer('findings');
  const state = useMemo(() => ({ findings: data, error: error ?? undefined }), [data, error]);
  return <FindingsContext value={state}>{children}</FindingsContext>;
}
