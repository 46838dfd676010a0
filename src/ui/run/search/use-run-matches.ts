import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useHost } from '../../state/hooks';

/**
 * By run: how many of its spans hold the text. `undefined` with no search, or while it runs. The answer is renewed when
 * `revision` changes. One search runs at a time, so a large file is not searched once per key.
 */
export function useRunMatches(session: string, query: string | undefined, revision: number, except?: string) {
  const { engine } = useHost();
  const [asked, setAsked] = useState({ query, revision });
  const { data, isFetching } = useQuery({
    queryKey: ['run', session, 'matches', asked, except],
    queryFn: async () => ({ query: asked.query, counts: await engine.searchRuns(session, asked.query!, except) }),
    enabled: asked.query !== undefined,
    placeholderData: (previous) => previous,
  });
  if (!isFetching && (asked.query !== query || asked.revision !== revision)) setAsked({ query, revision });
  return query !== undefined && data?.query === query ? data.counts : undefined;
}
