import { asList, asObject, asText, isObject, type Json } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import type { Convention } from '../convention';
import { addExchange, describeOutcome } from '../messages/exchange';
import { field, unflatten } from '../fields';
import { stopReason } from '../stop-reasons';
import { readPayload, unquoted } from '../messages/messages';
import { readTools } from '../messages/tool-definitions';

const finishReason = field(
  'gen_ai.completion.0.finish_reason',
  'llm.response.finish_reason',
  'llm.response.stop_reason',
  'gen_ai.response.finish_reason',
  'gen_ai.response.stop_reason',
);

/** Other keys may stand beside the numbered ones, such as Azure's `prompt_filter_results`. */
const numbered = (value: Json | undefined) =>
  isObject(value) ? Object.entries(value).flatMap(([step, item]) => (/^\d+$/.test(step) ? [item!] : [])) : asList(value);

/** The value under `key`, or the messages flattened below it, which may leave out their role. */
function recorded(attributes: Attributes, key: string, role: string): Json | undefined {
  const whole = attributes.get(key);
  const listed = Array.isArray(whole) ? whole : numbered(unflatten(attributes, `${key}.`));
  if (listed.length === 0) return whole;
  return listed.map((item) => {
    const message = asObject(item);
    // OpenLLMetry JSON-encodes the empty content of a message that only calls tools.
    const content = ['""', 'null'].includes(asText(message.content) ?? '') ? undefined : message.content;
    return 'content' in message || 'tool_calls' in message ? { role, ...message, content } : item;
  });
}

/** `gen_ai.prompt` and `gen_ai.completion`: dropped from OpenTelemetry, but written by OpenLLMetry, LangSmith and AgentOps. */
export const genAiPrompts: Convention = {
  name: 'Prompts and completions',
  keys: /^gen_ai\.(?:prompt|completion)(?:$|\.\d)/,
  describe({ attributes }, facts) {
    facts.stopReason ??= stopReason(finishReason(attributes));
    describeOutcome(facts, attributes.get('gen_ai.completion'));
  },
  content({ attributes }, content, facts) {
    content.tools ??= readTools(unflatten(attributes, 'llm.request.functions.'));
    // AgentOps gives an agent's instructions as the prompt of its run, and the request apart.
    const instructions = attributes.text('agent.instructions');
    if (instructions && instructions === attributes.text('gen_ai.prompt')) {
      const asked = unquoted(attributes.text('workflow.input'));
      content.input ??= readPayload([
        { role: 'system', content: instructions },
        ...(asked ? [{ role: 'user', content: asked }] : []),
      ]);
    }
    addExchange(
      content,
      facts,
      recorded(attributes, 'gen_ai.prompt', 'user'),
      recorded(attributes, 'gen_ai.completion', 'assistant'),
    );
  },
};
