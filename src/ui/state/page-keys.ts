/** The view's keys that say which page is shown, and what is open in it. */
export type PageKey = 'url' | 'files' | 'local' | 'run' | 'agentKey' | 'conversation';
