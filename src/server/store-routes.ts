import { ReadableStream as NodeStream } from 'node:stream/web';
import type { HttpBindings } from '@hono/node-server';
import { Hono, type Context } from 'hono';
import { IDLE_HEADER, NEXT_HEADER } from '../sources/changes';
import { STORE_DIGESTS_PATH, STORE_FACETS_PATH, STORE_RUNS_PATH, STORE_SPANS_PATH, storedRunPath } from '../sources/connection';
import { queryFromParams } from '../sources/run-query';
import type { RunFacets } from '../sources/source';
import { isFault, StoreFault } from '../store/faults';
import type { Store } from '../store/store';
import type { StoreClient } from '../store/store-client';
import { normalId } from '../trace/ids';
import { InputError } from '../trace/input-error';
import { failureReply } from './failure-reply';

export const RUNS_PATH = `/${STORE_RUNS_PATH}`;
export const SPANS_PATH = `/${STORE_SPANS_PATH}`;
export const runPath = (traceId: string): string => `/${storedRunPath(traceId)}`;

const RUNS_PER_CALL = 50;
const DIGESTS_PER_CALL = 1000;
const NO_FACETS: RunFacets = { agents: [], tools: [], models: [], detections: [], scores: [], attributeKeys: [] };

/** A reply that cannot be finished is broken off, so that no reader takes a part for the whole. */
async function* encoded({ env }: Context, texts: AsyncIterable<string>): AsyncGenerator<Uint8Array> {
  try {
    for await (const text of texts) yield Buffer.from(text);
  } catch {
    (env as HttpBindings).outgoing.destroy();
  }
}

const streamOf = (context: Context, texts: AsyncIterable<string>) => NodeStream.from(encoded(context, texts)) as ReadableStream;
const notStored = (traceId: string) =>
  new InputError(
    `No run with the id ${traceId} is stored.`,
    'It may have been deleted or sampled out, or be in another --data folder.',
  );
const DELETED = new InputError('This run has been deleted from the store, or sampled out.', 'Choose another on the Runs page.');
const idIn = (context: Context) => normalId(context.req.param('id')) ?? '';
const queryOf = ({ req }: Context) => queryFromParams(new URL(req.url).searchParams);

async function idsIn({ req }: Context): Promise<string[]> {
  const { ids } = (await req.json().catch(() => null)) ?? {};
  if (!Array.isArray(ids)) throw new StoreFault('malformed', 'The request lists no runs.', 'Send {"ids": […]}.');
  return ids.map(String);
}

/** Lists, gives and deletes stored runs. Spans are streamed, so a run of any size can be fetched. */
export function storeRoutes(client: Pick<StoreClient, 'call' | 'exists'>): Hono {
  /** Asking must not create a store. */
  const ask = <Result>(question: () => Promise<Result>) => (client.exists ? question() : undefined);

  async function* pages(traces: number[], after: number, until: number) {
    for (const trace of traces) {
      for (let from: number | undefined = after; from !== undefined;) {
        const page: ReturnType<Store['page']> = await client.call('page', trace, from, until);
        yield page.text;
        from = page.last;
      }
    }
  }

  async function* manyRuns(traceIds: string[]) {
    for (let at = 0; at < traceIds.length; at += RUNS_PER_CALL) {
      const { text, unfinished } = await client.call('firstPages', traceIds.slice(at, at + RUNS_PER_CALL));
      yield text;
      for (const [trace, after] of unfinished) yield* pages([trace], after, Number.MAX_SAFE_INTEGER);
    }
  }

  async function* digests(traceIds: string[]) {
    let before = '[';
    for (let at = 0; at < traceIds.length; at += DIGESTS_PER_CALL) {
      const some = await client.call('digestsOf', traceIds.slice(at, at + DIGESTS_PER_CALL));
      if (some.length === 0) continue;
      yield before + some.join();
      before = ',';
    }
    yield before === '[' ? '[]' : ']';
  }

  async function* document(reading: string) {
    try {
      for (let text; (text = await client.call('readOn', reading));) yield text;
    } finally {
      await client.call('stopReading', reading);
    }
  }

  function spansAt(context: Context, run: ReturnType<Store['locate']>): Response {
    if (!run) return context.req.query('after') ? failureReply(DELETED, 410) : failureReply(notStored(idIn(context)), 404);
    // A trace that has since been linked to the run brings records from before the cursor.
    const after = context.req.query('traces') === String(run.traces.length) ? Number(context.req.query('after')) || 0 : 0;
    return context.body(streamOf(context, pages(run.traces, after, run.latest)), 200, {
      'content-type': 'application/jsonl',
      'cache-control': 'no-store',
      [NEXT_HEADER]: `after=${run.latest}&traces=${run.traces.length}`,
      [IDLE_HEADER]: String(Date.now() - run.updatedAt),
    });
  }

  return new Hono()
    .onError((error) => failureReply(error, isFault(error, 'locked') ? 503 : isFault(error, 'malformed') ? 400 : 500))
    .get(RUNS_PATH, async (context) =>
      context.json((await ask(() => client.call('list', queryOf(context)))) ?? { runs: [], services: [] }),
    )
    .get(`${RUNS_PATH}/:id`, async (context) => spansAt(context, await ask(() => client.call('locate', idIn(context)))))
    .get(`${RUNS_PATH}/conversations/:id`, async (context) =>
      spansAt(context, await ask(() => client.call('locateConversation', context.req.param('id')))),
    )
    .get(`/${STORE_FACETS_PATH}`, async (context) => context.json((await ask(() => client.call('facets'))) ?? NO_FACETS))
    .post(SPANS_PATH, async (context) => {
      const ids = await idsIn(context);
      return context.body(streamOf(context, manyRuns(client.exists ? ids : [])), 200, { 'content-type': 'application/jsonl' });
    })
    .post(`/${STORE_DIGESTS_PATH}`, async (context) => {
      const ids = await idsIn(context);
      return context.body(streamOf(context, digests(client.exists ? ids : [])), 200, { 'content-type': 'application/json' });
    })
    .delete(`${RUNS_PATH}/:id`, async (context) =>
      (await ask(() => client.call('delete', idIn(context))))
        ? context.body(null, 204)
        : failureReply(notStored(idIn(context)), 404),
    )
    .get('/v1/traces/:id', async (context) => {
      const reading = await ask(() => client.call('startReading', idIn(context)));
      return reading
        ? context.body(streamOf(context, document(reading)), 200, { 'content-type': 'application/json' })
        : context.json({ code: 5, message: notStored(idIn(context)).message }, 404);
    });
}
