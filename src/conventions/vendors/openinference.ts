import { byWord } from '../../json/collections';
import { structured } from '../../json/embedded';
import { asList, asObject, asText, isObject, type Json } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import type { Payload } from '../../trace/content';
import type { Facts, SpanKind } from '../../trace/facts';
import type { Convention } from '../convention';
import { tokenFields, unflatten } from '../fields';
import { addExchange, addParameters, describeOutcome } from '../messages/exchange';
import { readPayload, textPayload } from '../messages/messages';
import { readTools } from '../messages/tool-definitions';
import { stopReason } from '../stop-reasons';
import { gatheredValue } from './genai-events';

const KINDS = byWord<SpanKind>({
  agent: 'AGENT',
  model: 'LLM EMBEDDING',
  tool: 'TOOL',
  retrieval: 'RETRIEVER RERANKER',
  step: 'CHAIN PROMPT',
  guardrail: 'GUARDRAIL EVALUATOR',
});

/** Instrumentors that record no agent name put it in front of the method that ran. */
const AGENT_METHOD = /\.(?:a?run|kickoff|on_messages_stream)$/;

const tokens = tokenFields({
  input: ['llm.token_count.prompt'],
  output: ['llm.token_count.completion'],
  cacheRead: ['llm.token_count.prompt_details.cache_read'],
  cacheWrite: ['llm.token_count.prompt_details.cache_write'],
  reasoning: ['llm.token_count.completion_details.reasoning'],
});

const unwrapEach = (list: Json | undefined, key: string) => asList(list).map((item) => asObject(item)[key] ?? null);

/** AutoGen's instrumentor lists the results of tools beside an empty message. */
function messagesIn(entry: Json): Json[] {
  const { message = null, function: results } = asObject(entry);
  return results ? asList(results).map((result) => ({ ...asObject(structured(result)), role: 'tool' })) : [message];
}

function flattenedMessages(attributes: Attributes, prefix: string): Payload | undefined {
  const messages = asList(unflatten(attributes, prefix))
    .flatMap(messagesIn)
    .filter(isObject)
    .map((message) => ({
      ...message,
      role: message.role ?? 'assistant',
      content: message.contents ? unwrapEach(message.contents, 'message_content') : message.content,
      tool_calls: unwrapEach(message.tool_calls, 'tool_call'),
    }));
  return messages.length > 0 ? readPayload(messages) : undefined;
}

/** Google ADK's last event stands as the output even when it only reports the failure. */
const outputOf = (attributes: Attributes, { kind, error }: Facts) =>
  error && kind !== 'tool' && asObject(attributes.json('output.value')).error_code ? undefined : attributes.get('output.value');

export const openInference: Convention = {
  name: 'OpenInference',
  keys: /^(?:openinference\.|llm\.(?:token_count|input_messages|model_name)|(?:in|out)put\.value$)/,
  describe({ attributes, name }, facts) {
    const kind = KINDS.get(attributes.text('openinference.span.kind')?.toUpperCase());
    // The span's name spells the target as the agent does; its input and output are only the two names.
    const to = kind === 'tool' ? /^handoff to (.+)/.exec(name)?.[1] : undefined;
    facts.kind ??= to ? 'handoff' : kind;
    if (to) facts.handoffCall ??= { to, kind: 'transfer' };
    facts.agent ??= attributes.text('agent.name');
    if (kind === 'agent') {
      facts.agent ??= attributes.text('graph.node.name') ?? attributes.text('graph.node.id');
      if (name.startsWith('agent_collaborator'))
        facts.agent ??= asText(asObject(attributes.json('metadata')).agent_collaborator_name);
      facts.fallbackName ??= name.replace(AGENT_METHOD, '');
    }
    if (kind === 'tool') facts.tool ??= attributes.text('tool.name') ?? name;
    facts.model ??=
      attributes.text('llm.model_name') ?? attributes.text('llm.request.model_name') ?? attributes.text('embedding.model_name');
    facts.tokens ??= tokens(attributes);
    facts.costUsd ??= attributes.number('llm.cost.total');
    facts.stopReason ??= stopReason(attributes.get('llm.finish_reason'));
    describeOutcome(facts, attributes.get('output.value'));
  },
  content({ attributes, events }, content, facts) {
    // Where the values were moved to a log record, the messages that stay on the span have no words.
    if (!attributes.has('input.value') && !attributes.has('output.value'))
      addExchange(content, facts, gatheredValue(events, 'input'), gatheredValue(events, 'output'));
    const output = outputOf(attributes, facts);
    // A graph's node lists only its thread's first message, and has its whole state as the value.
    const state = facts.kind === 'model' || facts.kind === 'tool' ? undefined : readPayload(attributes.get('input.value'));
    content.input ??= state?.messages ? state : flattenedMessages(attributes, 'llm.input_messages.');
    // On an agent's span the messages are what it said along the way, and the value is its answer.
    if (facts.kind === 'agent') addExchange(content, facts, undefined, output);
    content.output ??=
      flattenedMessages(attributes, 'llm.output_messages.') ?? textPayload(unflatten(attributes, 'retrieval.documents.'));
    content.tools ??=
      readTools(attributes.get('llm.tools')) ??
      readTools(unwrapEach(unwrapEach(unflatten(attributes, 'llm.tools.'), 'tool'), 'json_schema'));
    content.toolCallId ??= asText(attributes.get('tool.id') ?? attributes.get('tool_call.id'));
    if (facts.kind === 'model') content.provider ??= attributes.text('llm.provider') ?? attributes.text('llm.system');
    addParameters(content, attributes.get('llm.invocation_parameters'));
    addExchange(content, facts, attributes.get('input.value'), output);
  },
};
