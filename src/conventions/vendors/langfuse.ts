import { byWord } from '../../json/collections';
import { structured } from '../../json/embedded';
import { asList, asNumber, asObject, type Json } from '../../json/value';
import type { Content } from '../../trace/content';
import type { SpanKind } from '../../trace/facts';
import type { Convention } from '../convention';
import { field } from '../fields';
import { addExchange, addParameters, describeOutcome } from '../messages/exchange';
import { readTools } from '../messages/tool-definitions';
import { readUsage } from '../usage-object';

const KINDS = byWord<SpanKind>({
  agent: 'agent',
  model: 'generation embedding',
  tool: 'tool',
  retrieval: 'retriever',
  step: 'chain',
  guardrail: 'guardrail evaluator',
});

const input = field('langfuse.observation.input', 'langfuse.trace.input');
const output = field('langfuse.observation.output', 'langfuse.trace.output');

// Langfuse turns a tool span's message events into its input and output, and keeps their wrapping.
function toolArguments(recorded: Json | undefined): Json | undefined {
  const { role, content } = asObject(asList(structured(recorded))[0]);
  return role === 'tool' ? content : recorded;
}

function toolResult(recorded: Json | undefined): Json | undefined {
  const { id, message } = asObject(structured(recorded));
  return id && Array.isArray(structured(message)) ? message : recorded;
}

/** The LangChain handler appends the tools on offer to a model's input, each as a message. */
function withoutTools(recorded: Json | undefined, content: Content): Json | undefined {
  const messages = asList(structured(recorded)).map(asObject);
  const offered = messages.filter(({ role, content: tool, tool_call_id }) => {
    const { function: named, input_schema } = asObject(tool);
    return role === 'tool' && !tool_call_id && (named ?? input_schema);
  });
  if (offered.length === 0) return recorded;
  content.tools ??= readTools(offered.map((message) => message.content!));
  return messages.filter((message) => !offered.includes(message));
}

export const langfuse: Convention = {
  name: 'Langfuse',
  keys: /^langfuse\./,
  describe({ attributes }, facts) {
    facts.kind ??= KINDS.get(attributes.text('langfuse.observation.type')?.toLowerCase());
    facts.model ??= attributes.text('langfuse.observation.model.name');
    facts.tokens ??= readUsage(attributes.get('langfuse.observation.usage_details'), facts.model, true);
    const cost = asObject(attributes.json('langfuse.observation.cost_details'));
    const buckets = Object.values(cost).map((amount) => asNumber(amount) ?? 0);
    if (buckets.length > 0) facts.costUsd ??= asNumber(cost.total) ?? buckets.reduce((sum, amount) => sum + amount);

    // The level is often the only sign of a failure: the span's status stays unset.
    const level = attributes.text('langfuse.observation.level');
    if (level === 'ERROR') facts.error ??= { message: attributes.text('langfuse.observation.status_message') };
    if (level === 'DEBUG') facts.plumbing ??= true;
    describeOutcome(facts, attributes.get('langfuse.observation.output'));
  },
  content({ attributes }, content, facts) {
    addParameters(content, attributes.get('langfuse.observation.model.parameters'));
    if (facts.kind === 'tool') addExchange(content, facts, toolArguments(input(attributes)), toolResult(output(attributes)));
    else addExchange(content, facts, withoutTools(input(attributes), content), output(attributes));
  },
};
