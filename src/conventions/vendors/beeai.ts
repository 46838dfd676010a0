import { parseLiteral } from '../../json/embedded';
import type { Convention } from '../convention';
import { readMessage } from '../messages/messages';

/** BeeAI through OpenInference writes a span per event, named `{target}-{counter}` and typed after whoever emitted it. */
export const beeAi: Convention = {
  name: 'BeeAI',
  keys: /^(?:beeai\.version|target)$/,
  // The run record's `agent_id` may be that of the agent around this one.
  overrides: ['agent'],
  describe({ attributes, name }, facts) {
    const target = attributes.text('target');
    const event = target && name.startsWith(`${target}-`) ? target : '';
    // A tool call has a start and a finish as well, but only its outcome stands for it.
    const tool = /^tool\.(.+)\.(?:success|error)$/.exec(event)?.[1];
    const [isRun, isStep] = [attributes.has('beeai.version'), !tool && /^(?:agent|tool)\./.test(event)];
    facts.kind ??= tool ? 'tool' : isStep ? 'step' : isRun ? 'agent' : undefined;
    facts.tool ??= tool;
    if (isStep) facts.plumbing ??= !event.endsWith('.success');
    if (isRun) facts.agent = attributes.text('source');
  },
  content({ attributes }, content) {
    // A run's answer is recorded as Python prints its message.
    const answer = attributes.has('beeai.version') ? readMessage(parseLiteral(attributes.text('output.value'))) : undefined;
    if (answer) content.output ??= { messages: [answer] };
  },
};
