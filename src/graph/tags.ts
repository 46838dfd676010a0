import { excerpt } from '../trace/wording';
import type { Layout } from './scene';
import { grown, inBox, overlap, textWidth, type Box, type Point } from './shapes';

/** A short text that is laid over a finished graph. */
export interface Tag {
  text: string;
  box: Box;
}

const HEIGHT = 18;
const GAP = 2;
/** Room for the ring that marks a tagged node. */
export const RING = 5;
/** A text is cut to the first of these lengths for which there is room. */
const LENGTHS = [20, 12, 7];
/** On the line, else just beside it, else further out. */
const SHIFTS = [0, -12, 12, -24, 24];

/** Above a node, below it, beside it, else further out, past its neighbours' names. */
const LEVELS = [-1, 1, 0, -1.6, 1.6, -2.2, 2.2];

function boxAround({ x, y }: Point, text: string): Box {
  const width = textWidth(text) + 6;
  return { x: x - width / 2, y: y - HEIGHT / 2, width, height: HEIGHT };
}

/** Finds places for tags that cover no node, no name and no earlier tag. The graph itself stays as it is. */
export function tagPlacer({ nodes, edges }: Layout) {
  const taken = nodes.flatMap(({ box, labelBox }) => [box, labelBox]);
  const isFree = (box: Box) => !taken.some((other) => overlap(grown(box, GAP), other));
  function take(tags: Tag[]): Tag | undefined {
    const tag = tags.find(({ box }) => isFree(box));
    if (tag) taken.push(tag.box);
    return tag;
  }
  return {
    atNode({ x, y, radius, box }: Layout['nodes'][number], text: string): Tag | undefined {
      const [across, up] = [radius + RING + GAP + boxAround({ x, y }, text).width / 2, radius + RING + GAP + HEIGHT / 2];
      const offsets = [0, -1, 1].flatMap((side) => LEVELS.map((level) => ({ x: x + side * across, y: y + level * up })));
      const tags = offsets.map((centre) => ({ text, box: boxAround(centre, text) }));
      const crossings = (tag: Tag) => edges.filter(({ places }) => places.some((place) => inBox(place, tag.box, 8))).length;
      const tag = take(tags.toSorted((a, b) => crossings(a) - crossings(b)));
      taken.push(grown(box, RING));
      return tag;
    },
    onEdge({ places }: Layout['edges'][number], whole: string): Tag | undefined {
      const texts = LENGTHS.map((length) => excerpt(whole, length));
      const centres = SHIFTS.flatMap((shift) => places.map(({ x, y }) => ({ x, y: y + shift })));
      return take(texts.flatMap((text) => centres.map((centre) => ({ text, box: boxAround(centre, text) }))));
    },
  };
}
