import type { WebSocket } from 'ws';

/** Changes that come close together go out as one message. */
const GATHER_MS = 80;

/** Tells open pages which of our paths have new content. */
export class ChangeFeed {
  private readonly sockets = new Set<WebSocket>();
  private readonly pending = new Set<string>();

  add(socket: WebSocket): void {
    this.sockets.add(socket);
    socket.on('close', () => this.sockets.delete(socket));
  }

  announce(paths: readonly string[]): void {
    if (this.sockets.size === 0 || paths.length === 0) return;
    if (this.pending.size === 0) setTimeout(() => this.send(), GATHER_MS).unref();
    for (const path of paths) this.pending.add(path);
  }

  private send(): void {
    const message = JSON.stringify([...this.pending]);
    this.pending.clear();
    for (const socket of this.sockets) socket.send(message);
  }
}
