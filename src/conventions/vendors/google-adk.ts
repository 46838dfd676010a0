import { structured } from '../../json/embedded';
import { asNumber, asObject, asText, type Json, type JsonObject } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import type { Facts } from '../../trace/facts';
import type { Convention } from '../convention';
import { addExchange, describeOutcome, settingName } from '../messages/exchange';
import { finishReasonOf } from '../stop-reasons';

/** What the ADK writes in place of a value that it has not got, or must not record. */
const NOTHING_RECORDED = new Set<Json | undefined>(['{}', 'N/A', '<not specified>']);

function recorded(attributes: Attributes, name: string): Json | undefined {
  const value = attributes.get(`gcp.vertex.agent.${name}`);
  return NOTHING_RECORDED.has(value) ? undefined : value;
}

/** A field of a Gemini value, which TypeScript spells in camel case and Python in snake case. */
const gemini = (value: JsonObject, key: string) => value[key] ?? value[settingName(key)];

function describeResponse(response: JsonObject, facts: Facts): void {
  facts.stopReason ??= finishReasonOf(response);
  const code = asText(gemini(response, 'errorCode'));
  if (code && !facts.stopReason) facts.error ??= { code, message: asText(gemini(response, 'errorMessage')) };

  // The span's own counts leave out cached tokens and, in older releases, thinking.
  const usage = asObject(gemini(response, 'usageMetadata'));
  const [input, said, reasoning, cacheRead, total] = ['prompt', 'candidates', 'thoughts', 'cachedContent', 'total'].map((count) =>
    asNumber(gemini(usage, `${count}TokenCount`)),
  );
  if (input === undefined || said === undefined) return;
  facts.tokens ??= { input, output: total === input + said ? said : said + (reasoning ?? 0), cacheRead, reasoning };
}

export const googleAdk: Convention = {
  name: 'Google ADK',
  keys: /^gcp\.vertex\.agent\./,
  describe({ attributes }, facts) {
    if (attributes.has('gcp.vertex.agent.tool_call_args')) facts.kind ??= 'tool';
    if (facts.kind === 'tool') describeOutcome(facts, recorded(attributes, 'tool_response'));
    if (facts.kind === 'model') describeResponse(asObject(structured(recorded(attributes, 'llm_response'))), facts);
  },
  content({ attributes }, content, facts) {
    const [input, output] = facts.kind === 'model' ? ['llm_request', 'llm_response'] : ['tool_call_args', 'tool_response'];
    addExchange(content, facts, recorded(attributes, input), recorded(attributes, output));
    // OpenInference has a tool's result inside Gemini's envelope.
    if (facts.kind === 'tool') addExchange(content, facts, undefined, asObject(attributes.json('output.value')).response);
  },
};
