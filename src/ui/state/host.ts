import { notifyManager, QueryClient } from '@tanstack/query-core';
import { connectEngine, type EngineClient } from '../../engine/client';
import type { Target } from '../../sources/connection';
import type { ViewStore } from './view-store';

/** What differs between the viewer's three homes: the app, an offline file, and someone else's page. */
interface HostOptions {
  /** Only the app has pages besides the run's, or reaches backends and models. */
  home: 'app' | 'offline' | 'embedded';
  createWorker(): Worker;
  view: ViewStore;
  /** Where dialogs are put. */
  portalRoot: HTMLElement;
  /** Relative addresses are resolved against it. */
  base: string;
  /** The app is served by `hopscope`, not by a static host. */
  hasServer: boolean;
}

export interface Host extends Omit<HostOptions, 'createWorker'> {
  engine: EngineClient;
  queries: QueryClient;
  /** Inputs that no address can name, such as dropped files, by the id that stands for them in the view. */
  locals: Map<string, Target | Promise<Target>>;
  /** What panels remember while they are closed, such as folds and scroll positions. */
  memory: Map<string, unknown>;
}

/** The address of the server whose `--redact` patterns apply to whatever leaves the page. */
export const serverOf = ({ base, hasServer }: Host): string | undefined => (hasServer ? base : undefined);

/** How long an answer, or a whole open trace, is kept once nothing shows it. */
const KEPT_MS = 15_000;

/** Free of React, so that the download can start before React has loaded. */
export function createHost({ createWorker, ...options }: HostOptions): Host {
  // By default an answer waits for a timer before it is shown.
  notifyManager.setScheduler(queueMicrotask);
  const engine = connectEngine(createWorker());
  const queries = new QueryClient({
    defaultOptions: {
      queries: { staleTime: Infinity, gcTime: KEPT_MS, retry: false, networkMode: 'always', structuralSharing: false },
      mutations: { networkMode: 'always' },
    },
  });
  queries.getQueryCache().subscribe(({ type, query: { queryKey } }) => {
    if (type === 'removed' && queryKey[0] === 'session') engine.close(queryKey[1] as string);
  });
  return { ...options, engine, queries, locals: new Map(), memory: new Map() };
}
