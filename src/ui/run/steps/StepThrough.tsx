import { ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import { FLAG, keyAt, type Columns } from '../../../engine/columns';
import { grouped, plural } from '../../../trace/wording';
import { IconButton } from '../../kit/controls';
import { useShortcuts } from '../../kit/use-shortcuts';
import { useRun } from '../../state/hooks';
import { useSelect, useSelectedRow } from '../../state/selection';
import { turnOf } from './turn-of';

const PLAY_MS = 1400;

function turnsInTime({ flags, start }: Columns): number[] {
  const rows = [];
  for (let row = 0; row < flags.length; row++) if (flags[row]! & FLAG.turn) rows.push(row);
  return rows.sort((a, b) => start[a]! - start[b]! || a - b);
}

/** Moves the selection turn by turn, which the graph, the waterfall and the panels all follow. */
export default function StepThrough() {
  const { snapshot } = useRun();
  const select = useSelect();
  const selected = useSelectedRow();
  const turns = useMemo(() => turnsInTime(snapshot), [snapshot]);
  const position = turns.indexOf(turnOf(snapshot, selected));
  const isLast = position === turns.length - 1;
  const [isPlaying, setPlaying] = useState(false);
  if (isPlaying && isLast) setPlaying(false);

  const goTo = (next: number) => turns[next] !== undefined && select.turn(keyAt(snapshot, turns[next]));
  const advance = useEffectEvent(() => goTo(position + 1));
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setTimeout(() => advance(), PLAY_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, position]);
  useShortcuts({ '[': () => goTo(position - 1), ']': () => goTo(position + 1) });

  function toggle() {
    if (!isPlaying && (position < 0 || isLast)) goTo(0);
    setPlaying(!isPlaying);
  }
  if (turns.length < 2) return null;
  return (
    <div role="group" aria-label="Step through turns" className="flex items-center gap-1.5">
      <IconButton icon={ChevronLeft} label="Previous turn" disabled={position <= 0} onClick={() => goTo(position - 1)} />
      <span aria-live="polite" className="min-w-18 text-center text-xs whitespace-nowrap text-muted tabular-nums">
        {position < 0 ? plural(turns.length, 'turn') : `turn ${grouped(position + 1)} of ${grouped(turns.length)}`}
      </span>
      <IconButton icon={ChevronRight} label="Next turn" disabled={isLast} onClick={() => goTo(position + 1)} />
      <IconButton icon={isPlaying ? Pause : Play} label={isPlaying ? 'Pause' : 'Play the turns'} onClick={toggle} />
    </div>
  );
}
