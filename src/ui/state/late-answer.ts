import { skipToken, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Answer, Arguments, Question } from '../../engine/questions';
import { useIsGraphDrawn } from '../graph/graph-drawn';
import { useHost, useRun } from './hooks';
import { questionQuery } from './session-query';

/**
 * Asks a question that may take long, once the rows and the graph are drawn; without `args`, not at all. A run that grows
 * faster than it can be answered skips snapshots, and keeps its last answer to the same question meanwhile.
 */
export function useLateAnswer<Name extends Question>(question: Name, args: Arguments<Name> | undefined) {
  const { ref } = useRun();
  const [asked, setAsked] = useState(ref);
  const { queryKey, queryFn } = questionQuery(useHost(), asked, question, ...(args ?? ([] as unknown as Arguments<Name>)));
  const subject = (key: readonly unknown[] = []) => JSON.stringify(key.slice(0, -1));
  const { data, error, isFetching } = useQuery<Answer<Name>>({
    queryKey,
    queryFn: useIsGraphDrawn() && args ? queryFn : skipToken,
    placeholderData: (previous, query) => (subject(query?.queryKey) === subject(queryKey) ? previous : undefined),
  });
  if (asked.revision !== ref.revision && !isFetching) setAsked(ref);
  return { data, error: error ?? undefined };
}
