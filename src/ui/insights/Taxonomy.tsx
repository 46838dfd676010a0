import { Fragment } from 'react';
import type { Insights } from '../../insights/insights';
import type { Mark } from '../../insights/marks';
import { compact, grouped, plural } from '../../trace/wording';
import { AgentDot } from '../kit/Agent';
import { clock } from '../kit/clock';
import { Paged } from '../kit/Paged';
import { Bar, Bars, Card, greatest, MarkButton, Nothing } from './chart-parts';

const FAULT = 'light-dark(#d97706, #e0a030)';
const faded = (percent: number) => `color-mix(in srgb, ${FAULT} ${percent}%, transparent)`;
const inRuns = ({ value, hits }: Mark) => `${plural(value, 'detection')} in ${plural(hits.length, 'run')}`;
const NO_FAULTS = <Nothing>No rule found a fault in these runs.</Nothing>;

/** The categories that have any detection, by position. */
const foundIn = ({ categories }: Insights) => [...categories.keys()].filter((category) => categories[category]!.mark.value > 0);

export function FaultsByCategory({ insights }: { insights: Insights }) {
  const found = foundIn(insights).map((category) => insights.categories[category]!);
  const most = greatest(found.map(({ mark }) => mark.value));
  const bar = (mark: Mark) => ({
    mark,
    about: `${mark.title}: ${inRuns(mark)}`,
    share: mark.value / most,
    figure: grouped(mark.value),
  });
  return (
    <Card
      title="Detections by category"
      note="By the MAST taxonomy; operational faults lie outside it. No rule checks task verification."
    >
      {found.length === 0 && NO_FAULTS}
      <Bars>
        {found.map(({ mark, types }) => (
          <Fragment key={mark.id}>
            <Bar {...bar(mark)} colour={FAULT} label={<b className="truncate font-semibold">{mark.title}</b>} />
            {types
              .toSorted((x, y) => y.mark.value - x.mark.value)
              .map((type) => (
                <Bar
                  key={type.mark.id}
                  {...bar(type.mark)}
                  colour={faded(45)}
                  label={
                    <span className="truncate pl-3">
                      {type.mark.title} <span className="ml-1 text-xs text-muted">{type.mode}</span>
                    </span>
                  }
                />
              ))}
          </Fragment>
        ))}
      </Bars>
    </Card>
  );
}

export function FaultsByAgent({ insights }: { insights: Insights }) {
  const found = foundIn(insights);
  const rows = [
    ...insights.agents.map(({ name, detections }, agent) => ({ name, detections, agent })),
    { name: 'No agent', detections: insights.unowned, agent: -1 },
  ]
    .map((row) => ({ ...row, total: row.detections.reduce((sum, { value }) => sum + value, 0) }))
    .filter(({ total }) => total > 0)
    .sort((x, y) => y.total - x.total);
  const most = greatest(rows.flatMap(({ detections }) => detections.map(({ value }) => value)));
  return (
    <Card
      title="Detections by agent"
      note="Each counts for the agent in whose turn it showed, and an ignored result for the agent that ignored it."
    >
      {rows.length === 0 ? (
        NO_FAULTS
      ) : (
        <div
          className="grid items-center gap-0.5"
          style={{ gridTemplateColumns: `fit-content(35%) repeat(${found.length}, minmax(0, 1fr))` }}
        >
          <span />
          {found.map((category) => (
            <span key={category} className="self-end pb-1 text-center text-xs text-muted">
              {insights.categories[category]!.mark.title}
            </span>
          ))}
          <Paged items={rows} size={8}>
            {({ name, detections, agent }) => (
              <Fragment key={agent}>
                <span className="col-start-1 flex min-w-0 items-center gap-1.5 pr-3">
                  <AgentDot agent={agent} /> <span className="truncate">{name}</span>
                </span>
                {found
                  .map((category) => detections[category]!)
                  .map((mark) => (
                    <MarkButton
                      key={mark.id}
                      mark={mark}
                      about={`${mark.title}: ${inRuns(mark)}`}
                      isBare
                      className="h-7 rounded-sm tabular-nums enabled:hover:ring-1 disabled:bg-sunken disabled:text-muted"
                      style={mark.value > 0 ? { background: faded(12 + (43 * mark.value) / most) } : undefined}
                    >
                      {mark.value > 0 ? grouped(mark.value) : '–'}
                    </MarkButton>
                  ))}
              </Fragment>
            )}
          </Paged>
        </div>
      )}
    </Card>
  );
}

/** A row of columns for each category, on one scale, under the number of runs: more runs alone mean more detections. */
export function FaultsOverTime({ insights }: { insights: Insights }) {
  const { periods, categories, runs } = insights;
  const mostFaults = greatest(periods.flatMap(({ detections }) => detections.map(({ value }) => value)));
  const rows = [
    {
      title: 'Runs',
      marks: periods.map((period) => period.runs),
      most: greatest(periods.map((period) => period.runs.value)),
      colour: 'var(--color-faint)',
    },
    ...foundIn(insights).map((category) => ({
      title: categories[category]!.mark.title,
      marks: periods.map(({ detections }) => detections[category]!),
      most: mostFaults,
      colour: FAULT,
    })),
  ];
  const untimed = runs.filter(({ start }) => Number.isNaN(start)).length;
  return (
    <Card
      title="Detections over time"
      note={`By the start of the run, in your time zone.${untimed > 0 ? ` Left out: ${plural(untimed, 'run')} with no times.` : ''}`}
      className="col-span-full"
    >
      {periods.length === 0 ? (
        <Nothing>These runs record no times.</Nothing>
      ) : (
        <div className="grid grid-cols-[fit-content(30%)_minmax(0,1fr)] items-end gap-x-4 gap-y-1">
          {rows.map(({ title, marks, most, colour }) => (
            <Fragment key={title}>
              <span>{title}</span>
              <div className="flex h-13 gap-px border-b border-line-strong">
                {marks.map((mark, nth) => (
                  <MarkButton
                    key={mark.id}
                    mark={mark}
                    about={`${title}: ${grouped(mark.value)}, from ${clock(periods[nth]!.start)} to ${clock(periods[nth]!.end)}`}
                    isBare
                    className="flex min-w-0 flex-1 flex-col items-center justify-end rounded-t-sm"
                  >
                    {mark.value > 0 && (
                      <>
                        <span className="text-[10px] leading-3.5 text-muted tabular-nums @max-2xl:hidden">
                          {compact(mark.value)}
                        </span>
                        <span
                          className="w-4/5 max-w-14 rounded-t-sm"
                          style={{ height: Math.max(2, (36 * mark.value) / most), background: colour }}
                        />
                      </>
                    )}
                  </MarkButton>
                ))}
              </div>
            </Fragment>
          ))}
          <div className="col-start-2 flex justify-between gap-4 text-xs text-muted tabular-nums">
            <span>{clock(periods[0]!.start)}</span>
            <span>each column: {insights.periodName}</span>
            <span className="text-right">{clock(periods.at(-1)!.end)}</span>
          </div>
        </div>
      )}
    </Card>
  );
}
