import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Hono, type Context } from 'hono';
import { partialSuccessOf, type Intake } from './intake';
import { exportResponse, rpcStatus, type PartialSuccess } from './protobuf-replies';
import { MAX_REQUEST_BYTES, oversized, Refusal } from './refusal';

const PROTOBUF = 'application/x-protobuf';
const typeOf = (context: Context) => context.req.header('content-type')?.split(';')[0]!.trim().toLowerCase();
const REJECTED_FIELD = { traces: 'rejectedSpans', logs: 'rejectedLogRecords', metrics: 'rejectedDataPoints' };
const NO_METRICS: PartialSuccess = { rejected: 0, message: 'Hopscope stores traces and logs, and discards metrics.' };

async function bodyOf({ req }: Context): Promise<Uint8Array> {
  const encoding = req.header('content-encoding')?.toLowerCase() ?? 'identity';
  if (encoding !== 'identity' && encoding !== 'gzip')
    throw new Refusal('unsupported', 'The Content-Encoding must be gzip, or left out.');
  const chunks: Uint8Array[] = [];
  let size = 0;
  // An oversized body is read to its end and let go, since many clients see no reply before they have sent it all.
  for await (const chunk of (req.raw.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) <= MAX_REQUEST_BYTES) chunks.push(chunk);
    else if (size > 4 * MAX_REQUEST_BYTES) break;
  }
  if (size > MAX_REQUEST_BYTES) throw oversized();
  const body = Buffer.concat(chunks);
  const isPacked = encoding === 'gzip' || (body[0] === 0x1f && body[1] === 0x8b);
  if (!isPacked || size === 0) return body;
  return promisify(gunzip)(body, { maxOutputLength: MAX_REQUEST_BYTES }).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ERR_BUFFER_TOO_LARGE'
      ? oversized()
      : new Refusal('malformed', `The body is not valid gzip: ${error.message}.`);
  });
}

/** A failure's body is a google.rpc.Status in the request's own encoding. */
function refuse(error: Error, context: Context): Response {
  const { codes, message } = Refusal.from(error);
  if (codes.http === 503) context.header('retry-after', '1');
  return typeOf(context) === PROTOBUF
    ? context.body(rpcStatus(codes.grpc, message), codes.http, { 'content-type': PROTOBUF })
    : context.json({ code: codes.grpc, message }, codes.http);
}

/** OTLP/HTTP, and a route for a file in any format that Hopscope reads. */
export function httpReceiver(intake: Intake): Hono {
  const routes = new Hono().onError(refuse);
  for (const signal of ['traces', 'logs', 'metrics'] as const) {
    routes.post(`/v1/${signal}`, async (context) => {
      const type = typeOf(context);
      if (type !== PROTOBUF && type !== 'application/json')
        throw new Refusal('unsupported', `The Content-Type must be application/json or ${PROTOBUF}.`);
      intake.refuseIfOverloaded();
      const body = await bodyOf(context);
      const outcome =
        signal === 'metrics'
          ? NO_METRICS
          : partialSuccessOf(await intake.take(type === PROTOBUF ? `protobuf-${signal}` : 'json', body));
      if (type === PROTOBUF) return context.body(exportResponse(outcome), 200, { 'content-type': PROTOBUF });
      return context.json(
        outcome.message
          ? { partialSuccess: { [REJECTED_FIELD[signal]]: String(outcome.rejected), errorMessage: outcome.message } }
          : {},
      );
    });
  }
  routes.post('/v1/batch', async (context) => {
    intake.refuseIfOverloaded();
    return context.json(await intake.take('any', await bodyOf(context)));
  });
  return routes;
}
