import { LazyText, type Text } from './text';

/** Longer strings stay undecoded. Ids, names and attribute keys fit. */
export const SHORT_BYTES = 64;

const WORDS = SHORT_BYTES / 4 + 1;
const SLOT_BITS = 12;

// A direct-mapped cache: a trace repeats a few hundred keys and names millions of times, and
// finding one by its bytes is several times cheaper than making the string again.
const words = new Int32Array(WORDS << SLOT_BITS);
const lengths = new Int8Array(1 << SLOT_BITS).fill(-1);
const strings: string[] = Array.from({ length: 1 << SLOT_BITS }, () => '');
/** What each slot last missed. A string gets a slot when it comes again, so ids and times push nothing out. */
const lastMissed = new Int32Array(1 << SLOT_BITS);
const codeLists: number[][] = Array.from({ length: SHORT_BYTES + 1 }, (_, length) => Array.from({ length }, () => 0));

/**
 * The string in `bytes[start, end)`, which is at most SHORT_BYTES long and has four readable bytes
 * after it. `hash` is any function of its content.
 */
export function shortString(bytes: Uint8Array, view: DataView, start: number, end: number, hash: number): Text {
  const length = end - start;
  const whole = length >> 2;
  const tail = view.getInt32(start + (whole << 2), true) & ((1 << ((length & 3) << 3)) - 1);
  const slot = Math.imul(hash ^ tail, 0x9e3779b1) >>> (32 - SLOT_BITS);
  const base = slot * WORDS;

  if (lengths[slot] === length && words[base + whole] === tail) {
    let word = 0;
    while (word < whole && words[base + word] === view.getInt32(start + (word << 2), true)) word++;
    if (word === whole) return strings[slot]!;
  }

  const codes = codeLists[length]!;
  for (let i = 0; i < length; i++) {
    const code = bytes[start + i]!;
    if (code > 0x7f || code === 0x5c) return new LazyText(bytes, start, end);
    codes[i] = code;
  }
  if (lastMissed[slot] !== (hash ^ tail)) {
    lastMissed[slot] = hash ^ tail;
    return String.fromCharCode.apply(null, codes);
  }
  for (let word = 0; word < whole; word++) words[base + word] = view.getInt32(start + (word << 2), true);
  words[base + whole] = tail;
  lengths[slot] = length;
  return (strings[slot] = String.fromCharCode.apply(null, codes));
}
