import { byWord } from '../../json/collections';
import { asNumber, asText, type Json } from '../../json/value';
import { perLayout, type Attributes } from '../../trace/attributes';
import { partText, type Payload } from '../../trace/content';
import { UNNAMED_AGENT, type Facts, type SpanKind } from '../../trace/facts';
import type { Span } from '../../trace/span';
import { childrenOf, NO_SPAN } from '../../trace/tree';
import type { Convention } from '../convention';
import { addTexts, field, modelIn, tokenFields } from '../fields';
import { describeOutcome, readResponse } from '../messages/exchange';
import { readPayload, resultPayload, textPayload, withInstructions } from '../messages/messages';
import { readTools } from '../messages/tool-definitions';
import { stopReason } from '../stop-reasons';

const KINDS = byWord<SpanKind>({
  agent: 'invoke_agent',
  model: 'chat generate_content text_completion embeddings call_llm inference',
  tool: 'execute_tool',
  retrieval: 'retrieval rerank search_memory',
  workflow: 'invoke_workflow invoke_swarm invoke_graph',
  step: 'plan agent_step create_agent create_memory update_memory upsert_memory delete_memory create_memory_store delete_memory_store',
  handoff: 'handoff agent_handoff',
  guardrail: 'guardrail_check',
});

const usage = (...names: string[]) => names.map((name) => `gen_ai.usage.${name}`);
const tokens = tokenFields({
  input: usage('input_tokens', 'prompt_tokens'),
  output: usage('output_tokens', 'completion_tokens'),
  cacheRead: usage('cache_read.input_tokens', 'cache_read_input_tokens'),
  cacheWrite: usage(
    'cache_creation.input_tokens',
    'cache_write.input_tokens',
    'cache_creation_input_tokens',
    'cache_write_input_tokens',
  ),
  reasoning: usage('reasoning.output_tokens', 'reasoning_tokens'),
});
const anyModel = field('gen_ai.request.model', 'gen_ai.response.model');
const transferTarget = field('gen_ai.transfer.target.name', 'gen_ai.agent.handoff.target.name', 'gen_ai.handoff.to_agent');

const REQUEST = 'gen_ai.request.';
const settingKeys = perLayout((keys) =>
  keys
    .filter((key) => key.startsWith(REQUEST) && key !== 'gen_ai.request.model')
    .map((key) => [key.slice(REQUEST.length), key] as const),
);

const totalCost = field('gen_ai.usage.cost', 'gen_ai.usage.total_cost', 'operation.cost');

function costOf(attributes: Attributes): number | undefined {
  const input = attributes.number('gen_ai.usage.input_cost');
  return asNumber(totalCost(attributes)) ?? (input && input + (attributes.number('gen_ai.usage.output_cost') ?? 0));
}

/** Frameworks put their own name where the model's provider belongs. */
const NOT_A_PROVIDER = /^(?:gcp\.vertex\.agent|strands-agents|langchain|autogen|crewai|microsoft\.agent_framework)$/i;

/** OpenTelemetry's instrumentation of the OpenAI Agents SDK writes this name on every span that is not an agent's own. */
const STOCK_AGENT_NAME = 'OpenAI Agent';

function describeAgent({ attributes, name }: Span, facts: Facts, operation: string | undefined): void {
  // Constructing an agent is not running it, and a workflow that gives its name as an agent's is still none.
  if (operation === 'create_agent' || facts.kind === 'workflow') return;
  const written = attributes.text('gen_ai.agent.name');
  if (written !== STOCK_AGENT_NAME || facts.kind === 'agent') facts.agent ??= written;
  if (facts.kind !== 'agent') return;
  facts.agentId ??= attributes.text('gen_ai.agent.id');
  if (facts.agent) return;
  // The span name holds the agent's name by the convention, but the model's name in Vercel AI.
  const named = /^invoke_agent (.+)/.exec(name)?.[1];
  facts.agent = (named === facts.model ? undefined : named) ?? attributes.text('gen_ai.agent.id');
  facts.fallbackName ??= UNNAMED_AGENT;
}

/** Messages may be on the span, or on an event when the emitter keeps content apart. */
const onSpanOrEvent = (span: Span, key: string) =>
  span.attributes.get(key) ?? span.events.find((event) => event.attributes.has(key))?.attributes.get(key);

const query = field('gen_ai.retrieval.query.text', 'gen_ai.memory.query.text');
const toolsDefined = field('gen_ai.tool.definitions', 'gen_ai.tool.description');
const toolArguments = field('gen_ai.tool.call.arguments', 'gen_ai.tool.args', 'tool_arguments');
const toolResult = field('gen_ai.tool.call.result', 'gen_ai.output', 'tool_response');

/** Some emitters record a tool's arguments and its result as messages. */
function toolMessage(recorded: Json | undefined): Payload | undefined {
  const payload = readPayload(recorded);
  const part = payload?.messages?.[0]?.parts[0];
  return part ? textPayload(part.type === 'tool-call' ? part.arguments : partText(part)) : payload;
}

