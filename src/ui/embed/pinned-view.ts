import { sessionIdOf } from '../state/session-query';
import { patched, type ViewPatch, type ViewStore } from '../state/view-store';

/** For a viewer that has one input and no home page: a view that opens nothing shows `input`. */
export function pinnedView(store: ViewStore, input: ViewPatch): ViewStore {
  let [seen, shown]: (URLSearchParams | undefined)[] = [];
  return {
    ...store,
    get() {
      const view = store.get();
      if (view !== seen) [seen, shown] = [view, sessionIdOf(view) ? view : patched(view, input)];
      return shown!;
    },
  };
}
