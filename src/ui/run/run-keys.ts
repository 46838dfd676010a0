/** The view's keys within one run's page. */
export type RunKey =
  // What is selected
  | 'span'
  | 'agent'
  | 'from'
  | 'to'
  // The side panel
  | 'tab'
  | 'section'
  // The waterfall
  | 'q'
  | 'kind'
  | 'errors'
  | 'plumbing'
  | 'fold'
  | 'zoom';
