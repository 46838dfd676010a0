import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { Answer, Arguments, Question } from '../../engine/questions';
import { useIsGraphDrawn } from '../graph/graph-drawn';
import { useHost, useRun } from './hooks';
import { questionQuery } from './session-query';

/**
 * For a question that reads the whole run. It is asked once the rows and the graph are drawn, and one at a time, so
 * a run that grows faster than it can be read skips snapshots. The answer may be older than the rows on show.
 */
export function useSlowAnswer<Name extends Question>(question: Name, ...args: Arguments<Name>): UseQueryResult<Answer<Name>> {
  const wanted = questionQuery(useHost(), useRun().ref, question, ...args);
  const [asked, setAsked] = useState(wanted);
  const result = useQuery({ ...asked, enabled: useIsGraphDrawn(), placeholderData: (previous) => previous });
  if (!result.isFetching && JSON.stringify(asked.queryKey) !== JSON.stringify(wanted.queryKey)) setAsked(wanted);
  return result;
}
