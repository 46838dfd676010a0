import { parseLiteral } from '../../json/embedded';
import { asList, asObject, asText, plainText, type Json } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import { crewRoleIn } from '../../trace/structure/payload-facts';
import type { DescribedTree } from '../../trace/run';
import type { Span } from '../../trace/span';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { readPayload, textPayload } from '../messages/messages';

const given = (attributes: Attributes) => asObject(attributes.json('input.value'));
const isTask = (name: string) => name.endsWith('._execute_core');
const isCrew = ({ attributes, name }: Span) => name.endsWith('.kickoff') && attributes.has('crew_tasks');
/** An agent that runs without a crew, or any turn where OpenInference follows CrewAI's events. */
const isOtherTurn = ({ attributes, name }: Span) =>
  (name.endsWith('.kickoff') || attributes.has('agent_key')) &&
  attributes.has('graph.node.id') &&
  attributes.text('openinference.span.kind') === 'AGENT';

/** A task's description with the inputs filled in. Some releases record it only in the task's result. */
const descriptionOf = (attributes: Attributes) =>
  attributes.text('task_description') ?? asText(asObject(attributes.json('output.value')).description);

/**
 * What a crew was started with: its first task, and the inputs that only later tasks use. The task's own span is asked first, since a
 * crew that runs again lists its tasks with the inputs of the run before.
 */
function requestOf({ spans, after }: DescribedTree, crew: IndexIntoSpans): Json | undefined {
  const { attributes } = spans[crew]!;
  const template = asText(asObject(asList(attributes.json('crew_tasks'))[0]).description);
  const inputs = asObject(attributes.json('crew_inputs') ?? attributes.json('input.value'));
  const first = spans.slice(crew + 1, after[crew]).find((span) => isTask(span.name) || isOtherTurn(span));
  const task =
    (first && descriptionOf(first.attributes)) ??
    template?.replace(/\{(\w+)\}/g, (hole, key: string) =>
      Object.hasOwn(inputs, key) ? (plainText(inputs[key]) ?? hole) : hole,
    );
  const isUsed = ([key, value]: [string, Json | undefined]) =>
    template?.includes(`{${key}}`) || task?.includes(plainText(value) ?? '');
  const others = Object.entries(inputs).filter((input) => !isUsed(input));
  return others.length > 0 ? { ...Object.fromEntries(others), task } : task;
}

/** CrewAI through OpenInference, which records each call's Python arguments whole. */
export const crewAi: Convention = {
  name: 'CrewAI',
  keys: /^(?:crew_(?:id|key)|task_key|tool\.name|graph\.node\.id)$/,
  // The run record's `agent_id` may be that of the agent around the crew, or CrewAI's generated one.
  overrides: ['agent'],
  describe(span, facts) {
    const { attributes, name } = span;
    if (isTask(name) || isOtherTurn(span)) {
      facts.kind ??= 'agent';
      facts.agent = attributes.text('graph.node.id')?.trim() ?? crewRoleIn(given(attributes));
    } else if (isCrew(span)) facts.kind ??= 'workflow';
  },
  complete(tree, described) {
    for (const index of described)
      if (isCrew(tree.spans[index]!)) tree.facts[index]!.borrow ??= () => ({ input: textPayload(requestOf(tree, index)) });
  },
  content(span, content, facts) {
    const { attributes, name } = span;
    if (name.endsWith('._use')) {
      const printed = /^tool_name=.*? arguments=(\{.*\})$/s.exec(asText(given(attributes).calling) ?? '')?.[1];
      content.input ??= textPayload(parseLiteral(printed) ?? printed);
    } else if (isTask(name) || isOtherTurn(span) || isCrew(span)) {
      const { context, messages } = given(attributes);
      const task = descriptionOf(attributes);
      if (isCrew(span)) content.input ??= facts.borrow?.().input;
      else content.input ??= isTask(name) ? textPayload(asText(context) ? { task, context } : task) : readPayload(messages);
      content.output ??= textPayload(asObject(attributes.json('output.value')).raw);
    }
  },
};
