import { once } from 'node:events';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { originOf } from '../server/addresses';
import { guard } from '../server/guard';
import { Complaints } from '../server/receiver/complaints';
import { httpReceiver } from '../server/receiver/http';
import { Intake } from '../server/receiver/intake';
import { listen } from '../server/server';
import type { Destination } from './destination';

const HOST = '127.0.0.1';
const MAX_WARNING_BYTES = 10_000;
/** How long a request may go on after the program has ended, as one from a process that it left behind. */
const LINGER_MS = 5000;

export interface LaunchReceiver {
  origin: string;
  /** In the order in which they first arrived. */
  traceIds: Set<string>;
  /** Whether the user has been told of an obstacle, by the receiver or by the Python package. */
  hasWarned(): boolean;
  close(): Promise<void>;
}

/** A port for one program alone, so that its runs are known from those of any other that shares the store. */
export async function startReceiver(destination: Destination, tell: (message: string) => void): Promise<LaunchReceiver> {
  const traceIds = new Set<string>();
  let hasWarned = false;
  const complaints = new Complaints((message) => {
    hasWarned = true;
    tell(message);
  });
  const ingest: Destination['ingest'] = async (...request) => {
    const receipt = await destination.ingest(...request);
    for (const id of receipt.traceIds) traceIds.add(id);
    return receipt;
  };
  const app = new Hono()
    .use(guard(undefined, (request, denial) => complaints.denied(request, denial)))
    .route('/', httpReceiver(new Intake({ ingest }, complaints)))
    .post('/warnings', bodyLimit({ maxSize: MAX_WARNING_BYTES }), async (context) => {
      const warning = await context.req.text();
      complaints.say(warning, warning);
      return context.body(null, 204);
    });
  const { server, port } = await listen(app, HOST, 0);
  async function close() {
    const timer = setTimeout(() => server.closeAllConnections(), LINGER_MS);
    await once(server.close(), 'close');
    clearTimeout(timer);
  }
  return { origin: originOf(HOST, port), traceIds, hasWarned: () => hasWarned, close };
}
