import { unescape } from 'node:querystring';
import { context, defaultTextMapGetter, defaultTextMapSetter, ROOT_CONTEXT, trace, type Context } from '@opentelemetry/api';
import { W3CBaggagePropagator, W3CTraceContextPropagator } from '@opentelemetry/core';
import { HEADERS } from '../record/attributes';
import { scopeOf, withScope } from './agent';

// Not the global propagator, which usually carries baggage to every service downstream.
const traceContext = new W3CTraceContextPropagator();
const baggageHeader = new W3CBaggagePropagator();

/** What a message says about where it came from. */
export interface Received {
  context: Context;
  traceparent?: string;
  taskId?: string;
  from?: string;
  to?: string;
}

/** The entries to put in a message's headers or an A2A request's metadata. `to` is the agent that it is meant for. */
export function inject({ to, baggage = false }: { to?: string; baggage?: boolean } = {}): Record<string, string> {
  const carrier: Record<string, string> = {};
  const { taskId, agent } = scopeOf(context.active());
  traceContext.inject(context.active(), carrier, defaultTextMapSetter);
  if (baggage) baggageHeader.inject(context.active(), carrier, defaultTextMapSetter);
  for (const [key, value] of Object.entries({ task: taskId, from: agent?.id, to }))
    if (value !== undefined) carrier[HEADERS[key as keyof typeof HEADERS][0]!] = encodeURIComponent(value);
  return carrier;
}

/** Reads what `inject` wrote, for `withAgent`'s `received`. Keys may be in any case, and values may be buffers. */
export function extract(carrier: Record<string, unknown> | Headers | null | undefined, { baggage = false } = {}): Received {
  const entries = carrier instanceof Headers ? [...carrier] : Object.entries(carrier ?? {});
  const fields = Object.fromEntries(
    entries.filter(([, value]) => value != null).map(([key, value]) => [key.toLowerCase(), String(value)]),
  );
  const read = (keys: string[]) => keys.map((key) => fields[key] && unescape(fields[key])).find(Boolean);
  const [taskId, from, to] = [HEADERS.task, HEADERS.from, HEADERS.to].map(read);

  // Whatever the consumer was doing when the message arrived did not cause this work.
  const sender = traceContext.extract(ROOT_CONTEXT, fields, defaultTextMapGetter);
  const restored = baggage ? baggageHeader.extract(sender, fields, defaultTextMapGetter) : sender;
  return {
    context: withScope(restored, { taskId, agent: from === undefined ? undefined : { id: from } }),
    traceparent: trace.getSpanContext(sender) && fields.traceparent,
    taskId,
    from,
    to,
  };
}
