import type { WebSocket } from 'ws';
import type { Intake } from './intake';
import { Refusal } from './refusal';

export const STREAM_PATH = '/v1/stream';

/** With this many messages unanswered, the socket is not read, which slows the sender down. */
const MAX_UNANSWERED = 16;

/** Each message is a document in any format. Each gets one reply, in order, once it is committed or refused. */
export function streamReceiver(intake: Intake, socket: WebSocket): void {
  let received = 0;
  let answered = 0;
  let previous = Promise.resolve();
  socket.on('message', (body: Buffer) => {
    const message = ++received;
    if (received - answered >= MAX_UNANSWERED) socket.pause();
    const outcome = intake.take('any', body).catch((error: unknown) => {
      const { codes, message: text } = Refusal.from(error);
      return { error: text, retry: codes.http === 503 };
    });
    previous = previous.then(async () => {
      socket.send(JSON.stringify({ message, ...(await outcome) }));
      answered = message;
      socket.resume();
    });
  });
}
