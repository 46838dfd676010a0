import { parseEmbedded } from '../../json/embedded';
import { asObject, asText } from '../../json/value';
import { payloadText } from '../../trace/content';
import type { DescribedTree } from '../../trace/run';
import { childrenOf, type IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { readPayload } from '../messages/messages';

const STEPS = /^(?:execute_(?:event|agent)_loop_cycle|Cycle |node )/;
/** How a graph introduces an upstream result: by node id in TypeScript; by node id, agent's name and the result's first line in Python. */
const UPSTREAM = /^(?:\[node: (.+)\]$|From (.+):\s+?^ {2}- ([^:\n]+): (.*)| {2}- ([^:\n]+): )/gm;

/** The agents that a swarm or graph ran, each with the node that wraps it, if any. */
function membersOf(tree: DescribedTree, team: IndexIntoSpans) {
  return childrenOf(tree, team).flatMap((node) =>
    (tree.facts[node]!.kind === 'agent' ? [node] : childrenOf(tree, node))
      .filter((index) => tree.facts[index]!.kind === 'agent')
      .map((turn) => ({ turn, names: [tree.spans[node]!.attributes.text('gen_ai.agent.id'), tree.facts[turn]!.agent] })),
  );
}

/** The one turn whose result begins with this line. A node's id need not be its agent's name, and no span records it in Python. */
function authorOf(tree: DescribedTree, turns: Iterable<IndexIntoSpans>, line: string | undefined): IndexIntoSpans | undefined {
  const authors = line ? [...new Set(turns)].filter((turn) => payloadText(tree.content(turn).output).startsWith(line)) : [];
  return authors.length === 1 ? authors[0] : undefined;
}

/** A graph's edges show only in what each node is given. */
function relateGraph(tree: DescribedTree, graph: IndexIntoSpans): void {
  const latest = new Map<string | undefined, IndexIntoSpans>();
  for (const { turn, names } of membersOf(tree, graph)) {
    const named = Array.from(
      payloadText(tree.content(turn).input).matchAll(UPSTREAM),
      ([, id, node, agent, result, further]) =>
        latest.get(id ?? node) ?? latest.get(agent ?? further) ?? authorOf(tree, latest.values(), result),
    );
    // In a cycle, a node is given again the results that it had on its last visit.
    const lastVisit = latest.get(names[1]) ?? -1;
    const upstream = [...new Set(named)].filter((earlier): earlier is number => earlier !== undefined && earlier > lastVisit);
    if (upstream.length > 0) tree.facts[turn]!.follows ??= upstream;
    for (const name of names) if (name !== undefined) latest.set(name, turn);
  }
}

/** A TypeScript swarm member names its successor in its structured output. */
function relateSwarm(tree: DescribedTree, swarm: IndexIntoSpans): void {
  for (const { turn } of membersOf(tree, swarm)) {
    for (let index = turn; index < tree.after[turn]!; index++) {
      const call = tree.facts[index]!;
      if (call.tool !== 'strands_structured_output' || call.error) continue;
      const to = asText(asObject(parseEmbedded(tree.content(index).input?.text ?? '')).agentId);
      if (to) call.handoffCall ??= { to, kind: 'transfer' };
    }
  }
}

export const strands: Convention = {
  name: 'Strands Agents',
  keys: /^(?:gen_ai\.event\.start_time|(?:event|agent)_loop\.cycle_id)$/,
  describe({ attributes, name, events }, facts) {
    if (STEPS.test(name)) facts.kind ??= 'step';

    if ((attributes.text('gen_ai.tool.status') ?? attributes.text('tool.status')) === 'error')
      facts.error ??= { message: events.find((event) => event.name === 'exception')?.attributes.text('exception.message') };
  },
  link(tree, spans) {
    for (const index of spans) {
      const { name } = tree.spans[index]!;
      if (name.startsWith('invoke_graph')) relateGraph(tree, index);
      if (name.startsWith('invoke_swarm')) relateSwarm(tree, index);
    }
  },
  content({ attributes }, content) {
    content.input ??= readPayload(attributes.get('gen_ai.agent.input'));
  },
};
