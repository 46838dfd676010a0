import { FAILURE_TYPE } from '../sources/http';
import { failureOf } from '../trace/input-error';

/** Passes a failure to the page, which shows it as if it had met it itself. */
export const failureReply = (error: unknown, status = 502): Response =>
  new Response(JSON.stringify(failureOf(error)), { status, headers: { 'content-type': FAILURE_TYPE } });
