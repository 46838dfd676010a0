import { Fragment, useState, type ReactNode } from 'react';

type Stretch = [from: number, to: number];

const GROWTH = 3;
/** Beyond these, a common word would open all of a text of many megabytes. */
const MAX_WANTED = 50;

/** In order, and joined where no more than `slack` would be left out between them or at the end. */
function joined(stretches: Stretch[], length: number, slack: number): Stretch[] {
  const result: Stretch[] = [];
  for (const [from, to] of stretches.toSorted(([a], [b]) => a - b)) {
    const end = to + slack >= length ? length : to;
    const last = result.at(-1);
    if (last && from <= last[1] + slack) last[1] = Math.max(last[1], end);
    else result.push([Math.max(0, from), end]);
  }
  return result;
}

interface Props {
  length: number;
  /** How much is shown from the start. */
  first: number;
  /** What must be shown wherever it lies, in order, and how much on either side of it. */
  wanted: readonly { from: number; to: number }[];
  around: number;
  children: (from: number, to: number) => ReactNode;
  /** Stands for what is left out. */
  gap: (size: number, showMore: () => void) => ReactNode;
}

/** The start of something that may be very long, the stretches of it that are wanted, and more on request. */
export function Stretches({ length, first, wanted, around, children, gap }: Props) {
  const [opened, setOpened] = useState<Stretch[]>([]);
  const later = wanted.filter(({ to }) => to > first).slice(0, MAX_WANTED);
  const windows = later.map(({ from, to }): Stretch => [from - around, Math.min(to, from + first) + around]);
  const shown = joined([[0, first], ...opened, ...windows], length, around);
  return shown.map(([from, to], index) => {
    const left = (shown[index + 1]?.[0] ?? length) - to;
    const showMore = () => setOpened([...opened, [from, to + (GROWTH - 1) * first * GROWTH ** opened.length]]);
    return (
      <Fragment key={from}>
        {children(from, to)}
        {left > 0 && gap(left, showMore)}
      </Fragment>
    );
  });
}
