import type { Server } from 'node:http';
import { Hono, type Context } from 'hono';
import { FINGERPRINTS_HEADER, fromHeader } from '../../redact/fingerprints';
import { wholeWordExcerpt } from '../../trace/wording';
import type { Complaints } from './complaints';
import { partialSuccessOf, type Intake } from './intake';
import { exportResponse, rpcStatus } from './protobuf-replies';
import { Refusal } from './refusal';
import type { Chunks, Upload } from './upload';
import { VENDOR_TRACE_PATHS, vendorRoutes } from './vendors';

const PROTOBUF = 'application/x-protobuf';
const typeOf = (context: Context) => context.req.header('content-type')?.split(';')[0]!.trim().toLowerCase();
const REJECTED_FIELD = { traces: 'rejectedSpans', logs: 'rejectedLogRecords', metrics: 'rejectedDataPoints' };

const uploadOf = ({ req }: Context): Upload => ({
  chunks: (req.raw.body ?? []) as Chunks,
  declaredBytes: Number(req.header('content-length')),
  encoding: req.header('content-encoding')?.toLowerCase() || undefined,
});

const unknownType = (type = 'none') =>
  new Refusal(
    'unsupported',
    `The Content-Type is “${wholeWordExcerpt(type, 60)}”. Send OTLP as application/json or ${PROTOBUF}, and a file in any other format to /v1/batch.`,
  );

/** A failure's body is a google.rpc.Status in the request's own encoding. */
function refuse(error: Error, context: Context): Response {
  const { codes, message, isFinal } = Refusal.from(error);
  if (!isFinal) context.header('retry-after', '1');
  return typeOf(context) === PROTOBUF
    ? context.body(rpcStatus(codes.grpc, message), codes.http, { 'content-type': PROTOBUF })
    : context.json({ code: codes.grpc, message }, codes.http);
}

/** OTLP/HTTP, and a route for a file in any format that Hopscope reads. */
export function httpReceiver(intake: Intake): Hono {
  const routes = new Hono().onError(refuse);
  for (const signal of ['traces', 'logs', 'metrics'] as const) {
    routes.on('POST', [`/v1/${signal}`, ...(signal === 'traces' ? VENDOR_TRACE_PATHS : [])], async (context) => {
      const type = typeOf(context);
      if (type !== PROTOBUF && type !== 'application/json') throw intake.refuse(unknownType(type));
      const [upload, prints] = [uploadOf(context), fromHeader(context.req.header(FINGERPRINTS_HEADER))];
      const outcome =
        signal === 'metrics'
          ? await intake.discardMetrics(upload)
          : partialSuccessOf(await intake.take(type === PROTOBUF ? `protobuf-${signal}` : 'json', upload, prints));
      if (type === PROTOBUF) return context.body(exportResponse(outcome), 200, { 'content-type': PROTOBUF });
      return context.json(
        outcome.message
          ? { partialSuccess: { [REJECTED_FIELD[signal]]: String(outcome.rejected), errorMessage: outcome.message } }
          : {},
      );
    });
  }
  routes.post('/v1/batch', async (context) => context.json(await intake.take('any', uploadOf(context))));
  return routes.route('/', vendorRoutes(intake.complaints));
}

const TLS_HANDSHAKE = 0x16;

/** An exporter that speaks gRPC or TLS to this port never gets as far as a request. */
export function watchProtocol(server: Server, complaints: Complaints, grpcPort: number): void {
  server.on('clientError', ({ rawPacket, code }: NodeJS.ErrnoException & { rawPacket?: Buffer }, socket) => {
    if (rawPacket?.toString('latin1', 0, 12) === 'PRI * HTTP/2')
      complaints.say(
        `An exporter spoke gRPC to the HTTP port, and its spans are not stored. Point it at port ${grpcPort}, or set OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf.`,
      );
    if (rawPacket?.[0] === TLS_HANDSHAKE)
      complaints.say('A client spoke TLS, which Hopscope does not. Begin its address with http://, not https://.');
    if (code === 'HPE_HEADER_OVERFLOW')
      complaints.say('A request was refused, since its headers are over 16 kB. Shorten OTEL_EXPORTER_OTLP_HEADERS.');
    socket.end('HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n', () => socket.destroy());
  });
}
