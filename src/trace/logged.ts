/** The attributes that mark spans made from a coding agent's log. They let an export be read as the log was. */
export const LOGGED = {
  /** On a turn: its input is a new request of the person's. */
  turn: 'hopscope.log.turn',
  /** On a sub-agent's turn: the call that started it returned without waiting for it. */
  background: 'hopscope.log.background',
  /** On a model call: its input is only what the log shows to be new. */
  call: 'hopscope.log.call',
  /** On a model call: the id of the call whose prompt and reply it was given too. */
  previousCall: 'hopscope.log.previous_call',
  /** The log has no time for its start or for its end, so that of a record beside it stands in. */
  estimatedTime: 'hopscope.log.estimated_time',
  /** On a session: how many of its sub-agents have a log that is not open. */
  missingAgents: 'hopscope.log.missing_agents',
  /** On a session: it goes on in a file that is not open. */
  missingContinuation: 'hopscope.log.missing_continuation',
  /** On a session: how many tokens its recorded total has that none of its steps has. */
  missingTokens: 'hopscope.log.missing_tokens',
} as const;

/** What stands for a message that a log holds only as ciphertext. */
export const ENCRYPTED = '[encrypted in the log]';
