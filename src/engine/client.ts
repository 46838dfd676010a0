import { proxy, transfer, wrap, type Endpoint } from 'comlink';
import type { Engine } from './engine';

export type EngineClient = Pick<Engine, 'open' | 'close' | 'ask' | 'askAll' | 'askBoth' | 'readRow' | 'searchRuns' | 'survey'>;

/** The page's end of the engine. The host makes the worker, since an offline file cannot load one from an address. */
export function connectEngine(worker: Endpoint): EngineClient {
  const remote = wrap<Engine>(worker);
  return {
    open(id, target, options, report) {
      worker.addEventListener('error', () =>
        report({
          type: 'failure',
          failure: { cause: 'The worker that reads traces stopped or could not be loaded.', nextStep: 'Reload the page.' },
        }),
      );
      return remote.open(id, target.type === 'stream' ? transfer(target, [target.stream]) : target, options, proxy(report));
    },
    close: (id) => void remote.close(id),
    readRow: (connection, id, query, prices) => remote.readRow(connection, id, query, prices),
    searchRuns: (session, query, except) => remote.searchRuns(session, query, except),
    survey: (input, listener, prices) => remote.survey(input, proxy(listener), prices),
    // Comlink's types lose the link between a question and its answer.
    ask: remote.ask as unknown as Engine['ask'],
    askAll: remote.askAll as unknown as Engine['askAll'],
    askBoth: remote.askBoth as unknown as Engine['askBoth'],
  };
}
