import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { Overview } from '../../session/session';
import { rowHolds, sortedRuns } from '../../sources/run-selection';
import type { ListedRun } from '../../sources/source';
import { useHost, useView } from '../state/hooks';
import { inputOf, type Filters } from '../state/session-query';
import { filtersText, queryOf } from './filters';
import { arranged, facetsOf, useFilling, type Listing } from './listing';
import { useNotedRuns } from './use-noted-runs';

const IDS_PER_REQUEST = 500;
const NO_ROWS = new Map<string, ListedRun>();

const isWhole = ({ detections, problem }: ListedRun) => detections !== undefined || problem !== undefined;

/** Which runs hold the text and have the attributes. One search runs at a time, however fast the files grow. */
function useFound(session: string, revision: number, wanted: string | undefined) {
  const { engine } = useHost();
  const [asked, setAsked] = useState({ wanted, revision });
  const { data, isFetching } = useQuery({
    queryKey: ['run', session, 'found', asked],
    queryFn: async () => ({ ...asked, runs: await engine.askAll(session, 'find', JSON.parse(asked.wanted!)) }),
    enabled: asked.wanted !== undefined,
    placeholderData: keepPreviousData,
    throwOnError: true,
  });
  if (!isFetching && (asked.wanted !== wanted || asked.revision !== revision)) setAsked({ wanted, revision });
  return wanted !== undefined && data?.wanted === wanted ? data.runs : undefined;
}

/** The runs of an open input, oldest first. With `fillsRows`, what needs their payloads is worked out after they are shown. */
export function useFileRuns(session: string, { runs, notes }: Overview, chosen: Filters, fillsRows: boolean): Listing {
  const { engine, view } = useHost();
  const prices = useView('prices');
  const revision = runs.reduce((sum, run) => sum + run.revision, runs.length);
  const key = ['run', session, 'rows', revision, prices];
  const { data: rows = NO_ROWS, isPlaceholderData } = useQuery({
    queryKey: key,
    queryFn: async () => new Map((await engine.askAll(session, 'rows', prices)).map((row) => [row.id, row])),
    placeholderData: keepPreviousData,
    throwOnError: true,
  });

  const filters: Filters = { since: 'all', sort: 'start', ...chosen };
  const text = filtersText(filters);
  // oxlint-disable-next-line react/exhaustive-deps
  const query = useMemo(() => queryOf(filters), [text]);
  const wanted = query.text || query.attributes ? JSON.stringify({ text: query.text, attributes: query.attributes }) : undefined;
  const found = useFound(session, revision, wanted);

  const matched = useMemo(
    () => Array.from(rows.values(), (run) => (found?.get(run.id) ? { ...run, match: found.get(run.id) } : run)),
    [rows, found],
  );
  const { noted: all, notesError, awaitsNotes } = useNotedRuns(matched, query.text, notes);

  const { listed, unread } = useMemo(() => {
    const held = all.filter((run) => (!query.attributes || found?.has(run.id)) && (run.match || rowHolds(run, query.text)));
    const shown = arranged(held, query);
    const partial = [...shown.runs, ...sortedRuns(all, query.sort)].filter((run) => !isWhole(run));
    return { listed: shown, unread: [...new Set(partial.map(({ id }) => id))] };
  }, [all, found, query]);
  useFilling(key, fillsRows && !isPlaceholderData ? unread.slice(0, IDS_PER_REQUEST) : [], (ids) =>
    engine.askAll(session, 'moreRows', prices, ids),
  );

  const place = inputOf(view.get());
  const services = [...new Set(runs.flatMap(({ id }) => rows.get(id)?.service ?? []))].sort();
  return {
    ...listed,
    filters,
    group: services.length > 1 || filters.service ? { kind: 'service', names: services, isNeeded: false } : undefined,
    facets: async () => facetsOf([...rows.values()], await engine.askAll(session, 'attributeKeys')),
    place,
    list: filtersText(chosen),
    viewOf: (run) => ({ ...place, run }),
    conversationView: (conversation, { id }) => ({ ...place, conversation, run: id }),
    isLoading: rows === NO_ROWS || (wanted !== undefined && !found) || (awaitsNotes && Boolean(query.verdict || query.hasNotes)),
    notesError,
    unread: unread.length,
  };
}
