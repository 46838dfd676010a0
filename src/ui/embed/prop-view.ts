import { memoryViewStore, patched } from '../state/view-store';
import type { View } from './options';

/** A router may hand a reported view back this late, when the reader has already typed or dragged further. */
const ECHO_MS = 1000;

function paramsOf(view: View = {}): URLSearchParams {
  const params = patched(new URLSearchParams(), view);
  params.sort();
  return params;
}

function viewOf(params: URLSearchParams): View {
  // `local` names the viewer's input, which the page gives by other props.
  const keys = [...params.keys()].filter((key) => key !== 'local');
  return Object.fromEntries(keys.map((key) => [key, params.getAll(key).length > 1 ? params.getAll(key) : params.get(key)!]));
}

/** A view store that reports the reader's changes to the page, and follows the page's `view` prop. */
export function propView(initial: View | undefined, report: (view: View) => void) {
  let given = String(paramsOf(initial));
  let reported: { query: string; at: number }[] = [];
  const recent = () => reported.filter(({ at }) => at > performance.now() - ECHO_MS);
  const store = memoryViewStore(paramsOf(initial), () => {
    const view = viewOf(store.get());
    reported = [...recent(), { query: String(paramsOf(view)), at: performance.now() }];
    report(view);
  });

  function follow(view: View | undefined): void {
    const params = paramsOf(view);
    if (String(params) === given) return;
    given = String(params);
    const pending = recent();
    const echo = pending.findIndex(({ query }) => query === given);
    reported = echo < 0 ? [] : pending.slice(echo + 1);
    if (echo < 0) store.restore(params);
  }
  return { store, follow };
}
