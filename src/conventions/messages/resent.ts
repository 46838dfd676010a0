// Each model call resends its history. What has been read before is recognised by its bytes, and not decoded again.
import { parseEmbedded, wasCut } from '../../json/embedded';
import { LazyText, textOf, type Text } from '../../json/text';
import { asList, isObject, type Json } from '../../json/value';
import type { Message } from '../../trace/content';

/** Shorter texts are decoded about as fast as they are compared. */
const [LONG_TEXT, LONG_LIST] = [400, 2000];
/** About one list for each agent that is at work, and the messages of a long history. */
const [LISTS_KEPT, TEXTS_KEPT] = [8, 4096];
const [OPEN, CLOSE, COMMA] = [0x5b, 0x5d, 0x2c];

/** Nothing here may keep a closed trace's bytes alive. */
let lists: WeakRef<LazyText>[] = [];
const texts = new Map<number, WeakRef<LazyText>>();
const messagesOf = new WeakMap<LazyText, Message[]>();
const decoded = new WeakMap<LazyText, string>();

const lengthOf = ({ start, end }: LazyText) => end - start;

/** Whether the first `length` bytes are the same, and escaped in the same way. Prompts differ near their ends, so it starts there. */
function beginAlike(a: LazyText, b: LazyText, length: number): boolean {
  if (a.constructor !== b.constructor) return false;
  const [first, second] = [a, b].map(({ bytes, start }) => new DataView(bytes.buffer, bytes.byteOffset + start, length));
  for (let at = length - 4; at > 0; at -= 4) if (first!.getInt32(at) !== second!.getInt32(at)) return false;
  return first!.getInt32(0) === second!.getInt32(0);
}

/** The text of one message, for emitters that record each by itself. */
export function messageTextOf(text: Text): string {
  if (typeof text === 'string' || lengthOf(text) < LONG_TEXT) return textOf(text);
  const { bytes, start, end } = text;
  let key = end - start;
  for (let at = start, step = (end - start) >> 4; at < end; at += step) key = (Math.imul(key, 31) + bytes[at]!) >> 1;
  const earlier = texts.get(key)?.deref();
  if (earlier && lengthOf(earlier) === lengthOf(text) && beginAlike(earlier, text, lengthOf(text)))
    return decoded.get(earlier) ?? textOf(text);
  for (const kept of texts.size < TEXTS_KEPT ? [texts.get(key)] : texts.values()) decoded.delete(kept?.deref() ?? text);
  if (texts.size >= TEXTS_KEPT) texts.clear();
  texts.set(key, new WeakRef(text));
  return decoded.set(text, text.decoded()).get(text)!;
}

/** The items of a list after its first `length` bytes, which end an item. */
function restOf(list: LazyText, length: number): Json | undefined {
  const Kind = list.constructor as typeof LazyText;
  return length === lengthOf(list) - 1
    ? []
    : parseEmbedded(`[${new Kind(list.bytes, list.start + length + 1, list.end).decoded()}`);
}

/**
 * The messages of a long JSON list, reading only those that follow a list that was read lately.
 * `read` gives the messages of some items. The result is `undefined` for any value that is not such a list, whole.
 */
export function growingList(
  recorded: Json | undefined,
  read: (items: readonly Json[]) => Message[] | undefined,
): Message[] | undefined {
  if (!(recorded instanceof LazyText) || lengthOf(recorded) < LONG_LIST) return undefined;
  const { bytes, start, end } = recorded;
  if (bytes[start] !== OPEN || bytes[start + 1] === OPEN || bytes[end - 1] !== CLOSE) return undefined;
  const kept = lists.flatMap((list) => list.deref() ?? []);
  const earlier = kept
    .toSorted((a, b) => lengthOf(b) - lengthOf(a))
    .find((list) => {
      const length = lengthOf(list) - 1;
      return (
        (length === end - start - 1 || (length < end - start && bytes[start + length] === COMMA)) &&
        beginAlike(list, recorded, length)
      );
    });
  const rest = earlier ? restOf(recorded, lengthOf(earlier) - 1) : parseEmbedded(recorded.decoded());
  const items = asList(rest);
  const added =
    !Array.isArray(rest) || wasCut(rest) || !items.every(isObject) ? undefined : earlier && items.length === 0 ? [] : read(items);
  if (!added) return undefined;

  const messages = earlier ? [...messagesOf.get(earlier)!, ...added] : added;
  const staying = kept.filter((list) => list !== earlier && list !== recorded).slice(0, LISTS_KEPT - 1);
  for (const list of kept) if (!staying.includes(list)) messagesOf.delete(list);
  messagesOf.set(recorded, messages);
  lists = [recorded, ...staying].map((list) => new WeakRef(list));
  return messages;
}
