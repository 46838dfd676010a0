import { promisify } from 'node:util';
import {
  logVerbosity,
  Server,
  ServerCredentials,
  setLogVerbosity,
  status,
  type handleUnaryCall,
  type MethodDefinition,
} from '@grpc/grpc-js';
import { partialSuccessOf, type Intake } from './intake';
import { exportResponse } from './protobuf-replies';
import { MAX_REQUEST_BYTES, Refusal } from './refusal';

const SERVICES = { traces: 'trace.v1.TraceService', logs: 'logs.v1.LogsService', metrics: 'metrics.v1.MetricsService' } as const;

// Messages pass through as bytes: they are decoded by the same reader as every other route's.
const asIs = (bytes: Buffer) => bytes;
const exportMethod = (service: string): MethodDefinition<Buffer, Buffer> => ({
  path: `/opentelemetry.proto.collector.${service}/Export`,
  requestStream: false,
  responseStream: false,
  requestSerialize: asIs,
  requestDeserialize: asIs,
  responseSerialize: asIs,
  responseDeserialize: asIs,
});

export interface GrpcOptions {
  host: string;
  /** Tried in turn; 0 takes any free one. */
  ports: number[];
  isAllowed(authorization: string | undefined): boolean;
}

/** OTLP/gRPC. Resolves to the port that it listens on. */
export async function grpcReceiver(
  intake: Intake,
  { host, ports, isAllowed }: GrpcOptions,
): Promise<{ port: number; close(): void }> {
  // A port in use is expected, and is reported in our own words.
  setLogVerbosity(logVerbosity.NONE);
  const server = new Server({ 'grpc.max_receive_message_length': MAX_REQUEST_BYTES });
  for (const signal of ['traces', 'logs', 'metrics'] as const) {
    const handle: handleUnaryCall<Buffer, Buffer> = ({ request, metadata }, reply) => {
      if (!isAllowed(metadata.get('authorization')[0]?.toString()))
        return reply({ code: status.UNAUTHENTICATED, details: 'Send the access token as "authorization: Bearer …".' });
      if (signal === 'metrics') return reply(null, Buffer.alloc(0));
      intake.take(`protobuf-${signal}`, request).then(
        (receipt) => reply(null, Buffer.from(exportResponse(partialSuccessOf(receipt)))),
        (error: unknown) => reply({ code: Refusal.from(error).codes.grpc, details: Refusal.from(error).message }),
      );
    };
    server.addService({ export: exportMethod(SERVICES[signal]) }, { export: handle });
  }
  const bind = (port: number) =>
    promisify(server.bindAsync.bind(server))(
      `${host.includes(':') ? `[${host}]` : host}:${port}`,
      ServerCredentials.createInsecure(),
    );
  const port = await ports.slice(1).reduce((attempt, next) => attempt.catch(() => bind(next)), bind(ports[0]!));
  return { port, close: () => server.forceShutdown() };
}
