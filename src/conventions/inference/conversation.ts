import { asText } from '../../json/value';
import type { Convention } from '../convention';
import { addTexts, field } from '../fields';
import { unquoted } from '../messages/messages';

const APPLICATION_PREFIXES = [
  'langsmith.metadata.',
  'langfuse.observation.metadata.',
  'traceloop.association.properties.',
  'ai.telemetry.metadata.',
];
const APPLICATION_KEYS = ['thread_id', 'session_id', 'conversation_id', 'threadId', 'sessionId', 'conversationId'];

// `langsmith.trace.session_id` is a project and `mcp.session.id` a connection, so neither is listed.
const conversationId = field(
  'gen_ai.conversation.id',
  'session.id',
  'langfuse.session.id',
  'gcp.vertex.agent.session_id',
  'mlflow.trace.session',
  'scope.agentic.session',
  'session_id',
  ...APPLICATION_PREFIXES.flatMap((prefix) => APPLICATION_KEYS.map((key) => prefix + key)),
);

/** The id that ties the traces of one session together. */
export const conversation: Convention = {
  name: 'Conversation id',
  keys: /(?:conversation|session|thread)(?:[._]id|Id)?$/,
  describe({ attributes }, facts) {
    facts.conversationId ??= unquoted(asText(conversationId(attributes)));
  },
  content(_span, content, facts) {
    addTexts(content.references, { conversationId: facts.conversationId });
  },
};
