import type { RunRef, SessionEvent } from '../../engine/engine';
import type { Answer, Arguments, Question } from '../../engine/questions';
import type { ReadOptions } from '../../session/run-builder';
import type { OpenSummary, Overview } from '../../session/session';
import { FILTER_KEYS, INPUT_KEYS, OPENING_KEYS, type RunFilterKey } from '../../session/view-keys';
import { runTarget, STORE_ID, storeConnection, type Target } from '../../sources/connection';
import { failureOf, type Failure } from '../../trace/input-error';
import type { Host } from './host';
import { patched, type ViewPatch } from './view-store';

export type SessionState = { overview: Overview; failure?: undefined } | { failure: Failure; overview?: undefined };

/** The part of a view that says what is open, and how it is read. */
export const inputOf = (view: URLSearchParams): ViewPatch =>
  Object.fromEntries(INPUT_KEYS.map((key) => [key, view.getAll(key).filter(Boolean)]));

/** Names the open input. Empty when nothing is open. */
export const sessionIdOf = (view: URLSearchParams): string =>
  OPENING_KEYS.some((key) => view.get(key)) ? patched(new URLSearchParams(), inputOf(view)).toString() : '';

async function targetOf(host: Host, sessionId: string, signal: AbortSignal): Promise<Target | undefined> {
  const { base, locals, hasServer } = host;
  const input = new URLSearchParams(sessionId);
  const [source, id] = [input.get('source'), input.get('id')];
  if (id && source === STORE_ID && hasServer) return runTarget(storeConnection(base), id);
  if (id) return (await import('./source-target')).sourceTarget(host, source, id, signal);
  if (input.has('url')) return { type: 'urls', addresses: input.getAll('url'), base };
  return input.has('files') ? { type: 'served', id: input.get('files')!, base } : locals.get(input.get('local')!);
}

function readOptionsOf(sessionId: string): ReadOptions {
  const input = new URLSearchParams(sessionId);
  return { agentKey: input.get('agentKey') ?? undefined, conversation: input.get('conversation') ?? undefined };
}

const FORGOTTEN: Failure = {
  cause: 'This trace was opened from a file or from pasted text, which a link cannot carry and a reload forgets.',
  nextStep: 'Drop the file here again, or start hopscope with its path to get a link that lasts.',
};

/** The run that a view asks for: by trace id, else the only one. */
export const chosenRun = ({ runs }: Overview, traceId: string | null | undefined): OpenSummary | undefined =>
  traceId ? runs.find(({ traceIds }) => traceIds.includes(traceId)) : runs.length === 1 ? runs[0] : undefined;

export const refOf = (session: string, { id, revision }: OpenSummary): RunRef => ({ session, run: id, revision });

export function questionQuery<Name extends Question>({ engine }: Host, ref: RunRef, question: Name, ...args: Arguments<Name>) {
  return {
    queryKey: ['run', ref.session, ref.run, question, args, ref.revision] as const,
    queryFn: (): Promise<Answer<Name>> => engine.ask(ref, question, ...args),
  };
}

async function openSession(host: Host, sessionId: string, signal: AbortSignal, report: (event: SessionEvent) => void) {
  const target = await targetOf(host, sessionId, signal);
  if (!target) return report({ type: 'failure', failure: FORGOTTEN });
  const open = (opened: Target, listener: typeof report) =>
    signal.aborted || void host.engine.open(sessionId, opened, readOptionsOf(sessionId), listener);
  const address = target.type === 'urls' && target.addresses.length === 1 ? target.addresses[0]! : '';
  open(target, async (event) => {
    if (event.type !== 'failure' || !/^https?:/i.test(address)) return report(event);
    // An address that gives no trace may be a link from a backend's own UI. Only now is the code for that loaded.
    try {
      const linked = await (await import('./source-target')).linkTarget(host, address, signal);
      if (linked) open(linked, report);
      else report(event);
    } catch (error) {
      report({ type: 'failure', failure: failureOf(error) });
    }
  });
}

export const progressKey = (sessionId: string) => ['progress', sessionId];

/** Opens an input in the engine. It resolves with the first overview; later ones, of a growing run, replace it. */
export function sessionQuery(host: Host, sessionId: string) {
  const { engine, queries, view } = host;
  const queryKey = ['session', sessionId];
  const queryFn = ({ signal }: { signal: AbortSignal }) =>
    new Promise<SessionState>((resolve) => {
      signal.addEventListener('abort', () => engine.close(sessionId));
      queries.removeQueries({ queryKey: ['run', sessionId] });
      let published = Promise.resolve();
      const report = (event: SessionEvent) => {
        if (event.type === 'progress') return void queries.setQueryData(progressKey(sessionId), event.progress);
        published = published.then(async () => {
          // The columns come with the overview, so that the page is drawn once and whole.
          const run = event.type === 'overview' ? chosenRun(event.overview, view.get().get('run')) : undefined;
          if (run) await queries.prefetchQuery(questionQuery(host, refOf(sessionId, run), 'snapshot'));
          const state = event.type === 'overview' ? { overview: event.overview } : { failure: event.failure };
          if (queries.getQueryData(queryKey)) queries.setQueryData(queryKey, state);
          else resolve(state);
        });
      };
      openSession(host, sessionId, signal, report).catch((error: unknown) => resolve({ failure: failureOf(error) }));
    });
  return { queryKey, queryFn };
}

/** The part of a view that narrows a list of runs. Only an attribute's key can have several values. */
export type Filters = { [Key in RunFilterKey]?: Key extends `attr.${string}` ? readonly string[] : string };

export const filtersIn = (view: URLSearchParams): Filters =>
  Object.fromEntries([
    ...FILTER_KEYS.flatMap((key) => (view.get(key) ? [[key, view.get(key)]] : [])),
    ...[...view.keys()].flatMap((key) => (key.startsWith('attr.') ? [[key, view.getAll(key)]] : [])),
  ]) as Filters;

/** The filters of the list from which the run on show was opened. */
export const listFiltersIn = (view: URLSearchParams): Filters => filtersIn(new URLSearchParams(view.get('list') ?? ''));
