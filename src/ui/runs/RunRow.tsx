import { Trash2 } from 'lucide-react';
import { memo } from 'react';
import { placeFinder } from '../../json/text-search';
import { tokensOfRun } from '../../sources/run-selection';
import type { ListedRun, RunMatch } from '../../sources/source';
import { compact, duration, plural } from '../../trace/wording';
import { clock } from '../kit/clock';
import { Highlight } from '../kit/Highlight';
import { ViewLink } from '../kit/links';
import type { ViewPatch } from '../state/view-store';
import { RunOutcome } from './RunOutcome';

const AGENTS_NAMED = 8;
const MAX_MARKS = 10;

/** The table's columns by its own width: stacked on a phone, then two lines to a cell, then one column to a value. */
export const LAYOUT = {
  row: 'flex items-start gap-x-3 px-3',
  cells: 'flex min-w-0 flex-1 flex-wrap justify-between gap-x-5 gap-y-1 @3xl:flex-nowrap',
  texts: 'grid min-w-0 grow basis-full grid-cols-1 @3xl:basis-0 content-start gap-x-5',
  beside: '@6xl:grid-cols-2',
  outcome: 'flex max-w-full shrink-0 flex-wrap content-start items-start gap-1 @3xl:w-52',
  figures:
    'flex max-w-full shrink-0 flex-wrap content-start gap-x-3 whitespace-nowrap @3xl:grid @3xl:grid-flow-col @3xl:grid-cols-[8rem_4.5rem] @3xl:grid-rows-[auto_auto] @3xl:text-right @6xl:grid-cols-[8rem_4.5rem_3.5rem_4.75rem] @6xl:grid-rows-1',
  listedFigures: 'flex shrink-0 gap-x-3 whitespace-nowrap @3xl:grid @3xl:grid-cols-[8rem_4.5rem] @3xl:text-right',
};

/** What all rows of a table have in common. It keeps its identity, so that a row is drawn again only when it has changed. */
export interface RowSettings {
  viewOf(run: ListedRun): ViewPatch;
  /** The rows can have an answer, tokens and a cost. */
  isWhole: boolean;
  text?: string;
  showsFile?: boolean;
  tick?(id: string): void;
  remove?(run: ListedRun): void;
}

function Marked({ text, wanted }: { text: string; wanted?: string }) {
  const places = wanted ? placeFinder(wanted, MAX_MARKS)(text) : [];
  return <Highlight text={text} marks={places.map((place) => ({ ...place, tone: 'match' }))} />;
}

function Match({ match: { excerpt, spanCount, isInNote } }: { match: RunMatch }) {
  const [before, hit, after] = excerpt.map((text, at) => <Highlight key={at} text={text} marks={[]} />);
  return (
    <div role="cell" className="col-span-full mt-0.5 text-xs text-muted wrap-anywhere @3xl:truncate @max-3xl:line-clamp-3">
      <span className="font-medium text-accent">
        {isInNote ? 'In a note' : spanCount ? plural(spanCount, 'matching span') : 'In a span'}
      </span>{' '}
      · {before}
      <mark className="text-ink">{hit}</mark>
      {after}
    </div>
  );
}

function Answer({ run: { answer, detections, problem, status, isPlain }, wanted }: { run: ListedRun; wanted?: string }) {
  if (answer) return <Marked text={answer} wanted={wanted} />;
  if (detections)
    return (
      <span className="text-muted italic">
        {isPlain ? 'No agent, model or tool ran' : status === 'running' ? 'No answer yet' : 'No answer in the trace'}
      </span>
    );
  return <span className="text-muted">{problem ?? '…'}</span>;
}

/** With the same decimals in every row, so that a column can be scanned. `~` marks an estimate. */
function costFigure({ costUsd, isCostEstimated }: ListedRun): string | undefined {
  if (costUsd === undefined) return undefined;
  if (costUsd > 0 && costUsd < 0.0001) return '<$0.0001';
  return `${isCostEstimated ? '~' : ''}$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}`;
}

function Figures({ run, isWhole }: { run: ListedRun; isWhole: boolean }) {
  const tokens = tokensOfRun(run);
  const figure = (text: string | false | undefined, unit = '') => (
    <div role="cell" className={text ? '' : '@max-3xl:sr-only'}>
      {text || '–'}
      {text && unit && <span className="@3xl:hidden"> {unit}</span>}
    </div>
  );
  return (
    <div className={`${isWhole ? LAYOUT.figures : LAYOUT.listedFigures} text-xs leading-[19px] text-muted tabular-nums`}>
      {figure(run.start !== undefined && clock(run.start))}
      {figure(run.duration !== undefined && duration(run.duration))}
      {isWhole && figure(tokens !== undefined && compact(tokens), 'tokens')}
      {isWhole && figure(costFigure(run))}
    </div>
  );
}

interface Props {
  run: ListedRun;
  settings: RowSettings;
  isTicked: boolean;
}

/** One run. A dash stands for what its source does not tell. */
export const RunRow = memo(function RunRow({ run, settings, isTicked }: Props) {
  const { viewOf, isWhole, text, showsFile, tick, remove } = settings;
  const name = run.name || run.id;
  const details = [
    showsFile ? run.file : run.service,
    run.agents?.slice(0, AGENTS_NAMED).join(', '),
    run.spanCount !== undefined && plural(run.spanCount, 'span'),
  ];
  return (
    <div
      role="row"
      data-run={run.id}
      className={`${LAYOUT.row} relative box-content border-b py-2 [contain-intrinsic-height:auto_38px] in-data-long:[content-visibility:auto] ${isTicked ? 'bg-accent-wash' : 'hover:bg-hover'}`}
    >
      {tick && (
        <div role="cell">
          <label className="relative z-1 -m-2 flex cursor-pointer p-2 pt-2.75">
            <input
              type="checkbox"
              aria-label={`Tick ${name}`}
              className="size-3.5 cursor-pointer accent-accent"
              checked={isTicked}
              onChange={() => tick(run.id)}
            />
          </label>
        </div>
      )}
      <div className={LAYOUT.cells}>
        <div className={`${LAYOUT.texts} ${isWhole ? LAYOUT.beside : ''}`}>
          <div role="cell">
            <ViewLink
              to={viewOf(run)}
              title={run.answer ? `${name}\n\n${run.answer}` : name}
              className="block scroll-my-16 outline-none! after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
            >
              <span className="font-medium wrap-anywhere @max-3xl:line-clamp-2 @3xl:block @3xl:truncate">
                <Marked text={name} wanted={text} />
              </span>
              <span className="block truncate text-xs text-muted">
                <Marked text={details.filter(Boolean).join(' · ') || run.id} wanted={text} />
              </span>
            </ViewLink>
          </div>
          {isWhole && (
            <div role="cell" className="line-clamp-2 wrap-anywhere @max-6xl:mt-0.5">
              <Answer run={run} wanted={text} />
            </div>
          )}
          {run.match && <Match match={run.match} />}
        </div>
        <div role="cell" className={LAYOUT.outcome}>
          <RunOutcome run={run} />
        </div>
        <Figures run={run} isWhole={isWhole} />
      </div>
      {remove && (
        <div role="cell">
          <button
            aria-label={`Delete ${name}`}
            title="Delete"
            className="relative -my-1 grid size-7 place-items-center rounded text-muted hover:bg-error-soft hover:text-error"
            onClick={() => remove(run)}
          >
            <Trash2 aria-hidden className="size-3.5" />
          </button>
        </div>
      )}
    </div>
  );
});
