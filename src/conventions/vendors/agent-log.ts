import { LOGGED } from '../../trace/logged';
import type { Convention } from '../convention';

/** The marks that the readers of coding agents' logs leave on their spans. */
export const agentLog: Convention = {
  name: 'Coding agent’s log',
  keys: /^hopscope\.log\./,
  content({ attributes }, content) {
    content.logged ??= { previousCall: attributes.text(LOGGED.previousCall) };
  },
};
