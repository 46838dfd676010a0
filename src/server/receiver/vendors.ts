import { Hono, type Context } from 'hono';
import { STORE_ID } from '../../sources/connection';
import type { Complaints } from './complaints';

// A program that traces with a vendor's SDK switches to Hopscope by that SDK's host variable. Phoenix's needs nothing here,
// since it exports to OTLP's own paths.

/** Where the SDKs of Langfuse and LangSmith export OTLP traces. */
export const VENDOR_TRACE_PATHS = ['/api/public/otel/v1/traces', '/otel/v1/traces'];

/** The rest of what they may call, with what to tell the user. The first path that matches applies. */
const NOT_TAKEN: [paths: string[], message: string][] = [
  [
    ['/api/public/media'],
    'Hopscope takes no media uploads from Langfuse’s SDK, so its spans hold only a reference to each image or file. To keep them in the spans, set LANGFUSE_MEDIA_UPLOAD_ENABLED=false.',
  ],
  [['/api/public/scores'], 'Hopscope does not keep Langfuse’s scores. Spans are not affected.'],
  [
    ['/api/public/ingestion'],
    'Hopscope does not take Langfuse’s ingestion events, which carry scores, and all tracing before version 3 of its Python SDK. From version 3 on, spans are sent as OTLP and are stored.',
  ],
  [
    ['/api/public/*'],
    'Hopscope takes only spans from Langfuse’s SDK. A program that needs prompts, datasets or the rest of Langfuse’s API must get them from Langfuse.',
  ],
  [
    ['/runs', '/runs/multipart', '/runs/batch'],
    'LangSmith’s SDK sent runs in its own format, and they are not stored. Install langsmith[otel], and set LANGSMITH_TRACING_MODE=otel.',
  ],
  [['/feedback'], 'Hopscope does not keep LangSmith’s feedback. Spans are not affected.'],
];

const PROJECT = { id: 'hopscope', name: 'Hopscope' };

/** What those SDKs ask for besides an export. Whatever Hopscope does not take gets a 404, which none of them retries. */
export function vendorRoutes(complaints: Complaints): Hono {
  const routes = new Hono()
    // Langfuse's `auth_check` asks this, and the guard has checked the keys by now. `get_trace_url` makes its link from the id.
    .get('/api/public/projects', (context) => context.json({ data: [{ ...PROJECT, organization: PROJECT, metadata: {} }] }))
    .get(`/project/${PROJECT.id}/traces/:trace`, (context) =>
      context.redirect(`../../../?${new URLSearchParams({ source: STORE_ID, id: context.req.param('trace') })}`),
    );
  for (const [paths, message] of NOT_TAKEN)
    routes.on('ALL', paths, (context: Context) => {
      complaints.say(message);
      return context.json({ message }, 404);
    });
  return routes;
}
