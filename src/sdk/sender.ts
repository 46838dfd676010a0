import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import { policy } from './policy.js';
import type { Destination } from './destination.js';
import threadSource from './sender-thread.cjs?raw';
import { warn } from './warn.js';

const MAX_UNANSWERED_BYTES = 256 * 2 ** 20;

/**
 * Posts requests from a thread of its own. Unlike OpenTelemetry's exporters, it can therefore finish
 * during `process.exit()` or a crash, and it never keeps a process alive for a receiver that is away.
 */
export class Sender {
  /** False from a failure or a long silence until the next success. */
  isAnswering = true;
  private readonly port: MessagePort;
  /** Counts bytes, and is shared with the thread. */
  private readonly unanswered = new Int32Array(new SharedArrayBuffer(4));
  private readonly waiting = new Set<() => void>();
  private sent = 0;
  private answered = 0;

  constructor(private readonly destination: Destination) {
    const { port1, port2 } = new MessageChannel();
    const workerData = { destination, port: port2, unanswered: this.unanswered };
    // Without the program's own flags and preloads, which would set up tracing again in the thread.
    const options = { eval: true, workerData, transferList: [port2], execArgv: [], env: { ...process.env, NODE_OPTIONS: '' } };
    new Worker(threadSource, options).on('error', ({ message }) => this.failed(message)).unref();
    this.port = port1.on('message', (outcome) => this.heard(outcome));
    this.port.unref();
  }

  send(body: Uint8Array): void {
    if (Atomics.load(this.unanswered, 0) >= MAX_UNANSWERED_BYTES) return this.failed('it is too far behind');
    this.sent++;
    Atomics.add(this.unanswered, 0, body.length);
    this.port.postMessage(body);
  }

  /** Waits for as many answers as there have been requests, but no longer than the limit. */
  settled(limitMs: number): Promise<void> {
    const awaited = this.sent;
    return new Promise((resolve) => {
      const finish = () => {
        clearTimeout(timer);
        this.waiting.delete(check);
        resolve();
      };
      const check = () => this.answered >= awaited && finish();
      const timer = setTimeout(() => {
        this.isAnswering = false;
        finish();
      }, limitMs);
      this.waiting.add(check);
      check();
    });
  }

  /** The same for a process that is exiting, whose event loop will not turn again. */
  blockUntilSettled(limitMs: number): void {
    const deadline = performance.now() + limitMs;
    for (let count; (count = Atomics.load(this.unanswered, 0)) > 0;)
      if (Atomics.wait(this.unanswered, 0, count, deadline - performance.now()) === 'timed-out')
        return this.failed('no reply in time');
    for (let reply; (reply = receiveMessageOnPort(this.port));) this.heard(reply.message);
  }

  private heard(outcome: number | string): void {
    this.answered++;
    if (typeof outcome === 'number' && outcome < 300) this.isAnswering = true;
    else this.failed(typeof outcome === 'number' ? `status ${outcome}` : outcome);
    for (const check of this.waiting) check();
  }

  private failed(cause: string): void {
    this.isAnswering = false;
    const url = policy.redactor.text(this.destination.url);
    warn(`spans were not delivered to ${url} (${cause}). Start hopscope, or set OTEL_EXPORTER_OTLP_ENDPOINT to its address.`);
  }
}
