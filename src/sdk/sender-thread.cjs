// The body of the sending thread. It is inlined as text, so that it survives being bundled into someone's program.
const { readFileSync } = require('node:fs');
const { setTimeout: pause } = require('node:timers/promises');
const { workerData } = require('node:worker_threads');
const { gzipSync } = require('node:zlib');

/** @type {{ destination: import('./destination').Destination, port: import('node:worker_threads').MessagePort, unanswered: Int32Array }} */
const { destination, port, unanswered } = workerData;
const RETRYABLE = [429, 502, 503, 504, 'ECONNRESET', 'EPIPE'];

/** Gives the reply's status, or the code of the failure. */
function post(body, signal) {
  const { url, isJson, isCompressed, tls } = destination;
  const headers = { ...destination.headers, 'content-type': isJson ? 'application/json' : 'application/x-protobuf' };
  if (isCompressed) headers['content-encoding'] = 'gzip';
  return new Promise((resolve, reject) => {
    const files = Object.fromEntries(Object.entries(tls).map(([name, path]) => [name, path && readFileSync(path)]));
    require(url.startsWith('https:') ? 'node:https' : 'node:http')
      .request(url, { method: 'POST', headers, signal, ...files }, (reply) =>
        resolve({ outcome: reply.resume().statusCode, retryAfter: reply.headers['retry-after'] }),
      )
      .on('error', reject)
      .end(isCompressed ? gzipSync(body) : body);
  }).catch((error) => ({ outcome: signal.aborted ? 'no reply in time' : (error.code ?? error.name) }));
}

async function deliver(body) {
  const deadline = Date.now() + destination.timeoutMs;
  const signal = AbortSignal.timeout(destination.timeoutMs);
  for (let backoff = 100; ; backoff *= 2) {
    const { outcome, retryAfter } = await post(body, signal);
    const wait = retryAfter * 1000 || backoff;
    if (!RETRYABLE.includes(outcome) || Date.now() + wait > deadline) return outcome;
    await pause(wait);
  }
}

port.on('message', async (body) => {
  port.postMessage(await deliver(body));
  Atomics.sub(unanswered, 0, body.length);
  Atomics.notify(unanswered, 0);
});
