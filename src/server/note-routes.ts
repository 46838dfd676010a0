import { Hono, type Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { asNumber, asObject, parseJson, type Json } from '../json/value';
import { readNote } from '../notes/note';
import { NOTES_PATH, READ_NOTES_PATH } from '../sources/notes';
import { isFault } from '../store/faults';
import type { StoreClient } from '../store/store-client';
import { InputError } from '../trace/input-error';
import { failureReply } from './failure-reply';

const MAX_BYTES = 2e6;

const bodyOf = async ({ req }: Context) => asObject(parseJson(await req.text()) as Json);
const refusal = (cause: string, nextStep: string, status = 400) => failureReply(new InputError(cause, nextStep), status);

/** Reads and changes the notes of runs from any source. */
export function noteRoutes(client: Pick<StoreClient, 'call' | 'exists'>, changed: () => void): Hono {
  const limit = bodyLimit({
    maxSize: MAX_BYTES,
    onError: () => refusal('The request is larger than 2 MB, which is the limit.', 'Send a shorter one.', 413),
  });
  return new Hono()
    .onError((error) => failureReply(error, isFault(error, 'refused') ? 409 : isFault(error, 'locked') ? 503 : 500))
    .post(`/${READ_NOTES_PATH}`, limit, async (context) => {
      const { traceIds } = await bodyOf(context);
      if (!Array.isArray(traceIds)) return refusal('The request lists no traces.', 'Send {"traceIds": […]}.');
      // Asking must not create a store.
      return context.json(client.exists ? await client.call('notesOf', traceIds.map(String)) : []);
    })
    .post(`/${NOTES_PATH}`, limit, async (context) => {
      const { note: sent, isRemoval, replaces } = await bodyOf(context);
      const note = readNote(sent);
      if (!note) return refusal('The request holds no note.', 'Send one with a trace id, an id, a kind, a text and its times.');
      await client.call('changeNote', { note, isRemoval: isRemoval === true, replaces: asNumber(replaces) });
      changed();
      return context.body(null, 204);
    });
}
