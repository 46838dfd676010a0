/** The view's keys within one run's page. */
export type RunKey =
  // What is selected
  | 'span'
  | 'agent'
  | 'from'
  | 'to'
  | 'handoff'
  // The graph
  | 'size'
  // The tabs under the graph
  | 'panel'
  | 'sort'
  | 'prices'
  // The side panel
  | 'tab'
  | 'section'
  // The waterfall
  | 'q'
  | 'kind'
  | 'errors'
  | 'plumbing'
  | 'path'
  | 'fold'
  | 'zoom';
