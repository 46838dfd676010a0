import type { ViewKey } from '../../session/view-keys';

/** `undefined` and empty text remove a key. */
export type ViewPatch = { [Key in ViewKey]?: string | readonly string[] | undefined };

export interface ViewStore {
  get(): URLSearchParams;
  subscribe(listener: () => void): () => void;
  /** Changes some keys and keeps the others. */
  set(patch: ViewPatch): void;
  /** As `set`, but Back returns to the view as it was. */
  visit(patch: ViewPatch): void;
  /** How often a span has been chosen. Choosing the same one again changes no key, yet must bring it back into view. */
  spanChoices(): number;
  /** Names the entry in the history. It changes with each `visit` and `go`, and changes back with Back. */
  place(): number;
  /** Goes to another page: all keys but the reader's prices are replaced, and Back returns here. */
  go(view: ViewPatch): void;
}

export function patched(view: URLSearchParams, patch: ViewPatch): URLSearchParams {
  const next = new URLSearchParams(view);
  for (const [key, value] of Object.entries(patch)) {
    if (typeof value === 'string' && value) {
      next.set(key, value);
      continue;
    }
    next.delete(key);
    if (Array.isArray(value)) for (const item of value as string[]) next.append(key, item);
  }
  return next;
}

/** A store that owns no address, as when the viewer is embedded. `changed` hears of each change that the viewer makes. */
export function memoryViewStore(
  initial = new URLSearchParams(),
  changed?: (isNewPlace: boolean) => void,
): ViewStore & { restore(view: URLSearchParams, place?: number): void } {
  let view = initial;
  let spanChoices = 0;
  // From the clock, so that no entry from before a reload has the same name.
  let lastPlace = Date.now();
  let place = lastPlace;
  const listeners = new Set<() => void>();
  const restore = (next: URLSearchParams, nextPlace = place) => {
    [view, place] = [next, nextPlace];
    for (const listener of listeners) listener();
  };
  function change(patch: ViewPatch, isVisit: boolean) {
    const next = patched(view, patch);
    const isNewPlace = isVisit && String(next) !== String(view);
    if (patch.span) spanChoices++;
    restore(next, isNewPlace ? ++lastPlace : place);
    changed?.(isNewPlace);
  }
  return {
    get: () => view,
    spanChoices: () => spanChoices,
    place: () => place,
    restore,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    set: (patch) => change(patch, false),
    visit: (patch) => change(patch, true),
    go(patch) {
      restore(patched(new URLSearchParams(), { prices: view.get('prices') ?? undefined, ...patch }), ++lastPlace);
      changed?.(true);
    },
  };
}
