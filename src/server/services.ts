import { unwatchFile, watchFile } from 'node:fs';
import type { Server } from 'node:http';
import { Hono } from 'hono';
import type { WebSocket } from 'ws';
import { CHANGES_PATH } from '../sources/changes';
import type { Download } from '../sources/source';
import { failureOf, InputError } from '../trace/input-error';
import { ChangeFeed } from './change-feed';
import { followedFiles } from './followed-files';
import type { IsAllowed } from './guard';
import { httpReceiver } from './receiver/http';
import { Intake } from './receiver/intake';
import { STREAM_PATH, streamReceiver } from './receiver/stream';
import { acceptSockets } from './sockets';
import { dataFolder } from './store/data-folder';
import { runPath, RUNS_PATH, storeRoutes } from './store/routes';
import { StoreClient } from './store/store-client';
import { storePath } from './store/store-path';

export interface ServiceOptions {
  host: string;
  inputs: readonly Download[];
  data?: string;
  grpcPort?: number;
  redact?: string[];
  keepPayloads?: number;
  sampleHealthy?: number;
  /** Tells the user of a fault that only an exporter would otherwise hear of. */
  warn(message: string): void;
}

/** What runs beside the app for as long as the server does: the receiver, the store, and the news of changes. */
export interface Services {
  routes: Hono;
  /** Resolves to lines that tell the user where to send spans. */
  listening(server: Server, address: { host: string; port: number }, isAllowed: IsAllowed): Promise<string[]>;
  close(): Promise<void>;
}

const [OTLP_HTTP_PORT, OTLP_GRPC_PORT] = [4318, 4317];
const MAX_SWEEP_MS = 60_000;
const STORE_POLL_MS = 400;

function whereToSend(name: string, host: string, port: number, usualPort: number): string {
  return port === usualPort
    ? `${name} is received on port ${port}; exporters need no settings.`
    : `${name} is received on port ${port}: set OTEL_EXPORTER_OTLP_ENDPOINT=http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Most exporters keep quiet about a refusal. Each fault is told once, until a request is stored again. */
function warningOnFailure(store: StoreClient, warn: ServiceOptions['warn']): Pick<StoreClient, 'ingest'> {
  let told: string | undefined;
  return {
    async ingest(...request) {
      try {
        const receipt = await store.ingest(...request);
        told = undefined;
        return receipt;
      } catch (error) {
        const { message } = error as Error;
        if (message !== told) warn(`Spans arrived, but could not be stored. ${(told = message)}`);
        throw error;
      }
    },
  };
}

/** Every commit shows in the write-ahead log: a deletion, and whatever another Hopscope writes to the same folder. */
function watchStore(folder: string, feed: ChangeFeed): () => void {
  const log = `${storePath(folder)}-wal`;
  watchFile(log, { interval: STORE_POLL_MS, persistent: false }, () => feed.announce([RUNS_PATH, `${RUNS_PATH}/`]));
  return () => unwatchFile(log);
}

export async function startServices(options: ServiceOptions): Promise<Services> {
  const { keepPayloads: payloadLifeMs, sampleHealthy, redact } = options;
  const folder = dataFolder(options.data);
  const feed = new ChangeFeed();
  const store = new StoreClient({ folder, redact, payloadLifeMs, sampleHealthy }, (traceIds) =>
    feed.announce([RUNS_PATH, ...traceIds.map(runPath)]),
  );
  const intake = new Intake(warningOnFailure(store, options.warn));
  const files = followedFiles(options.inputs, feed);
  const closers = [files.close, watchStore(folder, feed)];

  if (payloadLifeMs !== undefined || sampleHealthy !== undefined) {
    const sweep = async () =>
      store.exists && store.use((open) => open.sweep()).catch((error: unknown) => process.emitWarning(failureOf(error).cause));
    await sweep();
    setInterval(sweep, Math.max(1000, Math.min(MAX_SWEEP_MS, payloadLifeMs ?? Infinity))).unref();
  }

  return {
    routes: new Hono().route('/', httpReceiver(intake)).route('/', storeRoutes(store)).route('/', files.routes),
    async listening(server, { host, port }, isAllowed) {
      const handlers = new Map([
        [CHANGES_PATH, (socket: WebSocket) => feed.add(socket)],
        [STREAM_PATH, (socket: WebSocket) => streamReceiver(intake, socket)],
      ]);
      acceptSockets(server, isAllowed, handlers);
      const { grpcReceiver } = await import('./receiver/grpc');
      const ports = options.grpcPort === undefined ? [OTLP_GRPC_PORT, 0] : [options.grpcPort];
      // No web page can make a gRPC call, so only the token matters, where there is one.
      const grpc = await grpcReceiver(intake, {
        host,
        ports,
        isAllowed: (authorization) => isAllowed({ headers: { host: 'localhost', authorization } }),
      }).catch(() => {
        throw new InputError(
          `Port ${ports[0]} cannot be opened for gRPC.`,
          'Choose another with --grpc-port, or leave the option out.',
        );
      });
      closers.push(grpc.close);
      return [
        whereToSend('OTLP/HTTP', host, port, OTLP_HTTP_PORT),
        whereToSend('OTLP/gRPC', host, grpc.port, OTLP_GRPC_PORT),
        `Received runs are stored in ${folder}.`,
      ];
    },
    async close() {
      for (const close of closers) close();
      await store.close();
    },
  };
}
