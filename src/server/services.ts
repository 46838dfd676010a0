import { unwatchFile, watchFile } from 'node:fs';
import type { Server } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { Hono } from 'hono';
import { CHANGES_PATH } from '../sources/changes';
import { NOTES_PATH } from '../sources/notes';
import { FILES_PATH } from '../sources/served-files';
import type { Download } from '../sources/source';
import { loadSqlite } from '../store/database';
import { dataFolder, isWritable, storePath } from '../store/disk';
import { notWritable } from '../store/faults';
import { StoreClient } from '../store/store-client';
import { InputError } from '../trace/input-error';
import { originOf, OTLP_GRPC_PORT, whereToSend, type Access } from './addresses';
import { aboutRoute, announce } from './announcement';
import { ChangeFeed } from './change-feed';
import { followedFiles } from './followed-files';
import { addNewFiles } from './found-files';
import { accessRule } from './guard';
import { noteRoutes } from './note-routes';
import { Complaints } from './receiver/complaints';
import { grpcReceiver } from './receiver/grpc';
import { httpReceiver, watchProtocol } from './receiver/http';
import { Intake } from './receiver/intake';
import { STREAM_PATH, streamRoute } from './receiver/stream';
import { relayRoute } from './relay-route';
import { acceptSockets, type SocketRoute } from './sockets';
import { runPath, RUNS_PATH, storeRoutes } from './store-routes';

export interface ServiceOptions {
  host: string;
  inputs: Download[];
  /** Looks for files that belong among the inputs. */
  findFiles(): Promise<Download[]>;
  data?: string;
  grpcPort?: number;
  redact?: string[];
  keepPayloads?: number;
  sampleHealthy?: number;
  /** Tells the user what only an exporter would otherwise hear of. The message may quote a request. */
  tell(message: string): void;
}

/** What runs beside the app for as long as the server does: the receiver, the store, and the news of changes. */
export interface Services {
  routes: Hono;
  complaints: Complaints;
  /** Resolves to lines that tell the user where to send spans, or why none can be received. */
  listening(server: Server, address: { host: string; port: number }, access: Access | undefined): Promise<string[]>;
  /** Begins the work that must not delay the start. */
  started(): void;
  close(): Promise<void>;
}

const MAX_SWEEP_MS = 60_000;
const STORE_POLL_MS = 400;

/** Every commit shows in the write-ahead log: a deletion, and whatever another Hopscope writes to the same folder. */
function watchStore(folder: string, feed: ChangeFeed): () => void {
  const log = `${storePath(folder)}-wal`;
  watchFile(log, { interval: STORE_POLL_MS, persistent: false }, () =>
    feed.announce([RUNS_PATH, `${RUNS_PATH}/`, `/${NOTES_PATH}`]),
  );
  return () => unwatchFile(log);
}

/** What can be known to stand in the way of storing, without opening the store. */
function obstacleIn(folder: string): string | undefined {
  try {
    loadSqlite();
  } catch (error) {
    return (error as Error).message;
  }
  return isWritable(folder) ? undefined : notWritable(folder).message;
}

export function startServices(options: ServiceOptions): Services {
  const { keepPayloads: payloadLifeMs, sampleHealthy, redact } = options;
  const folder = dataFolder(options.data);
  const feed = new ChangeFeed();
  const complaints = new Complaints(options.tell);
  const store = new StoreClient({ folder, redact, payloadLifeMs, sampleHealthy }, (event) => {
    if ('changed' in event) feed.announce([RUNS_PATH, ...event.changed.map(runPath)]);
    else if ('told' in event) complaints.say(event.told);
    else options.tell(event.progress);
  });
  const intake = new Intake(store, complaints);
  const files = followedFiles(options.inputs, feed);
  const closing = new AbortController();
  const closers = [files.close, watchStore(folder, feed), () => closing.abort()];
  if (options.inputs.length > 0)
    void addNewFiles(options.inputs, options.findFiles, () => feed.announce([`/${FILES_PATH}`]), closing.signal);

  async function sweepUntilClosed(): Promise<void> {
    const { signal } = closing;
    while (!signal.aborted) {
      if (store.exists) await store.call('sweep').catch(({ message }: Error) => signal.aborted || complaints.say(message));
      await pause(Math.max(1000, Math.min(MAX_SWEEP_MS, payloadLifeMs ?? Infinity)), undefined, { ref: false });
    }
  }

  return {
    routes: [
      httpReceiver(intake),
      relayRoute(intake),
      storeRoutes(store),
      noteRoutes(store, () => feed.announce([`/${NOTES_PATH}`])),
      files.routes,
      aboutRoute(folder),
    ].reduce((all, routes) => all.route('/', routes), new Hono()),
    complaints,
    async listening(server, { host, port }, access) {
      const denialOf = accessRule(access?.token);
      const sockets = new Map<string, SocketRoute>([
        // Pages only listen here.
        [CHANGES_PATH, { maxMessageBytes: 1024, accept: (socket) => feed.add(socket) }],
        [STREAM_PATH, streamRoute(intake)],
      ]);
      acceptSockets(server, denialOf, complaints, sockets);
      const ports = options.grpcPort === undefined ? [OTLP_GRPC_PORT, 0] : [options.grpcPort];
      // No web page can make a gRPC call, so only the token matters, where there is one.
      const isAllowed = (authorization?: string) => !denialOf({ headers: { host: 'localhost', authorization } });
      const grpc = await grpcReceiver(intake, { host, ports, httpPort: port, isAllowed }).catch(() => {
        throw new InputError(
          `Port ${ports[0]} cannot be opened for gRPC.`,
          'Choose another with --grpc-port, or leave the option out.',
        );
      });
      closers.push(grpc.close);
      watchProtocol(server, complaints, grpc.port);
      const obstacle = obstacleIn(folder);
      if (!obstacle)
        closers.push(announce(folder, { origin: originOf(host, port), token: access?.isShown ? access.token : undefined }));
      return obstacle
        ? [`Spans cannot be received, but files and backends can be opened. ${obstacle}`]
        : [...whereToSend(host, { http: port, grpc: grpc.port }, access), `Received runs are stored in ${folder}.`];
    },
    started: () => void sweepUntilClosed(),
    async close() {
      for (const close of closers) close();
      await store.close();
    },
  };
}
