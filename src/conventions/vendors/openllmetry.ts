import { byWord } from '../../json/collections';
import { structured } from '../../json/embedded';
import { asObject, asText, type Json } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import type { SpanKind } from '../../trace/facts';
import type { Convention } from '../convention';
import { field } from '../fields';
import { addExchange, describeOutcome, resultPart } from '../messages/exchange';

const KINDS = byWord<SpanKind>({
  agent: 'agent',
  tool: 'tool',
  workflow: 'workflow',
  step: 'task',
  handoff: 'handoff',
  model: 'chat completion embedding',
  retrieval: 'rerank',
});

/** These have the span kind `task`. */
const OPERATIONS = byWord<SpanKind>({ tool: 'execute_tool', retrieval: 'vector_db_retrieve' });

/** The JavaScript instrumentation names a LangChain tool after its class. */
export const TOOL_CLASS = /^Dynamic\w*Tool$/;

// AGNTCY's Observe SDK is a fork with its own prefix.
const spanKind = field('traceloop.span.kind', 'ioa_observe.span.kind', 'llm.request.type');
const entityName = field('traceloop.entity.name', 'ioa_observe.entity.name');
const entityInput = field('traceloop.entity.input', 'ioa_observe.entity.input', 'gen_ai.task.input');
const entityOutput = field('traceloop.entity.output', 'ioa_observe.entity.output', 'gen_ai.task.output');

/** The value itself, out of the record of a LangChain callback that holds it. */
export function unwrapped(recorded: Json | undefined): Json | undefined {
  const { kwargs, lc, inputs, outputs, output, input_str } = asObject(structured(recorded));
  return kwargs && !lc ? (inputs ?? outputs ?? output ?? input_str ?? recorded) : recorded;
}

function kindOf(attributes: Attributes): SpanKind | undefined {
  return OPERATIONS.get(attributes.text('gen_ai.operation.name')) ?? KINDS.get(asText(spanKind(attributes)));
}

export const openLlmetry: Convention = {
  name: 'OpenLLMetry',
  keys: /^(?:(?:traceloop|ioa_observe)\.(?:span|entity)\.|llm\.request\.type$|gen_ai\.task\.)/,
  describe({ attributes, name }, facts) {
    facts.kind ??= kindOf(attributes);
    const entity = asText(entityName(attributes));
    if (facts.kind === 'agent') facts.agent ??= attributes.text('gen_ai.agent.name') ?? entity ?? name.replace(/\.agent$/, '');
    if (facts.kind === 'tool') {
      const isClass = entity !== undefined && TOOL_CLASS.test(entity);
      facts.tool ??=
        (isClass ? resultPart(entityOutput(attributes))?.name : undefined) ??
        attributes.text('gen_ai.tool.name') ??
        entity ??
        name.replace(/^execute_tool |\.tool$/, '');
      describeOutcome(facts, entityOutput(attributes));
    }
    if (attributes.text('gen_ai.task.status') === 'failure') facts.error ??= {};
  },
  content({ attributes }, content, facts) {
    addExchange(content, facts, unwrapped(entityInput(attributes)), unwrapped(entityOutput(attributes)));
  },
};
