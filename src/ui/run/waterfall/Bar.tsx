import { FLAG, type Columns } from '../../../engine/columns';
import type { CriticalStretches } from '../../../engine/critical-stretches';
import type { Micros } from '../../../trace/time';
import { duration } from '../../../trace/wording';
import { agentColour } from '../../kit/Agent';
import { lowerBound } from '../search/use-matches';

interface Props {
  columns: Columns;
  row: number;
  from: Micros;
  to: Micros;
  isTurn: boolean;
  /** When it is shown, only the stretches on it keep their full colour. */
  path: CriticalStretches | undefined;
}

/** A long turn has one stretch between every two of its calls, most of them thinner than a pixel. */
const MAX_STRETCHES = 60;

function stretchesOf(path: CriticalStretches, row: number): number[] {
  const first = lowerBound(path.row, row);
  const all = Array.from({ length: lowerBound(path.row, row + 1) - first }, (_, offset) => first + offset);
  const length = (at: number) => path.to[at]! - path.from[at]!;
  return all.sort((a, b) => length(b) - length(a)).slice(0, MAX_STRETCHES);
}

/** A span's stretch of time. The track leaves a margin on its right, so the duration always fits after the bar. */
export function Bar({ columns, row, from, to, isTurn, path }: Props) {
  const [start, end, flags] = [columns.start[row]!, columns.end[row]!, columns.flags[row]!];
  if (Number.isNaN(start)) return null;
  const share = (micros: Micros) => Math.max(0, Math.min(100, (100 * (micros - from)) / (to - from)));
  const [left, right] = [share(start), share(Math.max(start, end))];
  const isOutside = end < from || start > to;
  const colour = agentColour(columns.agent[row]!);
  const look =
    flags & FLAG.placeholder
      ? { border: `1px dashed ${colour}` }
      : { background: colour, opacity: path ? 0.18 : isTurn ? 1 : 0.55 };
  const text = flags & FLAG.running ? 'running' : (flags & FLAG.estimated ? '~' : '') + duration(end - start);
  return (
    <>
      {!isOutside && (
        <span
          className="absolute top-2 h-2.5 min-w-0.5 rounded-[3px]"
          style={{ left: `${left}%`, width: `${right - left}%`, ...look }}
        />
      )}
      {path &&
        stretchesOf(path, row).map((at) => (
          <span
            key={at}
            data-critical={path.isWait[at] ? 'wait' : 'work'}
            title={`${duration(path.to[at]! - path.from[at]!)} ${path.isWait[at] ? 'waiting to start' : 'on the critical path'}`}
            className={`absolute ${path.isWait[at] ? 'top-3 border-t-2 border-dotted border-muted' : 'top-2 h-2.5'}`}
            style={{
              left: `${share(path.from[at]!)}%`,
              width: `${share(path.to[at]!) - share(path.from[at]!)}%`,
              background: path.isWait[at] ? undefined : colour,
            }}
          />
        ))}
      <span className="absolute top-[5px] pl-1.5 text-xs whitespace-nowrap text-muted tabular-nums" style={{ left: `${right}%` }}>
        {end < from ? `‹ ${text}` : start > to ? `${text} ›` : text}
      </span>
    </>
  );
}
