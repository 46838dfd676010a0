import { parseLiteral } from '../../json/embedded';
import { asList, asObject, asText, plainText, type Json } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import { crewRoleIn } from '../../trace/structure/payload-facts';
import type { Convention } from '../convention';
import { textPayload } from '../messages/messages';

const given = (attributes: Attributes) => asObject(attributes.json('input.value'));
const isTask = (name: string) => name.endsWith('._execute_core');

/** What a crew was started with: its first task with the inputs filled in, and the inputs that only later tasks use. */
function firstTask(attributes: Attributes): Json | undefined {
  const template = asText(asObject(asList(attributes.json('crew_tasks'))[0]).description);
  const inputs = asObject(attributes.json('crew_inputs'));
  const task = template?.replace(/\{(\w+)\}/g, (hole, key: string) =>
    Object.hasOwn(inputs, key) ? (plainText(inputs[key]) ?? hole) : hole,
  );
  const others = Object.entries(inputs).filter(([key]) => !template?.includes(`{${key}}`));
  return others.length > 0 ? { ...Object.fromEntries(others), task } : task;
}

/** CrewAI through OpenInference, which records each call's Python arguments whole. */
export const crewAi: Convention = {
  name: 'CrewAI',
  keys: /^(?:crew_(?:id|key)|task_key|tool\.name)$/,
  // The run record's `agent_id` may be that of the agent around the crew.
  overrides: ['agent'],
  describe({ attributes, name }, facts) {
    if (isTask(name)) {
      facts.kind ??= 'agent';
      facts.agent = attributes.text('graph.node.id')?.trim() ?? crewRoleIn(given(attributes));
    } else if (name.endsWith('.kickoff') && attributes.has('crew_tasks')) facts.kind ??= 'workflow';
  },
  content({ attributes, name }, content, facts) {
    if (name.endsWith('._use')) {
      const printed = /^tool_name=.*? arguments=(\{.*\})$/s.exec(asText(given(attributes).calling) ?? '')?.[1];
      content.input ??= textPayload(parseLiteral(printed) ?? printed);
    } else if (isTask(name) || facts.kind === 'workflow') {
      const { description, raw } = asObject(attributes.json('output.value'));
      const context = asText(given(attributes).context);
      const task = description ?? firstTask(attributes);
      content.input ??= textPayload(context ? { task, context } : task);
      content.output ??= textPayload(raw);
    }
  },
};
