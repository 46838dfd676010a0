import { ReadableStream as NodeStream } from 'node:stream/web';
import type { HttpBindings } from '@hono/node-server';
import { Hono, type Context } from 'hono';
import { IDLE_HEADER, NEXT_HEADER } from '../sources/changes';
import { STORE_RUNS_PATH, storedRunPath } from '../sources/connection';
import { queryFromParams } from '../sources/run-query';
import { isFault } from '../store/faults';
import type { Store } from '../store/store';
import type { StoreClient } from '../store/store-client';
import { normalId } from '../trace/ids';
import { InputError } from '../trace/input-error';
import { failureReply } from './failure-reply';

export const RUNS_PATH = `/${STORE_RUNS_PATH}`;
export const SPANS_PATH = '/api/store/spans';
export const runPath = (traceId: string): string => `/${storedRunPath(traceId)}`;

const RUNS_PER_CALL = 50;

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
    .onError((error) => failureReply(error, isFault(error, 'locked') ? 503 : 500))
    .get(RUNS_PATH, async (context) =>
      context.json((await ask(() => client.call('list', queryOf(context)))) ?? { runs: [], services: [] }),
    )
    .get(`${RUNS_PATH}/:id`, async (context) => spansAt(context, await ask(() => client.call('locate', idIn(context)))))
    .get(`${RUNS_PATH}/conversations/:id`, async (context) =>
      spansAt(context, await ask(() => client.call('locateConversation', context.req.param('id')))),
    )
    .post(SPANS_PATH, async (context) => {
      const { ids } = (await context.req.json().catch(() => null)) ?? {};
      if (!Array.isArray(ids)) return failureReply(new InputError('The request lists no runs.', 'Send {"ids": […]}.'), 400);
      return context.body(streamOf(context, manyRuns(client.exists ? ids.map(String) : [])), 200, {
        'content-type': 'application/jsonl',
      });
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
