import { useQuery } from '@tanstack/react-query';
import { createContext, use, useCallback, useEffect, useMemo, type ReactNode } from 'react';
import type { UnsourcedValue } from '../../../api/unsourced';
import type { OriginDetail } from '../../../api/origin';
import { keyAt } from '../../../engine/columns';
import { useIsGraphDrawn } from '../../graph/graph-drawn';
import { MarksContext, type FindMarks } from '../../kit/marks';
import { useHost, useRun, useView, useViewValue } from '../../state/hooks';
import { useLateAnswer } from '../../state/late-answer';
import { rowNamed } from '../../state/selection';
import { inputOf } from '../../state/session-query';

/** The text goes into the address, and a longer one could not be told from another any better. */
export const MAX_TRACED = 1000;
/** The value of `start` for a trace that begins at the answer, or else at the text's last place. */
const NO_START = 'auto';

interface OriginState {
  /** The text that the reader is tracing, if any. */
  text?: string;
  /** `undefined` until it is known, and `null` when the run does not hold the text. */
  origin?: OriginDetail | null;
  /** By span key, the part that each span of the run on show has in the path. It is empty while there is no path. */
  parts: ReadonlyMap<string, 'origin' | 'step' | 'nearest' | 'drop'>;
  error?: Error;
}

const OriginContext = createContext<OriginState>({ parts: new Map() });
export const useOrigin = (): OriginState => use(OriginContext);

const UnsourcedContext = createContext<readonly UnsourcedValue[] | undefined>(undefined);
/** `undefined` until the run has been examined. */
export const useUnsourced = () => use(UnsourcedContext);

/** A step within the side panel replaces the control that had the focus, so the panel takes it. */
export function keepFocus(viewer: HTMLElement): void {
  requestAnimationFrame(() => {
    if (document.activeElement === document.body)
      viewer.querySelector<HTMLElement>('aside [role=tabpanel]')?.focus({ preventScroll: true });
  });
}

/** Only whole words are traced, so a long text is cut between two. */
const opening = (text: string) => (text.length > MAX_TRACED ? text.slice(0, MAX_TRACED).replace(/\s\S{0,100}$/, '') : text);

/** Traces a text from a span, which may lie in another run of the input, and closes any dialog over the result. Back undoes it. */
export function useTrace() {
  const { view, portalRoot } = useHost();
  return useCallback(
    (text: string, span?: string, run?: string) => {
      const traced = { origin: opening(text.trim()), start: span ?? NO_START, tab: 'origin' };
      if (run) view.go({ ...inputOf(view.get()), run, ...traced });
      else view.visit({ ...traced, handoff: undefined });
      portalRoot.querySelector<HTMLDialogElement>('dialog[open]')?.close();
      keepFocus(portalRoot);
    },
    [view, portalRoot],
  );
}

/** A later entry wins, so a span with two parts has the one that matters more. */
function partsOf(origin: OriginDetail | null | undefined): OriginState['parts'] {
  if (!origin) return new Map();
  const keysOf = (steps: OriginDetail['steps'] = []) => steps.flatMap(({ span, run }) => (run ? [] : span.key));
  return new Map([
    ...keysOf(origin.nearest?.steps).map((key) => [key, 'nearest'] as const),
    ...origin.drops.map(({ brief }) => [brief.key, 'drop'] as const),
    ...keysOf(origin.steps).map((key) => [key, 'step'] as const),
    ...keysOf(origin.steps.slice(0, 1)).map((key) => [key, 'origin'] as const),
  ]);
}

function useOriginMarks(text: string | undefined, nearest: string | undefined): FindMarks | undefined {
  const { data: finder } = useQuery({
    queryKey: ['finder'],
    queryFn: () => import('../../../analysis/values/finder'),
    enabled: useIsGraphDrawn() && text !== undefined,
    gcTime: Infinity,
  });
  return useMemo(() => {
    if (!finder || !text) return undefined;
    const [ofText, ofNearest] = [finder.finderOf(text), finder.finderOf(nearest ?? '')];
    return (shown) => [
      ...ofText(shown).map(({ from, to }) => ({ from, to, tone: 'origin' as const })),
      ...ofNearest(shown).map(({ from, to }) => ({ from, to, tone: 'nearest' as const })),
    ];
  }, [finder, text, nearest]);
}

/** Traces the text that the view names, and marks it in all trace text below. */
export function OriginProvider({ children }: { children: ReactNode }) {
  const { view } = useHost();
  const { snapshot } = useRun();
  const text = useView('origin')?.trim() || undefined;
  const isPinned = useView('start') !== undefined;
  const start = useViewValue((keys) => (keys.has('origin') && (keys.get('start') || keys.get('span'))) || NO_START);
  // A link may give only the text and a span. The start is written down, so that it stays when the selection moves on.
  useEffect(() => {
    if (text && !isPinned) view.set({ start, tab: view.get().get('tab') || 'origin' });
  }, [view, text, isPinned, start]);

  const row = useMemo(() => (start === NO_START ? -1 : rowNamed(snapshot, start)), [snapshot, start]);
  const { data: origin, error } = useLateAnswer('origin', text ? [text, row < 0 ? undefined : keyAt(snapshot, row)] : undefined);
  const state = useMemo(() => ({ text, origin, parts: partsOf(origin), error }), [text, origin, error]);
  return (
    <OriginContext value={state}>
      <UnsourcedContext value={useLateAnswer('unsourced', []).data}>
        <MarksContext value={useOriginMarks(text, origin?.nearest?.text)}>{children}</MarksContext>
      </UnsourcedContext>
    </OriginContext>
  );
}
