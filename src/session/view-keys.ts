// Everything that the reader has chosen is in the address, so that a copied link shows the same view. These keys are public.

/** Any of these opens something. They may hold a signed address, so they never leave with a shared run. */
export const OPENING_KEYS = ['url', 'files', 'local', 'id'] as const;
/** What is open, and how it is read. */
export const INPUT_KEYS = ['url', 'files', 'local', 'source', 'id', 'agentKey', 'conversation'] as const;

/**
 * Of a comparison: its sides, the chosen pair, and whether equal steps are listed. Of insights: the chosen mark, and how many runs
 * to read. Of a list: the ticked runs. Of a run that was opened from a list: that list's filters, as a query.
 */
type AcrossRunsKey = 'a' | 'b' | 'step' | 'show' | 'mark' | 'limit' | 'ticked' | 'list';

/** What a list of runs is narrowed to, and its order. Each `attr.KEY` is one too. */
export const FILTER_KEYS = [
  ...([
    'since',
    'after',
    'before',
    'service',
    'status',
    'text',
    'detection',
    'agent',
    'tool',
    'model',
    'inConversation',
  ] as const),
  ...([
    'verdict',
    'hasNotes',
    'score',
    'scoreMin',
    'scoreMax',
    'scoreIs',
    'minTokens',
    'minCostUsd',
    'showsPlain',
    'inFull',
    'sort',
  ] as const),
];
export type RunFilterKey = (typeof FILTER_KEYS)[number] | `attr.${string}`;

/** Their values are agents' names. */
export const AGENT_KEYS = ['agent', 'from', 'to'] as const;
const READING_KEYS = ['run', 'agentKey', 'prices'] as const;
const PANEL_KEYS = ['span', 'handoff', 'size', 'panel', 'sort', 'tab', 'section'] as const;
/** The text that is traced, and the span at which the trace starts. */
const ORIGIN_KEYS = ['origin', 'start'] as const;
const WATERFALL_KEYS = ['q', 'kind', 'errors', 'plumbing', 'path', 'fold', 'zoom'] as const;

/** The keys within one run's page. */
export const RUN_KEYS = [...AGENT_KEYS, ...READING_KEYS, ...PANEL_KEYS, ...ORIGIN_KEYS, ...WATERFALL_KEYS];

export type ViewKey = 'page' | (typeof INPUT_KEYS)[number] | AcrossRunsKey | RunFilterKey | (typeof RUN_KEYS)[number];
