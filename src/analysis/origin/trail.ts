import type { Gap } from './gaps';
import type { Holder, Holders } from './holders';
import { stepBack, type Source, type StepBack } from './sources';

/** The way back from one row to where its text was first seen. */
export interface Trail {
  holder: Holder;
  /** The next step back. The origin has none. */
  previous?: Trail;
  /** Only the text itself, and not the words around it, ties this step to the previous one. */
  isInferred?: boolean;
  origin: Holder;
  source: Source;
  /** How many steps lie before this one. */
  length: number;
  gap?: Gap;
  /** The trails to other, independent sources that this step's prompt held. */
  others: Trail[];
}

const startOf = ({ analysis }: Holder) => analysis.run.start || 0;

/** The earliest source comes first, and a program's last, since long instructions hold values by chance. */
const byRank = (a: Trail, b: Trail) =>
  Number(a.source === 'program') - Number(b.source === 'program') ||
  startOf(a.origin) - startOf(b.origin) ||
  a.origin.row.index - b.origin.row.index ||
  a.length - b.length;

/** A request and the record that it came in are one source. */
const isIndependent = ({ origin: a }: Trail, { origin: b }: Trail) =>
  a.analysis !== b.analysis || a.row.span !== b.row.span || a.row.author !== b.row.author;

/** Follows one text back from any row that holds it. What it has worked out is kept, since paths share their beginnings. */
export class Trails {
  private readonly known = new Map<Holder, Trail>();

  constructor(readonly holders: Holders) {}

  /** A path may be as long as the run, so this keeps a stack of its own. */
  from(start: Holder): Trail {
    const open = new Map<Holder, StepBack>();
    for (const stack = [start]; stack.length > 0;) {
      const holder = stack.at(-1)!;
      if (!this.known.has(holder)) {
        if (!open.has(holder)) open.set(holder, stepBack(this.holders, holder));
        const step = open.get(holder)!;
        const next = step.from?.find((earlier) => !this.known.has(earlier) && !open.has(earlier));
        if (next) {
          stack.push(next);
          continue;
        }
        this.known.set(holder, this.joined(holder, step));
      }
      stack.pop();
    }
    return this.known.get(start)!;
  }

  /** Of the trails from the rows of one prompt, the one to the first source, with the others beside it. */
  best(starts: readonly Holder[]): Trail {
    const [first, ...rest] = starts.map((start) => this.from(start)).sort(byRank);
    return { ...first!, others: [...first!.others, ...rest.filter((other) => isIndependent(other, first!))] };
  }

  private joined(holder: Holder, step: StepBack): Trail {
    if (step.source) return { holder, origin: holder, source: step.source, length: 0, gap: step.gap, others: [] };
    const [previous, ...rest] = step.from.flatMap((earlier) => this.known.get(earlier) ?? []).sort(byRank);
    // Only wrong clocks can make a path come back to itself.
    if (!previous) return { holder, origin: holder, source: 'unknown', length: 0, gap: 'history', others: [] };
    const { origin, source, gap } = previous;
    return {
      holder,
      previous,
      length: previous.length + 1,
      isInferred: step.isInferred,
      origin,
      source,
      gap,
      others: rest.filter((other) => isIndependent(other, previous)),
    };
  }
}

/** A trail's steps, from its origin on. */
export function stepsOf(trail: Trail): Trail[] {
  const steps: Trail[] = [];
  for (let step: Trail | undefined = trail; step; step = step.previous) steps.push(step);
  return steps.reverse();
}
