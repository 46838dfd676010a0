import { CircleCheck } from 'lucide-react';
import type { Findings } from '../../../engine/findings';
import { JudgedDetections } from '../../replay/judge/JudgedDetections';
import { useJudged } from '../../replay/judge/use-judged';
import { Paged } from '../../kit/Paged';
import { useHost, useRun, useView } from '../../state/hooks';
import { useSelect } from '../../state/selection';
import { FindingFigures, FindingTitle, QUOTE } from './FindingParts';

/** No detection is no proof of health where the rules could not look. */
function Caveat({ unchecked }: { unchecked: string }) {
  const { view } = useHost();
  if (useRun().summary.isGrowing) return <span className="text-muted">Most rules wait for the run’s end.</span>;
  if (!unchecked) return null;
  return (
    <span className="text-muted">
      {unchecked}{' '}
      <button className="link" onClick={() => view.visit({ panel: 'audit' })}>
        See the audit
      </button>
    </span>
  );
}

export default function DetectionList({ findings, isStrip }: { findings: Findings; isStrip?: boolean }) {
  const select = useSelect();
  const touching = findings.cardsOf.get(useView('span') ?? '');
  const { cards, coverage } = findings;
  const { isGrowing } = useRun().summary;
  const isSure = !isGrowing && !coverage.unchecked;
  const judged = useJudged().detections;
  if (cards.length + judged.length === 0) {
    return (
      <>
        {' '}
        <p className={`flex gap-x-2 gap-y-1 px-3 py-2 ${isStrip ? 'flex-wrap items-center' : 'flex-col'}`}>
          <span className="flex items-center gap-1.5 font-medium">
            {isSure && <CircleCheck aria-hidden className="size-3.5 text-good" />}
            No fault detected
          </span>
          <Caveat unchecked={coverage.unchecked} />
          {!isGrowing && <span className="text-xs text-muted">{coverage.checked}</span>}
        </p>
        <JudgedDetections key="judged" />
      </>
    );
  }
  return (
    <>
      <div className={isStrip ? 'ml-2 grid grid-cols-[repeat(auto-fit,minmax(15rem,1fr))] *:border-l' : '*:border-b'}>
        <Paged items={cards} size={20}>
          {(card, position) => (
            <button
              key={position}
              data-detection={card.type}
              aria-current={touching?.includes(position) || undefined}
              className={`flex w-full flex-col gap-1 px-3 py-2 text-left wrap-anywhere aria-[current]:shadow-[inset_2px_0_var(--color-warning)] ${card.rank === 0 ? 'bg-warning-soft/40 hover:bg-warning-soft/70' : 'hover:bg-hover'}`}
              onClick={() => select.jump(card.origin.key)}
            >
              <FindingTitle card={card} />
              <span className="text-xs">{card.message}</span>
              {card.quotes[0] && (
                <q className={`${QUOTE} line-clamp-2 text-muted before:content-none after:content-none`}>{card.quotes[0].text}</q>
              )}
              <FindingFigures card={card} />
            </button>
          )}
        </Paged>
      </div>
      <p className="px-3 py-2 text-xs empty:hidden">
        <Caveat unchecked={coverage.unchecked} />
      </p>
      <JudgedDetections key="judged" />
    </>
  );
}
