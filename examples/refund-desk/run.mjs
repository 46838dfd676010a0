import { setup } from 'hopscope/sdk';
import { decideRefund } from './agents.mjs';

const endpoint = process.env.OTEL_EXPORTER_OTLP_ENDPOINT || 'http://localhost:4318';

// A real program would carry on with no receiver, but this one is there to be watched.
const emptyExport = {
  method: 'POST',
  headers: { 'content-type': 'application/json' },
  body: '{}',
  signal: AbortSignal.timeout(5000),
};
const reply = await fetch(`${endpoint.replace(/\/$/, '')}/v1/traces`, emptyExport).catch(() => undefined);
if (!reply || reply.status === 404) {
  console.error(`No receiver answers at ${endpoint}.`);
  console.error('Run `npm start` in another terminal, or set OTEL_EXPORTER_OTLP_ENDPOINT to the address that hopscope printed.');
  process.exit(1);
}

setup({ service: 'refund-desk' });
console.log(`Sending to ${endpoint}. Open the new run there to watch it grow.`);
console.log(await decideRefund());
