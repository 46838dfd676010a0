import { structured } from '../../json/embedded';
import { isLongerThan } from '../../json/undecoded';
import { asList, asObject, asText } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import type { Convention } from '../convention';

/** A reply that passes work on is short, so a longer one need not be decoded before the first paint. */
const MAX_REPLY_BYTES = 4096;
/** The decorator on a class names each method's span `<agent>.<method>`. */
const METHOD = /^(.+)\.[a-z_][a-z\d_]*$/;

/** The first message among an agent's results that names a target. */
function addressedIn(attributes: Attributes) {
  const output = attributes.get('ioa_observe.entity.output');
  const reply = asObject(isLongerThan(output, MAX_REPLY_BYTES) ? undefined : structured(output));
  return [reply, ...asList(reply.messages).map(asObject)].find(({ target, message }) => asText(target) && message !== undefined);
}

/** What AGNTCY's Observe SDK adds to OpenLLMetry, of which it is a fork. */
export const agntcy: Convention = {
  name: 'AGNTCY Observe',
  keys: /^ioa_observe\.entity\.name$/,
  // The methods of one class are one agent.
  overrides: ['agent'],
  classify({ facts, after }, described) {
    for (const index of described) {
      const { kind, agent: written } = facts[index]!;
      const agent = kind === 'agent' ? METHOD.exec(written ?? '')?.[1] : undefined;
      if (agent) for (const below of facts.slice(index, after[index])) if (below.agent === written) below.agent = agent;
    }
  },
  link({ spans, facts }, described) {
    for (const index of described) {
      const to = facts[index]!.kind === 'agent' ? asText(addressedIn(spans[index]!.attributes)?.target) : undefined;
      if (to) facts[index]!.handoffCall ??= { to, kind: 'message', byNameOnly: true };
    }
  },
};
