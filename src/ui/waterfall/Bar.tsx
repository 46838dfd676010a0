import { FLAG, type Columns } from '../../engine/columns';
import type { Micros } from '../../trace/time';
import { duration } from '../../trace/wording';
import { agentColour } from '../kit/Agent';

/** A span's stretch of time. The track leaves a margin on its right, so the duration always fits after the bar. */
export function Bar({
  columns,
  row,
  from,
  to,
  isTurn,
}: {
  columns: Columns;
  row: number;
  from: Micros;
  to: Micros;
  isTurn: boolean;
}) {
  const [start, end, flags] = [columns.start[row]!, columns.end[row]!, columns.flags[row]!];
  if (Number.isNaN(start)) return null;
  const share = (micros: Micros) => Math.max(0, Math.min(100, (100 * (micros - from)) / (to - from)));
  const [left, right] = [share(start), share(Math.max(start, end))];
  const isOutside = end < from || start > to;
  const colour = agentColour(columns.agent[row]!);
  const look = flags & FLAG.placeholder ? { border: `1px dashed ${colour}` } : { background: colour, opacity: isTurn ? 1 : 0.55 };
  const text = flags & FLAG.running ? 'running' : duration(end - start);
  return (
    <>
      {!isOutside && (
        <span
          className="absolute top-2 h-2.5 min-w-0.5 rounded-[3px]"
          style={{ left: `${left}%`, width: `${right - left}%`, ...look }}
        />
      )}
      <span className="absolute top-[5px] pl-1.5 text-xs whitespace-nowrap text-muted tabular-nums" style={{ left: `${right}%` }}>
        {end < from ? `‹ ${text}` : start > to ? `${text} ›` : text}
      </span>
    </>
  );
}
