/** Not fixed, so that no file can be made of ids that all collide. */
const SEED = (Math.random() * 2 ** 30) | 0;

function hashOf(id: string): number {
  let hash = SEED;
  for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x01000193);
  // Small enough to be stored unboxed.
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

/** Numbers ids in order of arrival. With 100,000 new strings, a `Map` takes several times as long. */
export class IdIndex {
  private readonly ids: string[] = [];
  private readonly hashes: number[] = [];
  /** Open addressing, at most half full. A slot holds a position plus one. */
  private slots = new Int32Array(16);

  private slotOf(id: string, hash: number): number {
    const { slots, hashes, ids } = this;
    for (let slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const position = slots[slot]! - 1;
      if (position < 0 || (hashes[position] === hash && ids[position] === id)) return slot;
    }
  }

  /** -1 for an id that has not been added. */
  positionOf(id: string): number {
    return this.slots[this.slotOf(id, hashOf(id))]! - 1;
  }

  /** The id's position, which for a new one is the number of ids before it. */
  add(id: string): number {
    const hash = hashOf(id);
    const slot = this.slotOf(id, hash);
    if (this.slots[slot]! > 0) return this.slots[slot]! - 1;
    this.hashes.push(hash);
    this.slots[slot] = this.ids.push(id);
    if (this.ids.length * 2 > this.slots.length) {
      this.slots = new Int32Array(this.slots.length * 4);
      this.hashes.forEach((each, position) => (this.slots[this.slotOf(this.ids[position]!, each)] = position + 1));
    }
    return this.ids.length - 1;
  }
}
