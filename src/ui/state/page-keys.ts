/** The view's keys that say which page is shown, and what is open in it. */
export type PageKey =
  'url' | 'files' | 'local' | 'run' | 'agentKey' | 'conversation' | 'source' | 'id' | 'page' | RunFilterKey | AcrossRunsKey;

/** Of a comparison: its sides, the chosen pair, and whether equal steps are listed. Of insights: the chosen mark, and how many runs to read. */
type AcrossRunsKey = 'a' | 'b' | 'step' | 'show' | 'mark' | 'limit';

/** What a list of a source's runs is narrowed to. */
export type RunFilterKey = 'since' | 'after' | 'before' | 'service' | 'status' | 'text';
