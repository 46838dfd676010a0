import { boundsOf, distance, grown, inBox, labelBox, type Box, type Disc, type Link, type Point } from './shapes';

export interface Route {
  /** SVG path data for the line and for its arrowhead. */
  line: string;
  arrow: string;
  /** Where the label goes. Unset when it needs none, or there is no free place for it. */
  label?: Point;
  /** Points of the line that a label might take, the best first. */
  places: Point[];
  bounds: Box;
  /** Around the line and centred on a point of it, so that a click at the edge's centre, as assistive tools make, lands on it. */
  target: Box;
}

type Curve = [Point, Point, Point, Point];

const SAMPLES = 40;
/** Sideways offsets of the control points, as shares of the distance, in order of preference. */
const ONE_WAY_BENDS = [0, 0.12, -0.12, 0.22, -0.22, 0.34, -0.34, 0.5, -0.5, 0.8, -0.8];
/** Both directions bend to their own left, which keeps them apart. */
const TWO_WAY_BENDS = [0.16, 0.08, 0.26, 0.38, 0.55, 0.8];
/** A longer pair bends no further out than one of this length. */
const USUAL_LENGTH = 220;
const DETOUR_COST = 0.3;
const LABEL_PLACES = [0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2];

function pointAt([a, b, c, d]: Curve, t: number): Point {
  const s = 1 - t;
  const [wa, wb, wc, wd] = [s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t];
  return { x: wa * a.x + wb * b.x + wc * c.x + wd * d.x, y: wa * a.y + wb * b.y + wc * c.y + wd * d.y };
}

const samplesOf = (curve: Curve) => Array.from({ length: SAMPLES + 1 }, (_, step) => pointAt(curve, step / SAMPLES));

function toward(from: Point, to: Point, length: number): Point {
  const share = length / (distance(from, to) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** A curve from rim to rim through the two control points, leaving room for the arrowhead. */
const between = (a: Disc, first: Point, second: Point, b: Disc, head: number): Curve => [
  toward(a, first, a.radius + 1),
  first,
  second,
  toward(b, second, b.radius + 2 + head),
];

function candidates(a: Disc, b: Disc, isTwoWay: boolean, head: number): Curve[] {
  if (a === b) {
    const rise = (a.side === 'above' ? 1 : -1) * (a.radius + 42);
    return [between(a, { x: a.x - 34, y: a.y + rise }, { x: a.x + 34, y: a.y + rise }, a, head)];
  }
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const margin = (a.radius + b.radius + head) / distance(a, b);
  const inset = Math.min(0.45, 0.25 + margin / 3);
  const bent = (bend: number) => {
    const control = (share: number) => ({ x: a.x + dx * share + dy * bend, y: a.y + dy * share - dx * bend });
    return between(a, control(inset), control(1 - inset), b, head);
  };
  if (isTwoWay) return TWO_WAY_BENDS.map((bend) => bent(bend * Math.min(1, USUAL_LENGTH / distance(a, b))));
  const flowing = between(a, { x: a.x + dx * 0.45, y: a.y + dy * 0.2 }, { x: b.x - dx * 0.55, y: b.y }, b, head);
  return [...(dx > 2 * (b.radius + head) + 20 && b.side !== 'left' ? [flowing] : []), ...ONE_WAY_BENDS.map(bent)];
}

const path = (...points: Point[]) => points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join(' ');

function arrowhead([, , control, end]: Curve, length: number): string {
  const tip = toward(end, control, -length);
  const [sideX, sideY] = [(tip.y - end.y) * 0.48, (end.x - tip.x) * 0.48];
  return `M${path(tip)}L${path({ x: end.x + sideX, y: end.y + sideY }, { x: end.x - sideX, y: end.y - sideY })}Z`;
}

/** Draws each link as the gentlest curve that misses every node and name, and finds its label a free place. */
export function route(discs: readonly Disc[], links: readonly (Link & { width: number; needsLabel: boolean })[]): Route[] {
  const names = discs.map(labelBox);
  const directions = new Set(links.map(({ from, to }) => `${from} ${to}`));
  const labels: Point[] = [];
  const hitsNode = (point: Point, margin: number) =>
    discs.some((disc) => Math.abs(disc.x - point.x) < disc.radius + margin && distance(disc, point) < disc.radius + margin);

  return links.map(({ from, to, width, needsLabel }) => {
    const [a, b] = [discs[from]!, discs[to]!];
    const head = 6 + width * 1.3;
    const others = discs.filter((disc) => disc !== a && disc !== b);
    let best: { curve: Curve; cost: number } | undefined;
    for (const [rank, curve] of candidates(a, b, directions.has(`${to} ${from}`), head).entries()) {
      // A wide detour is worse than grazing a name.
      let cost = rank * DETOUR_COST;
      if (best && best.cost <= cost) break;
      for (const point of samplesOf(curve)) {
        if (others.some((disc) => Math.abs(disc.x - point.x) < disc.radius + 8 && distance(disc, point) < disc.radius + 8))
          cost += 4;
        else if (names.some((box) => inBox(point, box, 2))) cost += 1;
      }
      if (!best || cost < best.cost) best = { curve, cost };
    }
    const { curve } = best!;
    const isFree = (point: Point) =>
      !hitsNode(point, 16) &&
      !names.some((box) => inBox(point, box, 18, 10)) &&
      !labels.some(({ x, y }) => Math.abs(x - point.x) < 40 && Math.abs(y - point.y) < 20);
    const places = LABEL_PLACES.map((t) => pointAt(curve, t));
    const label = needsLabel ? places.find(isFree) : undefined;
    if (label) labels.push(label);
    const bounds = grown(boundsOf(samplesOf(curve).map((point) => ({ ...point, width: 0, height: 0 }))), 8);
    const centre = label ?? pointAt(curve, 0.5);
    const mirrored = { ...bounds, x: 2 * centre.x - bounds.x - bounds.width, y: 2 * centre.y - bounds.y - bounds.height };
    return {
      line: `M${path(curve[0])}C${path(...curve.slice(1))}`,
      arrow: arrowhead(curve, head),
      label,
      places,
      bounds,
      target: grown(boundsOf([bounds, mirrored]), 40),
    };
  });
}
