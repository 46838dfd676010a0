import { byWord } from '../../json/collections';
import { structured } from '../../json/embedded';
import { asObject } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import type { Payload } from '../../trace/content';
import type { SpanKind } from '../../trace/facts';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { addExchange } from '../messages/exchange';
import { readPayload } from '../messages/messages';

const KINDS = byWord<SpanKind>({ agent: 'agent_run', workflow: 'workflow_run', tool: 'tool_call mcp_tool_call' });
const PLUMBING = new Set(['generic', 'processor_run', 'model_chunk', 'mapping', 'workflow_conditional_eval']);
const MODEL_WORK = /^model_(?:generation|step|inference)$/;

/** A model's reply is recorded on the step around the call. */
const STEP_OUTPUT = 'mastra.model_step.output';

/** The generation holds the first request whole. A step holds its own only in outline, with tool calls and results left out. */
function requestOf(step: Attributes, generation: Attributes | undefined): Payload | undefined {
  const whole = step.number('mastra.model_step.step_index') === 0 && generation?.get('mastra.model_generation.input');
  return readPayload(whole ? asObject(structured(whole)).messages : step.get('mastra.model_step.input'));
}

export const mastra: Convention = {
  name: 'Mastra',
  keys: /^mastra\.span\.type$/,
  overrides: ['kind'],
  describe({ attributes }, facts) {
    const type = attributes.text('mastra.span.type') ?? '';
    // Which span is the model call differs between releases: it is the one whose operation says so.
    if (attributes.text('gen_ai.operation.name') !== 'chat') facts.kind ??= KINDS.get(type) ?? 'step';
    if (PLUMBING.has(type)) facts.plumbing ??= true;
  },
  classify({ spans, facts, parent }, described) {
    // Where a release records no call inside a step or a generation, the innermost of them that has tokens is the call.
    const holdsCall = new Set<IndexIntoSpans>();
    for (const index of described.toReversed()) {
      const [found, up] = [facts[index]!, parent[index]!];
      if (!MODEL_WORK.test(spans[index]!.attributes.text('mastra.span.type') ?? '')) continue;
      if (found.tokens && !holdsCall.has(index) && facts[up]?.kind !== 'model') {
        found.kind = 'model';
        found.model ??= facts[up]?.model;
      }
      if (found.kind === 'model' || holdsCall.has(index)) holdsCall.add(up);
    }
  },
  complete({ spans, facts, parent }, described) {
    for (const index of described) {
      const stepAt = spans[index]!.attributes.has(STEP_OUTPUT) ? index : parent[index]!;
      const step = spans[stepAt]?.attributes;
      if (facts[index]!.kind !== 'model' || !step?.has(STEP_OUTPUT)) continue;
      facts[index]!.borrow ??= () => {
        const { text, toolCalls } = asObject(step.json(STEP_OUTPUT));
        const input = requestOf(step, spans[parent[stepAt]!]?.attributes);
        return { input, output: readPayload([{ role: 'assistant', content: text, toolCalls }]) };
      };
    }
  },
  content({ attributes }, content, facts) {
    if (facts.kind === 'model' && attributes.has(STEP_OUTPUT)) {
      const { input, output } = facts.borrow?.() ?? {};
      content.input ??= input;
      content.output ??= output;
      return;
    }
    const prefix = `mastra.${attributes.text('mastra.span.type')}.`;
    const answer = facts.kind === 'agent' ? asObject(attributes.json(`${prefix}output`)).text : undefined;
    addExchange(content, facts, attributes.get(`${prefix}input`), answer || attributes.get(`${prefix}output`));
  },
};
