import { asNumber } from '../../json/value';
import { LOGGED } from '../../trace/logged';
import type { Notice } from '../../trace/notice';
import { childrenOf, NO_SPAN, type SpanTree } from '../../trace/tree';
import { plural } from '../../trace/wording';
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

const OPEN_FOLDER = 'Open the folder that holds all of the session’s files.';

/** What a session's log is known to lack. Its span says so, and so the notice stays with that run, also in an export. */
export const logNotices = (tree: SpanTree): Notice[] =>
  childrenOf(tree, NO_SPAN).flatMap((root) => {
    const { attributes } = tree.spans[root]!;
    const [agents, tokens] = [LOGGED.missingAgents, LOGGED.missingTokens].map((key) => asNumber(attributes.get(key)));
    const notice = (type: Notice['type'], message: string): Notice => ({ type, spanIds: [], message });
    if (agents)
      return notice(
        'partial-trace',
        `The session names ${plural(agents, 'sub-agent whose own log is', 'sub-agents whose own logs are')} not open, so calls and tokens are missing. ${OPEN_FOLDER}`,
      );
    if (attributes.has(LOGGED.missingContinuation))
      return notice('partial-trace', `The session goes on in a file that is not open. ${OPEN_FOLDER}`);
    return tokens
      ? notice('unknown-field', `The log’s total has ${plural(tokens, 'token')} more than its steps, whose sum is shown.`)
      : [];
  });
