import { parseEmbedded } from '../json/embedded';
import { asObject, asText } from '../json/value';
import type { Convention } from './convention';

const TRANSFER_TOOL = /^(?:transfer|hand_?off)_to_(.+)/i;
const TARGET_ARGUMENTS = ['agent_name', 'agentName', 'agent', 'agent_id', 'agentId', 'target', 'name'];

/** Many frameworks pass control through a tool named `transfer_to_X` or `handoff_to_X`. */
export const transferTools: Convention = {
  name: 'Transfer tools',
  relate({ facts, content }, spans) {
    for (const index of spans) {
      const call = facts[index]!;
      if (call.kind !== 'tool' || call.handoffCall || call.error) continue;
      let to = TRANSFER_TOOL.exec(call.tool ?? '')?.[1];
      if (to === 'agent') {
        const named = asObject(parseEmbedded(content(index).input?.text ?? ''));
        to = TARGET_ARGUMENTS.map((key) => asText(named[key])).find(Boolean);
      }
      // `transfer_to_savings` moves money: a tool's name alone is a hand-off only if such an agent shows up.
      if (to) call.handoffCall = { to, kind: 'transfer', byNameOnly: !call.tool!.endsWith('_to_agent') };
    }
  },
};
