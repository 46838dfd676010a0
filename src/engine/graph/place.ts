import { Graph, layout } from '@dagrejs/dagre';
import { labelBox, type Disc, type Link } from './shapes';

const COLUMN_GAP = 96;
const ROW_GAP = 14;

/** Sets each disc's position and label side. The result depends on nothing but the arguments. */
export function place(discs: Disc[], links: readonly Link[]): void {
  // One link per pair, the way that it was first used, so that the flow reads from left to right.
  const pairs = new Map<string, Link>();
  for (const link of links) {
    const key = `${Math.min(link.from, link.to)} ${Math.max(link.from, link.to)}`;
    if (link.from !== link.to && !pairs.has(key)) pairs.set(key, link);
  }
  if (isTangled(discs.length, pairs.size)) placeInRing(discs);
  else placeInLayers(discs, [...pairs.values()], links);
}

/** Where nearly everyone talks to everyone there are no layers to find, and chords of a ring cross no node. */
export const isTangled = (nodes: number, pairs: number): boolean => nodes > 4 && pairs > nodes * 2;

function placeInLayers(discs: Disc[], pairs: readonly Link[], links: readonly Link[]): void {
  const sends = new Set(links.map(({ from }) => from));
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: ROW_GAP, edgesep: 24, ranksep: 10 });
  discs.forEach((disc, index) => {
    disc.side = sends.has(index) ? 'below' : 'right';
    const height = disc.side === 'below' ? 2 * (disc.radius + disc.label.height) : Math.max(2 * disc.radius, disc.label.height);
    graph.setNode(String(index), { width: 1, height });
  });
  for (const { from, to } of pairs) graph.setEdge(String(from), String(to), {});
  layout(graph);

  // dagre centres a column's nodes. Labels hang to one side, so the columns are spaced here.
  const columns = new Map<number, Disc[]>();
  discs.forEach((disc, index) => {
    const { x, y } = graph.node(String(index)) as { x: number; y: number };
    disc.y = y;
    columns.set(x, [...(columns.get(x) ?? []), disc]);
  });
  let left = 0;
  for (const [, column] of [...columns].sort(([a], [b]) => a - b)) {
    const x = left + Math.max(...column.map(({ radius, side, label }) => Math.max(radius, side === 'below' ? label.width / 2 - 20 : 0)));
    for (const disc of column) disc.x = x;
    const right = Math.max(...column.map((disc) => Math.max(x + disc.radius, labelBox(disc).x + disc.label.width - (disc.side === 'below' ? 20 : 40))));
    left = right + COLUMN_GAP;
  }
}

function placeInRing(discs: Disc[]): void {
  const spacing = 2 * Math.max(...discs.map(({ radius }) => radius)) + 12;
  const height = Math.max(130, (discs.length * spacing) / (2 * Math.PI));
  // Wide, like the panel, and so that the labels above and below have room side by side.
  const width = height * 2.4;
  discs.forEach((disc, index) => {
    const angle = Math.PI + (2 * Math.PI * index) / discs.length;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    disc.x = width * cos;
    disc.y = height * sin;
    disc.side = Math.abs(cos) > 0.7 ? (cos > 0 ? 'right' : 'left') : sin > 0 ? 'below' : 'above';
  });
}
