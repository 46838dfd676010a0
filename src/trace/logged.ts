/** The attributes that mark spans made from a coding agent's log. They let an export be read as the log was. */
export const LOGGED = {
  /** On a turn: its input is a new request of the person's. */
  turn: 'hopscope.log.turn',
  /** On a model call: its input is only what the log shows to be new, and its start is estimated. */
  call: 'hopscope.log.call',
  /** On a model call: the id of the call whose prompt and reply it was given too. */
  previousCall: 'hopscope.log.previous_call',
} as const;
