import { useQuery } from '@tanstack/react-query';
import { useHost, useRun, useView, useViewValue } from '../../state/hooks';
import { questionQuery } from '../../state/session-query';
import { firstPassing } from '../../../json/collections';

/** The rows that match the search, in order. `undefined` with no search, or while it runs. */
export function useMatches(): Int32Array | undefined {
  const query = useView('q');
  // Whatever is on screen can be found, so while the Raw section is open, so can the fields that only records have.
  const inRecords = useViewValue((view) => view.get('section') === 'raw');
  const { data } = useQuery({
    ...questionQuery(useHost(), useRun().ref, 'search', query ?? '', inRecords),
    enabled: query !== undefined,
  });
  return data?.rows;
}

/** The position of the first item that is not below `value`, in an ascending list. */
export const lowerBound = (sorted: ArrayLike<number>, value: number): number => firstPassing(sorted, (item) => item >= value);

export const hasSorted = (sorted: ArrayLike<number> | undefined, value: number): boolean =>
  sorted !== undefined && sorted[lowerBound(sorted, value)] === value;
