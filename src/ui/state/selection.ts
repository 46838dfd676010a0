import { useMemo } from 'react';
import { keyAt, rowOfKey, type Columns } from '../../engine/columns';
import { useHost, useRun, useView, useViewValue } from './hooks';
import type { ViewPatch } from './view-store';

/** Selection is shared: the graph, the waterfall, the panels and the address all change it through these. */
export function useSelect() {
  const { view } = useHost();
  const { agents } = useRun().summary;
  return useMemo(() => {
    // A choice that closes the side panel's tab takes away what the reader was reading, so Back returns to it.
    const choose = (patch: ViewPatch) => view[view.get().has('tab') ? 'visit' : 'set']({ ...patch, tab: undefined });
    return {
      /** A step within a list or among matches. */
      span: (key: string) => choose({ span: key }),
      /** Follows a link to a span: whatever would hide the span makes way, and Back returns to the link. */
      jump(key: string) {
        const panel = view.get().get('panel') === 'transcript' ? 'transcript' : undefined;
        view.visit({ span: key, tab: undefined, handoff: undefined, panel });
      },
      /** A step to a turn: a chosen agent or edge would hide where the run goes next. */
      turn: (key: string) => choose({ span: key, agent: undefined, from: undefined, to: undefined }),
      /** Opens the inspector on a hand-off, or closes it. Back closes it too. The address counts from 1. */
      handoff: (index: number | undefined) =>
        view[view.get().has('handoff') ? 'set' : 'visit']({ handoff: index === undefined ? undefined : String(index + 1) }),
      agent: (agent: number | undefined) =>
        choose({ agent: agents[agent ?? -1], span: undefined, from: undefined, to: undefined }),
      edge: (from: number, to: number) => choose({ from: agents[from], to: agents[to], span: undefined, agent: undefined }),
      nothing: () => view.set({ span: undefined, agent: undefined, from: undefined, to: undefined }),
    };
  }, [view, agents]);
}

/** A link copied from elsewhere may spell the id in capitals. */
export function rowNamed(columns: Columns, key: string): number {
  const row = rowOfKey(columns, key);
  return row < 0 ? rowOfKey(columns, key.toLowerCase()) : row;
}

/** Every panel asks, and finding a key scans them all. */
const lastFound = new WeakMap<Columns, { key: string; row: number }>();

function selectedRow(columns: Columns, view: URLSearchParams): number {
  const key = view.get('span') ?? '';
  if (lastFound.get(columns)?.key !== key) lastFound.set(columns, { key, row: rowNamed(columns, key) });
  return lastFound.get(columns)!.row;
}

/** Renders again only when what `pick` makes of the selected row has changed. */
export function useSelection<Value extends number | boolean>(pick: (row: number) => Value): Value {
  const { snapshot } = useRun();
  return useViewValue((view) => pick(selectedRow(snapshot, view)));
}

/** -1 when no span is selected, or the address names one that is not in the run. */
export const useSelectedRow = (): number => useSelection((row) => row);

/** Changes whenever a span is chosen, even the same one again, and when a linked span arrives in a growing run. */
export function useSpanChoice(): string {
  const { view } = useHost();
  const { snapshot } = useRun();
  return useViewValue((keys) => {
    const row = selectedRow(snapshot, keys);
    return row < 0 ? '' : `${view.spanChoices()} ${keyAt(snapshot, row)}`;
  });
}

/** -1 when the view names no agent of this run under `key`. */
export function useAgentIn(key: 'agent' | 'from' | 'to'): number {
  const name = useView(key);
  const { agents } = useRun().summary;
  return name === undefined ? -1 : agents.indexOf(name);
}
