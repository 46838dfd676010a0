import { receivedContext } from '../conventions/run-record';
import type { SpanLog, TraceLog } from '../trace/span-log';

export const byTraceId = (a: TraceLog, b: TraceLog): number => (a.traceId < b.traceId ? -1 : 1);

/** Groups the traces that span links or a recorded `traceparent` tie into one run. Each group is sorted by trace id. */
export function joinTraces({ traces }: SpanLog): TraceLog[][] {
  const groupOf = new Map([...traces.values()].map((trace) => [trace.traceId, [trace]]));
  const join = (a: string, b: string | undefined) => {
    const [first, second] = [groupOf.get(a)!, b === undefined ? undefined : groupOf.get(b)];
    if (!second || first === second) return;
    const [smaller, larger] = first.length < second.length ? [first, second] : [second, first];
    for (const trace of smaller) {
      larger.push(trace);
      groupOf.set(trace.traceId, larger);
    }
  };
  if (traces.size > 1) {
    for (const { traceId, spans } of traces.values()) {
      for (const span of spans) {
        join(traceId, receivedContext(span)?.traceId);
        for (const link of span.links) join(traceId, link.traceId);
      }
    }
  }
  return [...new Set(groupOf.values())].map((group) => group.sort(byTraceId));
}
