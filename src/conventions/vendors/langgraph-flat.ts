import { isLongerThan } from '../../json/undecoded';
import type { Message } from '../../trace/content';
import type { DescribedTree } from '../../trace/run';
import type { Span } from '../../trace/span';
import { MATCHING_SLACK, SKEW_SLACK } from '../../trace/time';
import { childrenOf, type IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { readPayload } from '../messages/messages';
import { TOOL_CLASS } from './openllmetry';

/** A model node returns one message. A longer output is a whole state, and is not decoded before the first paint. */
const MAX_REPLY_BYTES = 32_768;
/** A node's span starts within a few siblings of its model call, more when branches run side by side. */
const MAX_DISTANCE = 24;

function replyIn({ attributes }: Span): Message | undefined {
  const output = attributes.get('traceloop.entity.output');
  const messages = isLongerThan(output, MAX_REPLY_BYTES) ? undefined : readPayload(output)?.messages;
  return messages?.length === 1 && messages[0]!.role === 'assistant' && messages[0]!.name ? messages[0] : undefined;
}

/** The reply of a model call, as the node that ended nearest to it returned it. */
function namedReply({ spans }: DescribedTree, nearby: IndexIntoSpans[], call: IndexIntoSpans, taken: Set<IndexIntoSpans>) {
  const { start, end } = spans[call]!;
  const slack = Math.max(MATCHING_SLACK, Math.min(SKEW_SLACK, (end - start) / 3));
  const around = nearby.filter(
    (index) => !taken.has(index) && spans[index]!.start - slack <= start && spans[index]!.end + slack >= end,
  );
  for (const node of around.sort((a, b) => Math.abs(spans[a]!.end - end) - Math.abs(spans[b]!.end - end))) {
    const reply = replyIn(spans[node]!);
    if (!reply) continue;
    taken.add(node);
    return reply;
  }
  return undefined;
}

function relateSiblings(tree: DescribedTree, siblings: IndexIntoSpans[]): void {
  const taken = new Set<IndexIntoSpans>();
  let asked: { agent: string; tool: string }[] = [];
  siblings.forEach((index, at) => {
    const facts = tree.facts[index]!;
    if (facts.kind === 'model') {
      const reply = namedReply(tree, siblings.slice(Math.max(0, at - MAX_DISTANCE), at + MAX_DISTANCE), index, taken);
      if (!reply) return;
      const agent = (facts.agent ??= reply.name!);
      const calls = reply.parts.flatMap((part) => (part.type === 'tool-call' ? [{ agent, tool: part.name }] : []));
      asked = [...asked.filter((call) => call.agent !== agent), ...calls];
    } else if (facts.kind === 'tool') {
      const position = asked.findIndex(({ tool }) => tool === facts.tool || TOOL_CLASS.test(facts.tool ?? ''));
      if (position >= 0) Object.assign(facts, asked.splice(position, 1)[0]);
    }
  });
}

/**
 * OpenLLMetry for JavaScript writes a graph's runs side by side, named after their classes and with no
 * metadata. An agent's name shows only on the messages that its model node returns.
 */
export const flatLangGraph: Convention = {
  name: 'LangGraph through OpenLLMetry for JavaScript',
  keys: /^traceloop\.workflow\.name$/,
  // A tool's span is named after its class, and only the reply that asked for it says more.
  overrides: ['agent', 'tool'],
  classify(tree, described) {
    const graphs = described.filter(
      (index) => tree.spans[index]!.name === 'workflow CompiledStateGraph' && tree.after[index] === index + 1,
    );
    for (const parent of new Set(graphs.map((graph) => tree.parent[graph]!))) relateSiblings(tree, childrenOf(tree, parent));
  },
};
