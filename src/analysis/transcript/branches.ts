import { ROUNDING_SLACK } from '../../trace/time';
import type { Turn } from '../turns/turns';
import { byTime, type Step } from './steps';

/** Steps of one turn that follow one another with no delegate between them. */
interface Strand {
  steps: Step[];
  start: number;
  end: number;
  /** The strand of the same turn that came before it. */
  previous?: Strand;
}

/** Stretches that ran side by side, or a single one. */
export type Group = Step[][];

/** The steps whose output a step was given, and the last steps of the turns that passed control to it. */
export interface Causes {
  read(step: Step): Step[];
  senders(step: Step): Turn[];
}

function strandsOf(steps: readonly Step[]): Strand[] {
  const strands: Strand[] = [];
  const latest = new Map<Turn, Strand>();
  for (const step of steps) {
    const previous = step.turn && latest.get(step.turn);
    const goesOn = previous && !step.inside && !previous.steps[0]!.inside;
    const strand: Strand = goesOn ? previous : { steps: [], start: step.start, end: step.start, previous };
    if (!goesOn) strands.push(strand);
    strand.steps.push(step);
    strand.end = Math.max(strand.end, step.end ?? strand.end);
    if (step.turn) latest.set(step.turn, strand);
    if (!step.inside) continue;
    // A model call's span may stay open around the work that it asked for.
    const caller = latest.get((step.inside.turn ? step.inside.turn.above : undefined)!) ?? previous;
    if (caller && !caller.steps[0]!.inside) caller.end = Math.min(caller.end, step.start);
    if (step.inside.turn?.above) latest.delete(step.inside.turn.above);
  }
  return strands;
}

/** Strands that overlap in time, directly or through others. */
function clustersOf(strands: readonly Strand[]): Strand[][] {
  const clusters: Strand[][] = [];
  let end = -Infinity;
  for (const strand of strands) {
    if (strand.start < end) clusters.at(-1)!.push(strand);
    else clusters.push([strand]);
    const slack = Math.min(ROUNDING_SLACK, (strand.end - strand.start) / 2);
    end = Math.max(end, strand.end - slack, strand.steps.findLast((step) => step.end !== undefined)?.start ?? end);
  }
  return clusters;
}

const stepsIn = (strands: readonly Strand[]) => strands.flatMap(({ steps }) => steps);
const inTime = (strands: readonly Strand[]): Group => [stepsIn(strands).sort(byTime)];
const isUsers = ({ steps }: Strand) => steps[0]!.entries.some(({ kind }) => kind === 'user');
const isAgentsWork = (lane: readonly Strand[]) =>
  stepsIn(lane).some(({ inside, exchange }) => inside ?? (exchange?.kind === 'model' || exchange?.kind === 'agent'));

/** Puts one scope's steps in reading order: by time, but with each branch that ran beside others as one stretch. */
export function groupsOf(steps: readonly Step[], causes: Causes): Group[] {
  const strands = strandsOf(steps);
  const strandOf = new Map(strands.flatMap((strand) => strand.steps.map((step) => [step, strand] as const)));
  const lastOfTurn = new Map<Turn | undefined, Strand>();
  const groups: Group[] = [];
  let lanes: Strand[][] = [];
  let laneOf = new Map<Strand, Strand[]>();

  function close(): void {
    if (lanes.filter(isAgentsWork).length > 1) groups.push(lanes.map(stepsIn));
    else if (lanes.length > 0) groups.push(inTime(lanes.flat()));
    [lanes, laneOf] = [[], new Map()];
  }
  function put(strand: Strand, lane?: Strand[]): void {
    if (lane) lane.push(strand);
    else lanes.push((lane = [strand]));
    laneOf.set(strand, lane);
    lastOfTurn.set(strand.steps[0]!.turn, strand);
  }
  const readBy = (strand: Strand) =>
    [...new Set(strand.steps.flatMap((step) => causes.read(step).map((cause) => strandOf.get(cause)!)))].filter(
      (other) => other !== strand,
    );
  /** What a prompt holds settles which branch a turn goes on with. Failing that, its sender does. */
  function causesInLanes(strand: Strand, read: Strand[]): Strand[] {
    const held = read.filter((other) => laneOf.has(other));
    const sent = causes.senders(strand.steps[0]!).map((turn) => lastOfTurn.get(turn));
    // Calls that a turn makes side by side do not follow one another.
    const before = strand.steps[0]!.inside && strand.previous?.steps[0]!.inside ? [] : [strand.previous];
    return held.length > 0 ? held : [...before, ...sent].filter((other): other is Strand => laneOf.has(other!));
  }
  const lanesOf = (found: Strand[]) => new Set(found.map((other) => laneOf.get(other)!));
  function continued(found: Strand[]): Strand[] | undefined {
    const [lane, ...others] = lanesOf(found);
    return lane && others.length === 0 && found.includes(lane.at(-1)!) ? lane : undefined;
  }

  for (const cluster of clustersOf(strands)) {
    if (cluster.length === 1) {
      close();
      put(cluster[0]!);
      continue;
    }
    const reads = cluster.map(readBy);
    const position = new Map(cluster.map((strand, at) => [strand, at]));
    // Turns that answer one another or the user while they are open are a dialogue, and are read in order of time.
    if (cluster.slice(1).some(isUsers) || reads.some((read, at) => read.some((other) => (position.get(other) ?? -1) > at))) {
      close();
      groups.push(inTime(cluster));
      continue;
    }
    const nextLanes = cluster.map((strand, at) => continued(causesInLanes(strand, reads[at]!)));
    if (lanes.length < 2 || !nextLanes.every(Boolean) || new Set(nextLanes).size < cluster.length) close();
    cluster.forEach((strand, at) => {
      const found = causesInLanes(strand, reads[at]!);
      if (lanesOf(found).size > 1) close();
      put(strand, lanes.length > 0 ? continued(found) : undefined);
    });
  }
  close();
  return groups;
}
