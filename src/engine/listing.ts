import type { Analysis } from '../analysis/analyse';
import { pricesInAddress } from '../analysis/usage/price-overrides';
import { inSlices, nextTask, type Work } from '../analysis/work';
import { noteKeys } from '../api/notes';
import { runMatch } from '../api/run-match';
import { firstRow, runRow } from '../api/run-row';
import { memoized } from '../json/collections';
import { isText, plainText, type Json } from '../json/value';
import type { OpenRun } from '../session/run-builder';
import { offeredKeys } from '../sources/run-selection';
import type { ListedRun, RunMatch, RunQuery } from '../sources/source';
import type { Attributes, Layout } from '../trace/attributes';
import { failureOf } from '../trace/input-error';

/** How long rows are filled in before the page is given them. */
const BATCH_MS = 200;

/** What only a run's spans can decide of a query. */
export type SpanQuery = Pick<RunQuery, 'text' | 'attributes'>;

const startingRow = memoized(({ analysis, inputName }: OpenRun): ListedRun => ({
  ...firstRow(analysis),
  file: inputName.split(/[\\/]/).at(-1),
  noteKeys: noteKeys(analysis),
}));
const wholeRows = new WeakMap<OpenRun, { prices: string | undefined; row: ListedRun }>();

function knownRow(run: OpenRun, prices: string | undefined): ListedRun | undefined {
  const known = wholeRows.get(run);
  return known?.prices === prices ? known?.row : undefined;
}

async function wholeRow(run: OpenRun, prices: string | undefined): Promise<ListedRun> {
  // What is worked out from an analysis lives as long as it does. A copy lets a large folder's decoded payloads go.
  const row = await runRow({ ...run.analysis }, pricesInAddress(prices).prices).then(
    (whole) => ({ ...startingRow(run), ...whole }),
    (error: unknown) => ({ ...startingRow(run), problem: failureOf(error).cause }),
  );
  wholeRows.set(run, { prices, row });
  return row;
}

const attributesIn = ({ run }: Analysis): Set<Attributes> =>
  new Set(run.spans.flatMap(({ attributes, origin }) => [attributes, origin.resource]));

function hasValue(attributes: Attributes, key: string, wanted: string): boolean {
  const value = attributes.get(key);
  if (value === undefined) return false;
  const is = (item: Json) => plainText(item) === wanted;
  const list = isText(value) ? attributes.json(key) : value;
  return is(value) || (Array.isArray(list) && list.some(is));
}

function* finding(runs: OpenRun[], { text, attributes = [] }: SpanQuery): Work<Map<string, RunMatch | undefined>> {
  const found = new Map<string, RunMatch | undefined>();
  for (const { analysis } of runs) {
    const all = attributes.length > 0 ? [...attributesIn(analysis)] : [];
    if (attributes.every(([key, value]) => all.some((each) => hasValue(each, key, value))))
      found.set(analysis.run.traceIds[0]!, text ? runMatch(analysis, text) : undefined);
    yield;
  }
  return found;
}

function* keysOf(runs: OpenRun[]): Work<string[]> {
  const layouts = new Set<Layout>();
  for (const { analysis } of runs) {
    for (const { layout } of attributesIn(analysis)) layouts.add(layout);
    yield;
  }
  return offeredKeys(new Set([...layouts].flatMap(({ positions }) => [...positions.keys()])));
}

/** What the list of runs can ask about all the runs of a session. */
export const LIST_QUESTIONS = {
  /** Every run's row, as far as it has been worked out. */
  rows: (runs: OpenRun[], prices: string | undefined) => runs.map((run) => knownRow(run, prices) ?? startingRow(run)),

  /** The whole rows of the first few of these runs. */
  async moreRows(runs: OpenRun[], prices: string | undefined, ids: string[]) {
    const byId = new Map(runs.map((run) => [run.analysis.run.traceIds[0]!, run]));
    const due = performance.now() + BATCH_MS;
    const rows: ListedRun[] = [];
    for (const run of ids.flatMap((id) => byId.get(id) ?? [])) {
      rows.push(knownRow(run, prices) ?? (await wholeRow(run, prices)));
      if (performance.now() > due) break;
      await nextTask();
    }
    return rows;
  },

  /** The runs that have the attributes, each with the place at which it holds the text, if it does. */
  find: (runs: OpenRun[], query: SpanQuery) => inSlices(finding(runs, query)),

  attributeKeys: (runs: OpenRun[]) => inSlices(keysOf(runs)),
};

export type ListQuestion = keyof typeof LIST_QUESTIONS;
export type ListArguments<Name extends ListQuestion> =
  Parameters<(typeof LIST_QUESTIONS)[Name]> extends [OpenRun[], ...infer Rest] ? Rest : never;
export type ListAnswer<Name extends ListQuestion> = Awaited<ReturnType<(typeof LIST_QUESTIONS)[Name]>>;
