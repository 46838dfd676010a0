import { parseLiteral } from '../../json/embedded';
import { asObject, asText } from '../../json/value';
import type { DescribedTree } from '../../trace/run';
import { COWORKER_TOOL, isCoworkerFailure } from '../../trace/structure/payload-facts';
import { childrenOf, type IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';

const TRANSFER_TOOL = /^(?:(?:transfer|hand_?off)_to_(.+)|hand_?off$)/i;
const TARGET_ARGUMENTS = ['to_agent', 'agent_name', 'agentName', 'agent', 'agent_id', 'agentId', 'target', 'name'];

const COWORKER = /\bco_?worker\\?["']:\s*\\?["']([^"'\\]+)/;

function relateTransfer({ facts, content }: DescribedTree, index: IndexIntoSpans, named: string | undefined): void {
  const given = named === undefined || named === 'agent' ? asObject(parseLiteral(content(index).input?.text)) : undefined;
  const to = given ? TARGET_ARGUMENTS.map((key) => asText(given[key])).find(Boolean) : named;
  // `transfer_to_savings` moves money: a tool's name alone is a hand-off only if such an agent shows up.
  if (to) facts[index]!.handoffCall = { to, kind: 'transfer', byNameOnly: named !== 'agent' };
}

/** A CrewAI coworker works inside the tool call, often with no span of its own. */
function relateCoworker(tree: DescribedTree, index: IndexIntoSpans): void {
  const { input, output } = tree.content(index);
  const to = COWORKER.exec(input?.text ?? '')?.[1]?.trim();
  if (isCoworkerFailure(output?.text)) tree.facts[index]!.error ??= { message: output?.text?.trim() };
  else if (to) {
    tree.facts[index]!.handoffCall = { to, kind: 'delegate' };
    for (const child of childrenOf(tree, index).map((below) => tree.facts[below]!))
      if (child.kind === 'tool' || child.kind === 'model') child.agent = to;
  }
}

/** Many frameworks pass control through a tool with a telling name, such as `transfer_to_X`. */
export const transferTools: Convention = {
  name: 'Transfer tools',
  // What runs inside a call to a coworker is the coworker's, whichever agent it names.
  overrides: ['agent'],
  link(tree, spans) {
    for (const index of spans) {
      const { kind, tool = '', handoffCall, error } = tree.facts[index]!;
      if (kind !== 'tool' || handoffCall || error) continue;
      const transfer = TRANSFER_TOOL.exec(tool);
      if (transfer) relateTransfer(tree, index, transfer[1]);
      else if (COWORKER_TOOL.test(tool)) relateCoworker(tree, index);
    }
  },
};
