// Everything that the reader has chosen is in the address, so that a copied link shows the same view. These keys are public.

/** Any of these opens something. They may hold a signed address, so they never leave with a shared run. */
export const OPENING_KEYS = ['url', 'files', 'local', 'id'] as const;
/** What is open, and how it is read. */
export const INPUT_KEYS = ['url', 'files', 'local', 'source', 'id', 'agentKey', 'conversation'] as const;

/** Of a comparison: its sides, the chosen pair, and whether equal steps are listed. Of insights: the chosen mark, and how many runs to read. */
type AcrossRunsKey = 'a' | 'b' | 'step' | 'show' | 'mark' | 'limit';

/** What a list of a source's runs is narrowed to. */
export const FILTER_KEYS = ['since', 'after', 'before', 'service', 'status', 'text'] as const;
export type RunFilterKey = (typeof FILTER_KEYS)[number];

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
