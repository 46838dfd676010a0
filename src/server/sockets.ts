import type { Server } from 'node:http';
import { WebSocketServer, type WebSocket } from 'ws';
import type { IsAllowed } from './guard';
import { MAX_REQUEST_BYTES } from './receiver/refusal';

/** Hands each WebSocket that is allowed in to the handler of its path. */
export function acceptSockets(server: Server, isAllowed: IsAllowed, handlers: Map<string, (socket: WebSocket) => void>): void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_REQUEST_BYTES });
  server.on('upgrade', (request, connection, head) => {
    const handle = handlers.get(request.url?.split('?')[0] ?? '');
    connection.on('error', () => {});
    if (!isAllowed(request) || !handle)
      return void connection.end(`HTTP/1.1 ${handle ? '403 Forbidden' : '404 Not Found'}\r\nConnection: close\r\n\r\n`);
    // ws itself closes a socket that breaks the protocol or the size limit, with the code that says which.
    sockets.handleUpgrade(request, connection, head, (socket) => handle(socket.on('error', () => {})));
  });
}
