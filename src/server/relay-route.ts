import { Hono } from 'hono';
import { FINGERPRINTS_HEADER, fromHeader } from '../redact/fingerprints';
import type { BodyKind } from '../store/requests';
import type { Intake } from './receiver/intake';
import { Refusal, type RefusalKind } from './receiver/refusal';
import type { Chunks } from './receiver/upload';

export const relayPath = (kind: BodyKind): string => `/api/store/relay/${kind}`;

export interface RelayRefusal {
  kind: RefusalKind;
  message: string;
}

const KINDS: BodyKind[] = ['json', 'protobuf-traces', 'protobuf-logs', 'any'];

/** Takes the requests that `hopscope run` has received. OTLP's own reply would not tell it which traces they held. */
export function relayRoute(intake: Intake): Hono {
  const routes = new Hono().onError((error, context) => {
    const { kind, message, codes } = Refusal.from(error);
    return context.json({ kind, message } satisfies RelayRefusal, codes.http);
  });
  for (const kind of KINDS)
    routes.post(relayPath(kind), async (context) => {
      const { raw } = context.req;
      const upload = { chunks: (raw.body ?? []) as Chunks, declaredBytes: Number(raw.headers.get('content-length')) };
      return context.json(await intake.take(kind, upload, fromHeader(context.req.header(FINGERPRINTS_HEADER))));
    });
  return routes;
}
