import { useMemo } from 'react';
import { rowOfKey } from '../../engine/columns';
import { useHost, useRun, useView } from './hooks';

/** Selection is shared: the graph, the waterfall, the panels and the address all change it through these. */
export function useSelect() {
  const { view } = useHost();
  const { agents } = useRun().summary;
  return useMemo(
    () => ({
      span: (key: string) => view.set({ span: key, tab: undefined }),
      /** Points at a span in the waterfall, and leaves the side panel on its tab. */
      row: (key: string) => view.set({ span: key }),
      /** A step to a turn: a chosen agent or edge would hide where the run goes next. */
      turn: (key: string) => view.set({ span: key, tab: undefined, agent: undefined, from: undefined, to: undefined }),
      /** Opens the inspector on a hand-off, or closes it. The address counts from 1. */
      handoff: (index: number | undefined) => view.set({ handoff: index === undefined ? undefined : String(index + 1) }),
      agent: (agent: number | undefined) =>
        view.set({ agent: agents[agent ?? -1], span: undefined, from: undefined, to: undefined, tab: undefined }),
      edge: (from: number, to: number) =>
        view.set({ from: agents[from], to: agents[to], span: undefined, agent: undefined, tab: undefined }),
      nothing: () => view.set({ span: undefined, agent: undefined, from: undefined, to: undefined }),
    }),
    [view, agents],
  );
}

/** -1 when no span is selected, or the address names one that is not in the run. */
export function useSelectedRow(): number {
  const { snapshot } = useRun();
  const key = useView('span');
  // A link copied from elsewhere may spell the id in capitals.
  return useMemo(
    () => Math.max(rowOfKey(snapshot, key), key === key?.toLowerCase() ? -1 : rowOfKey(snapshot, key?.toLowerCase())),
    [snapshot, key],
  );
}

/** -1 when the view names no agent of this run under `key`. */
export function useAgentIn(key: 'agent' | 'from' | 'to'): number {
  const name = useView(key);
  const { agents } = useRun().summary;
  return name === undefined ? -1 : agents.indexOf(name);
}
