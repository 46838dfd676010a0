import type { RunRef } from '../../engine/engine';
import type { Overview, RunSummary } from '../../engine/overview';
import type { Answer, Arguments, Question } from '../../engine/questions/questions';
import type { ReadOptions } from '../../engine/run-builder';
import type { Target } from '../../sources/target';
import type { Failure } from '../../trace/input-error';
import type { Host } from './host';
import { patched, type ViewPatch } from './view-store';

export type SessionState = { overview: Overview; failure?: undefined } | { failure: Failure; overview?: undefined };

const INPUT_KEYS = ['url', 'files', 'local', 'agentKey', 'conversation'] as const;

/** The part of a view that says what is open, and how it is read. */
export const inputOf = (view: URLSearchParams): ViewPatch =>
  Object.fromEntries(INPUT_KEYS.map((key) => [key, view.getAll(key).filter(Boolean)]));

/** Names the open input. Empty when nothing is open. */
export const sessionIdOf = (view: URLSearchParams): string => patched(new URLSearchParams(), inputOf(view)).toString();

function targetOf({ base, locals }: Host, sessionId: string): Target | undefined {
  const input = new URLSearchParams(sessionId);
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
export const chosenRun = ({ runs }: Overview, traceId: string | null | undefined): RunSummary | undefined =>
  traceId ? runs.find(({ traceIds }) => traceIds.includes(traceId)) : runs.length === 1 ? runs[0] : undefined;

export const refOf = (session: string, { id, revision }: RunSummary): RunRef => ({ session, run: id, revision });

export function questionQuery<Name extends Question>({ engine }: Host, ref: RunRef, question: Name, ...args: Arguments<Name>) {
  return {
    queryKey: ['run', ref.session, ref.run, question, args, ref.revision] as const,
    queryFn: (): Promise<Answer<Name>> => engine.ask(ref, question, ...args),
  };
}

export const progressKey = (sessionId: string) => ['progress', sessionId];

/** Opens an input in the engine. It resolves with the first overview; later ones, of a growing run, replace it. */
export function sessionQuery(host: Host, sessionId: string) {
  const { engine, queries, view } = host;
  const queryKey = ['session', sessionId];
  const queryFn = ({ signal }: { signal: AbortSignal }) =>
    new Promise<SessionState>((resolve) => {
      const target = targetOf(host, sessionId);
      if (!target) return resolve({ failure: FORGOTTEN });
      signal.addEventListener('abort', () => engine.close(sessionId));
      queries.removeQueries({ queryKey: ['run', sessionId] });
      let published = Promise.resolve();
      void engine.open(sessionId, target, readOptionsOf(sessionId), (event) => {
        if (event.type === 'progress') return void queries.setQueryData(progressKey(sessionId), event.progress);
        published = published.then(async () => {
          // The columns come with the overview, so that the page is drawn once and whole.
          const run = event.type === 'overview' ? chosenRun(event.overview, view.get().get('run')) : undefined;
          if (run) await queries.prefetchQuery(questionQuery(host, refOf(sessionId, run), 'snapshot'));
          const state = event.type === 'overview' ? { overview: event.overview } : { failure: event.failure };
          if (queries.getQueryData(queryKey)) queries.setQueryData(queryKey, state);
          else resolve(state);
        });
      });
    });
  return { queryKey, queryFn };
}
