import { LOGGED } from '../../trace/logged';
import type { Convention } from '../convention';

/** The marks that the readers of coding agents' logs leave on their spans. */
export const agentLog: Convention = {
  name: 'Coding agent’s log',
  keys: /^hopscope\.log\./,
  describe({ attributes }, facts) {
    if (attributes.has(LOGGED.turn)) facts.takesRequest = true;
    if (attributes.has(LOGGED.background)) facts.isInBackground = true;
    if (attributes.has(LOGGED.estimatedTime)) facts.isTimeEstimated = true;
  },
  content({ attributes }, content) {
    if (attributes.has(LOGGED.turn) || attributes.has(LOGGED.call))
      content.logged ??= { previousCall: attributes.text(LOGGED.previousCall) };
  },
};