export const otelGenAi: Convention = {
  name: 'OpenTelemetry GenAI',
  keys: /^gen_ai\./,
  // With no operation, a span's kind is a guess until its children are known.
  overrides: ['kind'],
  describe(span, facts) {
    const { attributes } = span;
    const operation = attributes.text('gen_ai.operation.name');
    facts.model ??= modelIn(attributes.get('gen_ai.request.model')) ?? modelIn(attributes.get('gen_ai.response.model'));
    facts.tool ??= attributes.text('gen_ai.tool.name');
    // OpenLLMetry calls the run of any graph an agent. Only the graph's nodes say who the agents are.
    if (operation === 'invoke_agent' && attributes.text('gen_ai.provider.name') === 'langgraph') facts.kind ??= 'workflow';
    facts.kind ??= operation
      ? KINDS.get(operation)
      : facts.tool
        ? 'tool'
        : facts.model || anyModel(attributes)
          ? 'model'
          : undefined;
    describeAgent(span, facts, operation);
    if (facts.kind !== 'model' && toolsDefined(attributes) !== undefined) facts.definesTools ??= true;
    facts.tokens ??= tokens(attributes);
    facts.costUsd ??= costOf(attributes);
    facts.runName ??= attributes.text('gen_ai.workflow.name');
    facts.responseId ??= attributes.text('gen_ai.response.id');
    facts.stopReason ??= stopReason(attributes.get('gen_ai.response.finish_reasons'));
    if (facts.kind === 'tool') describeOutcome(facts, attributes.get('gen_ai.tool.call.result'));
    else if (!facts.stopReason) describeOutcome(facts, onSpanOrEvent(span, 'gen_ai.output.messages'));

    const to = asText(transferTarget(attributes));
    if (to)
      facts.handoffCall ??= {
        to,
        kind: attributes.text('gen_ai.transfer.mode') === 'return_to_caller' ? 'delegate' : 'transfer',
      };
  },
  classify(tree, described) {
    // A root that only names a model, and runs tools, is a session with that model and no call of it.
    for (const index of described) {
      const facts = tree.facts[index]!;
      if (tree.parent[index] !== NO_SPAN || facts.kind !== 'model' || tree.spans[index]!.attributes.has('gen_ai.operation.name'))
        continue;
      const kinds = childrenOf(tree, index).map((child) => tree.facts[child]!.kind);
      if (kinds.includes('tool') && kinds.includes('model')) facts.kind = facts.agent === undefined ? 'workflow' : 'agent';
    }
  },
  complete(tree, described) {
    // The OpenAI Agents SDK may record a model call's usage only on the step around it.
    for (const index of described) {
      const step = tree.facts[index]!;
      if (!step.tokens || step.kind !== 'step' || tree.spans[index]!.attributes.text('gen_ai.operation.name') !== 'agent_step')
        continue;
      const calls = childrenOf(tree, index)
        .map((child) => tree.facts[child]!)
        .filter(({ kind }) => kind === 'model');
      if (calls.length > 0 && calls.every(({ tokens: own }) => !own)) calls.at(-1)!.tokens = step.tokens;
    }
  },
  content(span, content, facts) {
    const { attributes } = span;
    const [input, output] = [onSpanOrEvent(span, 'gen_ai.input.messages'), onSpanOrEvent(span, 'gen_ai.output.messages')];
    if (facts.kind === 'tool') {
      content.input ??= textPayload(toolArguments(attributes)) ?? toolMessage(input);
      content.output ??= resultPayload(toolResult(attributes)) ?? toolMessage(output);
      const [description, parameters] = [attributes.text('gen_ai.tool.description'), attributes.text('gen_ai.tool.json_schema')];
      if (description && facts.tool) content.tools ??= [{ name: facts.tool, description, parameters }];
    } else {
      // A memory's records are what a search found, and what any other operation was given to keep.
      content[facts.kind === 'retrieval' ? 'output' : 'input'] ??= textPayload(attributes.get('gen_ai.memory.records'));
      content.input ??= textPayload(query(attributes)) ?? readPayload(input);
      if (content.input) content.input = withInstructions(content.input, onSpanOrEvent(span, 'gen_ai.system_instructions'));
      const bare = attributes.get('gen_ai.output');
      content.output ??=
        textPayload(attributes.get('gen_ai.retrieval.documents')) ??
        (output === undefined && facts.kind === 'model' ? readResponse(bare) : readPayload(output ?? bare));
    }
    content.tools ??= readTools(onSpanOrEvent(span, 'gen_ai.tool.definitions'));
    content.toolCallId ??= attributes.text('gen_ai.tool.call.id');
    const provider = attributes.text('gen_ai.provider.name') ?? attributes.text('gen_ai.system');
    if (!NOT_A_PROVIDER.test(provider ?? '')) content.provider ??= provider;
    for (const [name, key] of settingKeys(attributes)) addTexts(content.settings, { [name]: attributes.get(key) });
    content.responseModel ??= modelIn(attributes.get('gen_ai.response.model'));
    addTexts(content.references, {
      responseId: attributes.get('gen_ai.response.id'),
      inputRef: attributes.get('gen_ai.input.messages_ref'),
      outputRef: attributes.get('gen_ai.output.messages_ref'),
    });
  },
};
