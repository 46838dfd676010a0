import { ReadableStream as NodeStream } from 'node:stream/web';
import { Hono, type Context } from 'hono';
import { IDLE_HEADER, NEXT_HEADER } from '../../sources/changes';
import { STORE_RUNS_PATH, storedRunPath } from '../../sources/connection';
import type { RunQuery } from '../../sources/source';
import { normalId } from '../../trace/ids';
import { InputError } from '../../trace/input-error';
import { failureReply } from '../failure-reply';
import type { Store } from './store';
import type { StoreClient } from './store-client';

export const RUNS_PATH = `/${STORE_RUNS_PATH}`;
export const runPath = (traceId: string): string => `/${storedRunPath(traceId)}`;

const RUNS_PER_CALL = 50;

const streamOf = (chunks: AsyncIterable<Uint8Array>) => NodeStream.from(chunks) as ReadableStream;
const notStored = (traceId: string) =>
  new InputError(
    `No run with the id ${traceId} is stored.`,
    'It may have been deleted or sampled out, or be in another --data folder.',
  );
const DELETED = new InputError('This run has been deleted from the store, or sampled out.', 'Choose another on the Runs page.');
const idIn = (context: Context) => normalId(context.req.param('id')) ?? '';

function queryOf({ req }: Context): RunQuery {
  const text = (name: string) => req.query(name) || undefined;
  const number = (name: string) => (Number.isFinite(Number(text(name))) ? Number(text(name)) : undefined);
  const status = text('status');
  return {
    from: number('from'),
    to: number('to'),
    limit: number('limit'),
    service: text('service'),
    text: text('text'),
    cursor: text('cursor'),
    status: status === 'ok' || status === 'error' ? status : undefined,
  };
}

/** Lists, gives and deletes stored runs. */
export function storeRoutes(client: StoreClient): Hono {
  async function* pages(traces: number[], after: number, until: number) {
    for (const trace of traces) {
      for (let from: number | undefined = after; from !== undefined;) {
        const page = await client.use((store) => store.page(trace, from!, until));
        yield Buffer.from(page.text);
        from = page.last;
      }
    }
  }

  async function* manyRuns(traceIds: string[]) {
    for (let at = 0; at < traceIds.length; at += RUNS_PER_CALL) {
      const { text, unfinished } = await client.use((store) => store.firstPages(traceIds.slice(at, at + RUNS_PER_CALL)));
      yield Buffer.from(text);
      for (const [trace, after] of unfinished) yield* pages([trace], after, Number.MAX_SAFE_INTEGER);
    }
  }

  function spansAt(context: Context, run: ReturnType<Store['locate']>): Response {
    if (!run) return context.req.query('after') ? failureReply(DELETED, 410) : failureReply(notStored(idIn(context)), 404);
    // A trace that has since been linked to the run brings records from before the cursor.
    const after = context.req.query('traces') === String(run.traces.length) ? Number(context.req.query('after')) || 0 : 0;
    return context.body(streamOf(pages(run.traces, after, run.latest)), 200, {
      'content-type': 'application/jsonl',
      'cache-control': 'no-store',
      [NEXT_HEADER]: `after=${run.latest}&traces=${run.traces.length}`,
      [IDLE_HEADER]: String(Date.now() - run.updatedAt),
    });
  }

  return new Hono()
    .onError(({ message }) =>
      failureReply(new InputError(message, 'Received runs cannot be shown until the store can be read.'), 500),
    )
    .get(RUNS_PATH, async (context) =>
      context.json(client.exists ? await client.use((store) => store.list(queryOf(context))) : { runs: [], services: [] }),
    )
    .get(`${RUNS_PATH}/:id`, async (context) =>
      spansAt(context, client.exists ? await client.use((store) => store.locate(idIn(context))) : undefined),
    )
    .get(`${RUNS_PATH}/conversations/:id`, async (context) =>
      spansAt(
        context,
        client.exists ? await client.use((store) => store.locateConversation(context.req.param('id'))) : undefined,
      ),
    )
    .post('/api/store/spans', async (context) => {
      const { ids } = (await context.req.json()) as { ids?: unknown };
      if (!Array.isArray(ids)) return failureReply(new InputError('The request lists no runs.', 'Send {"ids": […]}.'), 400);
      return context.body(streamOf(manyRuns(client.exists ? ids.map(String) : [])), 200, { 'content-type': 'application/jsonl' });
    })
    .delete(`${RUNS_PATH}/:id`, async (context) => {
      const wasStored = client.exists && (await client.use((store) => store.delete(idIn(context))));
      return wasStored ? context.body(null, 204) : failureReply(notStored(idIn(context)), 404);
    })
    .get('/v1/traces/:id', async (context) => {
      const text = client.exists ? await client.use((store) => store.otlp(idIn(context))) : undefined;
      return text
        ? context.body(text, 200, { 'content-type': 'application/json' })
        : context.json({ code: 5, message: notStored(idIn(context)).message }, 404);
    });
}
