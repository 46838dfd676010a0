/** A place in a text with what stands around it. Joined, the pieces are a stretch of the text, with `…` where it goes on. */
export type Excerpt = [before: string, match: string, after: string];

const CONTEXT = 70;
const MAX_MATCH = 400;

/** It begins and ends between words where it can. */
export function excerptAround(text: string, { from, to }: { from: number; to: number }): Excerpt {
  if (to - from > MAX_MATCH) to = from + MAX_MATCH;
  const [before, after] = [text.slice(Math.max(0, from - CONTEXT), from), text.slice(to, to + CONTEXT)];
  return [
    from > CONTEXT ? `…${before.replace(/^\S{0,30}\s+|^[\udc00-\udfff]/, '')}` : before,
    text.slice(from, to),
    to + CONTEXT < text.length ? `${after.replace(/\s+\S{0,30}$|[\ud800-\udbff]$/, '')}…` : after,
  ];
}
