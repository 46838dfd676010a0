import type { Notice } from '../../trace/notice';
import { excerpt } from '../../trace/wording';
import type { Connection } from '../connection';
import { checkPeriod } from '../run-query';
import { meets, rowHolds, sortedRuns } from '../run-selection';
import type { ListedRun, RunSource } from '../source';
import { hexId, splitRunId } from './adapter';
import { ADAPTERS } from './adapters';
import { Client } from './client';
import { Refusal } from './failures';
import { streamOf } from './listing';

const PAGE_SIZE = 25;
const DAY = 86_400e6;
/** A filter that the backend lacks can empty a page. After this many, the reader decides whether to search on. */
const MAX_EMPTY_PAGES = 4;

/** OpenTelemetry's span for making an agent, which some frameworks send as a trace of its own. */
const isPlain = ({ name, spanCount = 1 }: ListedRun) => spanCount === 1 && /^create_agent\b/.test(name);

/** How the run's spans may spell its trace id. A list may put a project or a prefix before it, or drop its leading zeros. */
function traceIdsOf(id: string): string[] {
  const { traceId } = splitRunId(id);
  const hex = hexId(traceId);
  return [...new Set([traceId, ...(hex ? [hex, hex.padStart(32, '0')] : [])])];
}

/** A backend behind the interface that every source of runs has. */
export function backendSource(connection: Connection): RunSource {
  const adapter = ADAPTERS[connection.type];

  async function withClient<Result>(signal: AbortSignal, ask: (client: Client) => Promise<Result>): Promise<Result> {
    // Its own signal, so that a failure also ends the requests that are still waiting.
    const abort = new AbortController();
    signal.throwIfAborted();
    const client = new Client(connection, adapter, AbortSignal.any([signal, abort.signal]));
    try {
      return await ask(client);
    } catch (error) {
      abort.abort();
      // Adapters trust a reply's shape, which another service's JSON does not have.
      throw error instanceof TypeError ? client.failures.notItsApi() : error;
    }
  }

  const list: RunSource['list'] = (query, signal) =>
    withClient(signal, async (client) => {
      const { to = Date.now() * 1000, from = to - DAY, limit = PAGE_SIZE, service = connection.project } = query;
      checkPeriod({ from, to });
      const status = query.status === 'ok' || query.status === 'error' ? query.status : undefined;
      for (let { cursor } = query, count = 1; ; count++) {
        const page = await adapter.list(client, { ...query, from, to, limit, service, status, cursor });
        const runs = sortedRuns(page.runs)
          .filter((run) => meets(run, { status: query.status }) && rowHolds(run, query.text))
          .map((run) => ({ ...run, isPlain: isPlain(run), noteKeys: traceIdsOf(run.id) }));
        cursor = page.cursor || undefined;
        if (runs.length > 0 || !cursor || count === MAX_EMPTY_PAGES) return { runs, cursor };
      }
    });

  return {
    list,
    services: (signal) => withClient(signal, (client) => adapter.services(client)),
    download: (id) => ({
      name: `${adapter.title} trace ${excerpt(id, 120)}`,
      open: (signal) =>
        withClient(signal, async (client) => {
          const notices: Notice[] = [];
          const body = await streamOf(adapter.read(client, id, (notice) => notices.push(notice))).catch((error: unknown) => {
            if (!(error instanceof Refusal) || ![404, 410].includes(error.status)) throw error;
          });
          if (!body) throw client.failures.unknownRun(id);
          return { body, notices };
        }),
    }),
  };
}
