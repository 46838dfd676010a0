import { createContext, use, useMemo, type ReactNode } from 'react';
import type { Findings } from '../../../engine/findings';
import { useLateAnswer } from '../../state/late-answer';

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
  const { data, error } = useLateAnswer('findings', []);
  const state = useMemo(() => ({ findings: data, error }), [data, error]);
  return <FindingsContext value={state}>{children}</FindingsContext>;
}
