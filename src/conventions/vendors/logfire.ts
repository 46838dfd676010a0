import { asList, asObject, type Json } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import type { Content } from '../../trace/content';
import type { Facts } from '../../trace/facts';
import type { Convention } from '../convention';
import { addExchange } from '../messages/exchange';
import { field } from '../fields';
import { readPayload, textPayload } from '../messages/messages';
import { readTools } from '../messages/tool-definitions';

const ERROR_LEVEL = 17;
const history = field('pydantic_ai.all_messages', 'all_messages_events');
const modelInput = field('request_data', 'input');
const modelOutput = field('response_data', 'output');

/** An agent's span holds its whole conversation: what it was given ends where it first speaks in this run. */
function addAgentRun(attributes: Attributes, content: Content): void {
  const messages = readPayload(history(attributes))?.messages ?? [];
  const firstNew = attributes.number('pydantic_ai.new_message_index') ?? 0;
  const reply = messages.findIndex(({ role }, at) => at >= firstNew && role === 'assistant');
  if (messages.length > 0) content.input ??= { messages: reply < 0 ? messages : messages.slice(0, reply) };
  content.output ??= textPayload(attributes.get('final_result'));
}

/** Pydantic AI's first format lists a call's messages and its reply together. */
function addEvents(events: readonly Json[], content: Content): void {
  const isReply = (event: Json) => asObject(event)['event.name'] === 'gen_ai.choice';
  content.input ??= readPayload(events.filter((event) => !isReply(event)));
  content.output ??= readPayload(events.filter(isReply).map((event) => asObject(event).message ?? null));
}

/** A call of OpenAI's Responses API. Its events do not tell the reply from the prompt, and the response repeats the settings. */
function addResponse(attributes: Attributes, content: Content, facts: Facts): void {
  const { instructions, tools } = asObject(attributes.json('response'));
  addExchange(content, facts, { input: attributes.json('raw_input'), instructions, tools }, attributes.get('response'));
}

/** Pydantic AI, and Logfire's own instrumentation of the OpenAI Agents SDK. */
export const logfire: Convention = {
  name: 'Pydantic AI and Logfire',
  keys: /^(?:logfire\.|pydantic_ai\.)/,
  // A pending span is named like the real one, and the run record's `agent_id` may be that of an outer agent.
  overrides: ['kind', 'agent'],
  describe({ attributes, name }, facts) {
    if (name.includes('{')) facts.title ??= attributes.text('logfire.msg');
    // A pending span announces the real one, and repeats its attributes.
    if (attributes.text('logfire.span_type') === 'pending_span') [facts.kind, facts.plumbing] = ['step', true];
    if (facts.kind) return;
    const template = attributes.text('logfire.msg_template') ?? name;
    if (history(attributes) || template === 'agent run') [facts.kind, facts.agent] = ['agent', attributes.text('agent_name')];
    else if (template.startsWith('Agent run: ')) [facts.kind, facts.agent] = ['agent', attributes.text('name')];
    else if (template.startsWith('Function: ')) [facts.kind, facts.tool] = ['tool', attributes.text('name')];
    else if (template.startsWith('Handoff: ')) facts.kind = 'handoff';
    else if (/^running (?:\d+ )?tools$/.test(template)) [facts.kind, facts.plumbing] = ['step', true];
    if (attributes.number('logfire.level_num')! >= ERROR_LEVEL) facts.error ??= {};
  },
  content({ attributes }, content, facts) {
    if (facts.kind === 'agent') addAgentRun(attributes, content);
    else if (attributes.has('raw_input')) addResponse(attributes, content, facts);
    else if (attributes.has('events')) addEvents(asList(attributes.json('events')), content);
    else if (!attributes.has('gen_ai.input.messages'))
      addExchange(content, facts, modelInput(attributes), modelOutput(attributes));
    content.tools ??= readTools(asObject(attributes.json('model_request_parameters')).function_tools);
  },
};
