import { plainText } from '../../json/value';
import { perLayout } from '../../trace/attributes';
import type { Convention } from '../convention';

const NAMES_AN_AGENT = /agent[._](?:name|id)$/;
/** These name the other end of a hand-off, the process's main agent, or the outermost one in LangChain. */
const NAMES_ANOTHER =
  /(?:parent|source|target|from|to|sender|recipient|next|previous|last|main|user|lc)[._]agent[._](?:name|id)$/;

const agentKey = perLayout((keys) => {
  const candidates = keys
    .filter((key) => NAMES_AN_AGENT.test(key) && !NAMES_ANOTHER.test(key) && !key.startsWith('gen_ai.'))
    .sort();
  return candidates.find((key) => key.endsWith('name')) ?? candidates[0];
});

const NAMES_A_TARGET = /^(?!gen_ai\.)(?:.*[._])?(?:to|target)[._]agent(?:[._](?:name|id))?$/;
const targetKey = perLayout((keys) => keys.find((key) => NAMES_A_TARGET.test(key)));

const messageKey = perLayout((keys) =>
  keys.find(
    (key) =>
      /(?:^|[._])(?:message|payload)(?:[._](?:content|text|body|preview))?$/.test(key) && !/error|exception|status/.test(key),
  ),
);

/** Where no convention names the agent, a key that ends like an agent's name or id does. */
export const homeMade: Convention = {
  name: 'Home-made attributes',
  keys: /^(?!gen_ai\.).*agent(?:[._](?:name|id))?$/,
  describe({ attributes }, facts) {
    const key = agentKey(attributes);
    // On a tool call, such a key is usually an argument: the agent that is being called.
    if (key && !/(?:arg|param|input)\w*\./.test(key)) facts.agent ??= attributes.text(key);
    const to = attributes.text(targetKey(attributes) ?? '');
    if (to) facts.handoffCall ??= { to, kind: 'transfer', byNameOnly: true };
  },
  content({ attributes }, content) {
    if (targetKey(attributes)) content.handoffPayload ??= plainText(attributes.get(messageKey(attributes) ?? ''));
  },
};

/** Where no convention gives a span a kind, its keys may: a tool's name with its values, or a model's tokens with nothing below. */
export const homeMadeCalls: Convention = {
  name: 'Home-made calls',
  keys: /^tool\.(?:in|out)put|^llm\..*tokens$/,
  classify({ spans, facts, after }, described) {
    for (const index of described) {
      const found = facts[index]!;
      if (found.kind !== undefined || found.agent !== undefined) continue;
      const tool = spans[index]!.attributes.text('tool.name');
      if (tool) [found.kind, found.tool] = ['tool', found.tool ?? tool];
      else if (found.tokens && after[index] === index + 1) found.kind = 'model';
    }
  },
};
