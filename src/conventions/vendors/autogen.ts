import { parseEmbedded, parseLiteral, structured } from '../../json/embedded';
import { asList, asObject, asText, isObject, type Json, type JsonObject } from '../../json/value';
import type { Content, Payload } from '../../trace/content';
import type { DescribedTree } from '../../trace/run';
import type { Span } from '../../trace/span';
import { childrenOf, NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { followCauses, handlerWork } from '../inference/message-handlers';
import { readPayload, textPayload } from '../messages/messages';

const DELIVERY = 'autogen process';
/** A team adds its id to the type of each member. */
const TEAM_ID = /_[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
/** A group chat's manager only chooses who speaks next, if need be by asking a model. */
const MANAGER = /GroupChatManager$/;

/** A message as Python prints it. Its text is quoted, so the first `content=` after the date is the field. */
const PRINTED = /^(?:id='[^']*' )?source='([^']*)' .*? content=('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?: |$)/s;

function unprinted(message: Json): Json {
  const [, source, content] = PRINTED.exec(asText(message) ?? '') ?? [];
  return source ? { source, content: asList(parseLiteral(`[${content}]`))[0] } : message;
}

/** AutoGen's messages as a conversation, if all of them can be read. */
function conversationOf(recorded: readonly Json[]): Payload | undefined {
  const said = recorded.map(unprinted).map(asObject);
  if (said.length === 0 || said.some(({ content }) => content === undefined)) return undefined;
  return readPayload(
    said.map(({ source, content }) => ({ role: asText(source) === 'user' ? 'user' : 'assistant', name: source, content })),
  );
}

/** What was said, out of the envelope in which a team delivers it. */
function messagesIn(delivered: Json | undefined): Payload | undefined {
  const { messages, message, response, agent_response: olderResponse } = asObject(delivered);
  return conversationOf([...asList(messages), message, asObject(response ?? olderResponse).chat_message].filter(isObject));
}

const isEvent = ({ type }: JsonObject) => asText(type)?.endsWith('Event');

/** OpenInference records the arguments of a team's run and of an agent's turn whole, and a team's result with all its messages. */
function addCall({ attributes, name }: Span, content: Content): void {
  const { task, messages, cancellation_token: token } = asObject(structured(attributes.get('input.value')));
  if (name.endsWith('.run_stream')) {
    content.input ??= conversationOf([task ?? []].flat()) ?? textPayload(task);
    const said = asList(asObject(structured(attributes.get('output.value'))).messages).map(asObject);
    content.output ??= textPayload(said.findLast((message) => !isEvent(message))?.content);
  } else if (token !== undefined) {
    // An agent that speaks twice in a row is given nothing new.
    content.input ??= asList(messages).length > 0 ? conversationOf(asList(messages)) : { messages: [] };
  }
}

/** OpenInference's span of a tool call has the arguments and the result. AutoGen's own lies inside it, and has the error. */
function joinToolSpans(tree: DescribedTree, outer: IndexIntoSpans): void {
  const call = tree.facts[outer]!;
  for (const inner of childrenOf(tree, outer)) {
    const own = tree.facts[inner]!;
    if (own.kind !== 'tool' || own.tool !== call.tool || tree.spans[inner]!.attributes.text('gen_ai.system') !== 'autogen')
      continue;
    if (own.error) call.error = own.error;
    Object.assign(own, { kind: 'step', tool: undefined, plumbing: true });
  }
}

/** The spans of AutoGen's runtime, and OpenInference's. AutoGen's own for agents and tools follow OpenTelemetry GenAI. */
export const autoGen: Convention = {
  name: 'AutoGen',
  keys: /^(?:messaging\.operation|team_id|graph\.node\.id|tool\.name)$/,
  // A delivery is plumbing until it turns out to be an agent's turn.
  overrides: ['kind', 'agent', 'tool', 'plumbing', 'error'],
  describe({ name }, facts) {
    if (name.startsWith('autogen ')) [facts.kind, facts.plumbing] = ['step', true];
    else if (name.endsWith('.run_stream')) facts.kind ??= 'workflow';
  },
  classify(tree, described) {
    for (const index of described) {
      const [facts, above] = [tree.facts[index]!, tree.facts[tree.parent[index]!]];
      if (facts.kind === 'tool') joinToolSpans(tree, index);
      // OpenInference's span of a turn lies inside AutoGen's own.
      else if (tree.spans[index]!.name.endsWith('.on_messages_stream') && above?.kind === 'agent' && above.agent === facts.agent)
        facts.plumbing = true;
    }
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
  content(span, content) {
    const { attributes, name } = span;
    if (/\.(?:run|on_messages)_stream$/.test(name)) addCall(span, content);
    const message = name.startsWith('autogen ') ? attributes.text('message') : undefined;
    if (message !== '{}' && message !== 'No Message')
      content.input ??= messagesIn(parseEmbedded(message ?? '')) ?? textPayload(message);
  },
};
