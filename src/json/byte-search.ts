const LOWER = Uint8Array.from({ length: 256 }, (_, byte) => (byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte));

/** Makes a search for an ASCII word in any case. It gives the last place in `[start, end)` where the word begins, or -1. */
export function lastPlaceOf(word: string): (bytes: Uint8Array, start: number, end: number) => number {
  const letters = new TextEncoder().encode(word.toLowerCase());
  const { length } = letters;
  // Horspool's rule, backwards: how far the word can move left when this byte is under its first letter.
  const shifts = Int32Array.from(LOWER, (byte) => (letters.indexOf(byte, 1) > 0 ? letters.indexOf(byte, 1) : length));
  return (bytes, start, end) => {
    for (let at = end - length; at >= start; at -= shifts[bytes[at]!]!) {
      let matched = 0;
      while (matched < length && LOWER[bytes[at + matched]!] === letters[matched]) matched++;
      if (matched === length) return at;
    }
    return -1;
  };
}
