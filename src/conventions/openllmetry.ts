import { structured } from '../json/embedded';
import { asList, asObject, isObject, type Json } from '../json/value';
import type { Attributes } from '../trace/attributes';
import type { SpanKind } from '../trace/facts';
import type { Convention } from './convention';
import { addExchange, describeOutcome, resultPart } from './exchange';
import { field } from './fields';

const KINDS = new Map<string, SpanKind>([
  ['agent', 'agent'],
  ['tool', 'tool'],
  ['workflow', 'workflow'],
  ['task', 'step'],
  ['handoff', 'handoff'],
  ['chat', 'model'],
  ['completion', 'model'],
  ['embedding', 'model'],
  ['rerank', 'retrieval'],
]);

const input = field('traceloop.entity.input', 'gen_ai.task.input');
const output = field('traceloop.entity.output', 'gen_ai.task.output');

/** The value itself, out of the record of a function call or a LangChain callback that holds it. */
function unwrapped(recorded: Json | undefined): Json | undefined {
  const call = structured(recorded);
  if (!isObject(call)) return recorded;
  if (!Array.isArray(call.args))
    return call.kwargs && !call.lc ? (call.inputs ?? call.outputs ?? call.output ?? call.input_str ?? recorded) : recorded;
  const hasKeywords = Object.keys(asObject(call.kwargs)).length > 0;
  const { length } = asList(call.args);
  return length === 0 && hasKeywords ? call.kwargs : length === 1 && !hasKeywords ? call.args[0] : recorded;
}

function kindOf(attributes: Attributes): SpanKind | undefined {
  if (attributes.text('gen_ai.operation.name') === 'execute_tool') return 'tool';
  return KINDS.get(attributes.text('traceloop.span.kind') ?? attributes.text('llm.request.type') ?? '');
}

export const openLlmetry: Convention = {
  name: 'OpenLLMetry',
  keys: /^(?:traceloop\.(?:span|entity)\.|llm\.request\.type$|gen_ai\.task\.)/,
  describe({ attributes, name }, facts) {
    facts.kind ??= kindOf(attributes);
    const entity = attributes.text('traceloop.entity.name');
    if (facts.kind === 'agent') facts.agent ??= attributes.text('gen_ai.agent.name') ?? entity ?? name.replace(/\.agent$/, '');
    if (facts.kind === 'tool') {
      // The JavaScript instrumentation names a LangChain tool after its class.
      const isClass = entity !== undefined && /^Dynamic\w*Tool$/.test(entity);
      facts.tool ??=
        (isClass ? resultPart(output(attributes))?.name : undefined) ??
        attributes.text('gen_ai.tool.name') ??
        entity ??
        name.replace(/^execute_tool |\.tool$/, '');
      describeOutcome(facts, output(attributes));
    }
    if (/^(?:workflow |execute_task )?Runnable[A-Z]/.test(name)) [facts.kind, facts.plumbing] = ['step', true];
    if (attributes.text('gen_ai.task.status') === 'failure') facts.error ??= {};
  },
  content({ attributes }, content, facts) {
    addExchange(content, facts, unwrapped(input(attributes)), unwrapped(output(attributes)));
  },
};
