const LOWER = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte));
/** One bit for each offset in a word. */
const MAX_STEP = 31;

/** The low five bits of a letter are the same in either case. */
function pairOf(first: number, second: number): number {
  return ((first & 31) << 5) | (second & 31);
}

export const lowerBytes = (word: string): Uint8Array => new TextEncoder().encode(word.toLowerCase());

/** Whether an ASCII word, as `lowerBytes` gives it, begins at `at` in any case. */
export function isAt(bytes: Uint8Array, at: number, letters: Uint8Array): boolean {
  let matched = 0;
  while (matched < letters.length && LOWER[bytes[at + matched]!] === letters[matched]) matched++;
  return matched === letters.length;
}

/** Makes a search for an ASCII word in any case. It gives the last place in `[start, end)` where the word begins, or -1. */
export function lastPlaceOf(word: string): (bytes: Uint8Array, start: number, end: number) => number {
  const letters = lowerBytes(word);
  const { length } = letters;
  const gap = length > 1 ? 1 : 0;
  // Wherever the word lies, it covers one of the byte pairs at this distance. With a fixed step, no read waits for the last.
  const step = Math.min(length - gap, MAX_STEP);
  const offsetsOfPair = new Int32Array(1024);
  for (let offset = 0; offset < step; offset++) offsetsOfPair[pairOf(letters[offset]!, letters[offset + gap]!)]! |= 1 << offset;
  return (bytes, start, end) => {
    for (let probe = end - length; (probe = lastPair(bytes, start, probe, step, gap, offsetsOfPair)) >= start; probe -= step) {
      for (let offsets = offsetsOfPair[pairOf(bytes[probe]!, bytes[probe + gap]!)]!; offsets !== 0; offsets &= offsets - 1) {
        const at = probe - 31 + Math.clz32(offsets & -offsets);
        if (at < start) break;
        if (isAt(bytes, at, letters)) return at;
      }
    }
    return -1;
  };
}

/** A function of its own, so that this loop keeps everything in registers. */
function lastPair(bytes: Uint8Array, start: number, probe: number, step: number, gap: number, wanted: Int32Array): number {
  while (probe >= start && wanted[pairOf(bytes[probe]!, bytes[probe + gap]!)] === 0) probe -= step;
  return probe;
}
