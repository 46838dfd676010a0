import { FAILURE_TYPE } from '../sources/http';
import { failureOf } from '../trace/input-error';

/** Passes a failure to the page, which shows it as if it had met it itself. */
export const failureReply = (error: unknown, status = 502): Response =>
  new Response(JSON.stringify(failureOf(error)), { status, headers: { 'content-type': FAILURE_TYPE } });

/** Passes another server's reply to the page as plain bytes, so that it can never run as a page of ours. */
export function passOn({ body, status, headers }: Response): Response {
  const retryAfter = headers.get('retry-after');
  return new Response(body, {
    status,
    headers: {
      'content-type': 'application/octet-stream',
      'cache-control': 'no-store',
      ...(retryAfter && { 'retry-after': retryAfter }),
    },
  });
}
