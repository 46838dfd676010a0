import { parseEmbedded } from '../../json/embedded';
import { asList, asObject, asText, isObject, type Json } from '../../json/value';
import type { Payload } from '../../trace/content';
import { NO_SPAN } from '../../trace/tree';
import type { Convention } from '../convention';
import { followCauses, handlerWork } from '../inference/message-handlers';
import { readPayload, textPayload } from '../messages/messages';

const DELIVERY = 'autogen process';
/** A team adds its id to the type of each member. */
const TEAM_ID = /_[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
/** A group chat's manager only chooses who speaks next, if need be by asking a model. */
const MANAGER = /GroupChatManager$/;

/** What was said, out of the envelope in which a team delivers it. */
function messagesIn(delivered: Json | undefined): Payload | undefined {
  const { messages, message, response, agent_response: olderResponse } = asObject(delivered);
  const said = [...asList(messages), message, asObject(response ?? olderResponse).chat_message].filter(isObject);
  if (said.length === 0 || said.some(({ content }) => content === undefined)) return undefined;
  return readPayload(
    said.map(({ source, content }) => ({ role: asText(source) === 'user' ? 'user' : 'assistant', name: source, content })),
  );
}

/** The spans of AutoGen's runtime. Those of its agents and tools follow OpenTelemetry GenAI. */
export const autoGen: Convention = {
  name: 'AutoGen',
  keys: /^messaging\.operation$/,
  // A delivery is plumbing until it turns out to be an agent's turn.
  overrides: ['kind', 'agent', 'plumbing'],
  describe({ name }, facts) {
    if (name.startsWith('autogen ')) [facts.kind, facts.plumbing] = ['step', true];
  },
  classify(tree, described) {
    for (const [handler, { turn, callsModel }] of handlerWork(tree, described, DELIVERY)) {
      // Core agents and older releases have no agent span: the delivery in which a model is called is the turn.
      const agent = tree.spans[handler]!.attributes.text('recipient_agent_type')?.replace(TEAM_ID, '');
      if (!agent || !callsModel || turn !== NO_SPAN) continue;
      Object.assign(tree.facts[handler]!, MANAGER.test(agent) ? { kind: 'workflow' } : { kind: 'agent', agent }, {
        plumbing: false,
      });
    }
  },
  link: (tree, described) => followCauses(tree, described, DELIVERY),
  content({ attributes, name }, content) {
    const message = name.startsWith('autogen ') ? attributes.text('message') : undefined;
    if (message !== '{}' && message !== 'No Message')
      content.input ??= messagesIn(parseEmbedded(message ?? '')) ?? textPayload(message);
  },
};
