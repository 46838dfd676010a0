import { asObject, asText, type Json } from '../json/value';
import type { Attributes } from '../trace/attributes';
import type { Convention } from './convention';
import { addExchange, describeOutcome } from './exchange';

/** What the ADK writes in place of a value that it has not got, or must not record. */
const NOTHING_RECORDED = new Set<Json | undefined>(['{}', 'N/A', '<not specified>']);

function recorded(attributes: Attributes, name: string): Json | undefined {
  const value = attributes.get(`gcp.vertex.agent.${name}`);
  return NOTHING_RECORDED.has(value) ? undefined : value;
}

export const googleAdk: Convention = {
  name: 'Google ADK',
  keys: /^gcp\.vertex\.agent\./,
  describe({ attributes }, facts) {
    if (facts.kind === 'step') return;
    if (attributes.has('gcp.vertex.agent.tool_call_args')) facts.kind ??= 'tool';
    describeOutcome(facts, recorded(attributes, 'tool_response'));
    if (facts.kind !== 'model' || attributes.has('gen_ai.response.finish_reasons')) return;
    const response = recorded(attributes, 'llm_response');
    describeOutcome(facts, response);
    if (facts.stopReason !== undefined) return;
    // A refused request comes back as a response that holds only the error.
    const { errorCode, error_code, errorMessage, error_message } = asObject(attributes.json('gcp.vertex.agent.llm_response'));
    const code = asText(errorCode ?? error_code);
    if (code) facts.error ??= { code, message: asText(errorMessage ?? error_message) };
  },
  content({ attributes }, content, facts) {
    const [input, output] = facts.kind === 'model' ? ['llm_request', 'llm_response'] : ['tool_call_args', 'tool_response'];
    addExchange(content, facts, recorded(attributes, input), recorded(attributes, output));
  },
};
