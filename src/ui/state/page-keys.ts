/** The view's keys that say which page is shown, and what is open in it. */
export type PageKey = 'url' | 'files' | 'local' | 'run' | 'agentKey' | 'conversation' | 'source' | 'id' | 'page' | RunFilterKey;

/** What a list of a source's runs is narrowed to. */
export type RunFilterKey = 'since' | 'after' | 'before' | 'service' | 'status' | 'text';
