import { append, groupBy } from '../../json/collections';
import { UNNAMED_AGENT } from '../../trace/facts';
import type { DescribedTree } from '../../trace/run';
import { childrenOf, NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { branchPairs, type Visit } from './langgraph-branches';
import { METADATA_KEYS, modelName, nodeName, nodeRunBy, provider, stepOf, threadId, triggerSources } from './langgraph-metadata';
import { nodeState } from './langgraph-state';

const PLUMBING = /^(?:execute_task )?(?:[pP]rompt|should_continue|tools_condition)(?:\.task)?$/;
/** Nodes that the prebuilt agents add around their model node. */
const HELPER_NODE = /^(?:tools?|(?:pre|post)_model_hook|generate_structured_response)$|\.(?:before|after)_(?:model|agent)$/;
const ADDED_NODE = /^__start__$|\.(?:before|after)_(?:model|agent)$/;
const MODEL_NODE = /^(?:agent|model|model_request|call_?model|llm|llm_call|call_?llm|chatbot|assistant)$/i;
const UNNAMED_GRAPH = /^(?:LangGraph|CompiledStateGraph|Missing parent)$/;

interface NodeRun extends Visit {
  /** It calls a model, and not by way of a tool. */
  callsModel: boolean;
  usesTools: boolean;
  hasSubgraph: boolean;
}

const [MODEL, TOOL, GRAPH] = [1, 2, 4];

/** The spans that only names show to be graphs: their own, or that of a node which LangGraph adds. */
function graphsWithoutMetadata({ spans, parent }: DescribedTree, described: readonly IndexIntoSpans[]): Set<IndexIntoSpans> {
  const nodes = described.filter((index) => ADDED_NODE.test(spans[index]!.name) || spans[parent[index]!]?.name === 'LangGraph');
  const graphs = new Set(nodes.map((node) => parent[node]!));
  for (const node of nodes) if (graphs.has(parent[node]!) && nodeName(spans[node]!.attributes)) graphs.delete(parent[node]!);
  return graphs;
}

/** The node runs that call a model or a tool, by the span of their graph.  */
function findGraphs(tree: DescribedTree, described: readonly IndexIntoSpans[]) {
  const { spans, facts, parent } = tree;
  const bareGraphs = graphsWithoutMetadata(tree, described);
  const graphs = new Map<IndexIntoSpans, NodeRun[]>();
  const below = new Uint8Array(spans.length);
  let next = described.length - 1;
  for (let index = spans.length - 1; index >= 0; index--) {
    const { kind, plumbing, agent } = facts[index]!;
    const up = parent[index]!;
    const hasMetadata = described[next] === index;
    if (hasMetadata) next--;
    // A node that only runs another framework's agent does none of that agent's work.
    if (up === NO_SPAN || (kind === 'agent' && agent !== undefined && !hasMetadata)) continue;
    const work = below[index]!;
    below[up]! |= kind === 'tool' ? TOOL : kind === 'model' ? MODEL : work;
    // Metadata is read only for spans that can matter, which is a small share of them.
    if (!hasMetadata || !work || plumbing || kind === 'tool' || kind === 'model') continue;
    const name = bareGraphs.has(up) ? spans[index]!.name : nodeRunBy(spans[index]!, spans[up]);
    if (!name) continue;
    append(graphs, up, {
      span: index,
      name,
      callsModel: (work & MODEL) > 0,
      usesTools: (work & TOOL) > 0,
      hasSubgraph: (work & GRAPH) > 0,
    });
    below[up]! |= GRAPH;
  }
  for (const nodes of graphs.values()) nodes.reverse();
  return graphs;
}

/** The nodes that are agents. A graph with one model node and its tools is one agent, and its nodes are that agent's steps. */
function agentNodes(nodes: NodeRun[], isInsideNode: boolean): NodeRun[] {
  const callers = nodes.filter(({ name, callsModel }) => callsModel && !HELPER_NODE.test(name));
  const [first] = callers;
  if (!first || callers.some(({ name }) => name !== first.name)) return callers;
  if (MODEL_NODE.test(first.name)) return [];
  return first.hasSubgraph || !(isInsideNode || nodes.some(({ callsModel }) => !callsModel)) ? callers : [];
}

/** An agent's node is its turn also on a visit in which it calls no model. */
function allRuns(tree: DescribedTree, graph: IndexIntoSpans, agents: Visit[]): Visit[] {
  if (agents.length === 0) return agents;
  const bySpan = new Map(agents.map(({ span, name }) => [span, name]));
  const names = new Set(bySpan.values());
  return childrenOf(tree, graph).flatMap((span) => {
    const name = bySpan.get(span) ?? nodeName(tree.spans[span]!.attributes);
    return name !== undefined && names.has(name) && tree.spans[span]!.name.includes(name) ? [{ span, name }] : [];
  });
}

/** Each step of a graph runs after the one before it; the nodes of one step run side by side. */
function linkSteps(tree: DescribedTree, turns: Visit[]): void {
  const { spans, facts } = tree;
  const steps = groupBy(turns, ({ span }) => stepOf(spans[span]!.attributes));
  const latest = new Map<string, Visit[]>();
  let previous: Visit[] = [];
  for (const current of steps.values()) {
    // A join counts each finished branch. If the step fans out again, the count must not multiply.
    const counted = (earlier: Visit[]) =>
      current.length > 1 ? [...new Map(earlier.map((run) => [run.name, run])).values()] : earlier;
    const byDefault = counted(previous);
    const pairs = branchPairs(tree, byDefault, counted(current));
    for (const { span, name } of current) {
      const triggers = triggerSources(spans[span]!.attributes).filter((source) => latest.has(source));
      const named = (triggers.length > 0 ? triggers : (pairs.get(name) ?? [])).flatMap((source) => latest.get(source)!);
      const earlier = named.length > 0 ? counted(named) : byDefault;
      if (earlier.length > 0) facts[span]!.follows ??= earlier.map((run) => run.span);
    }
    for (const { name } of current) latest.set(name, []);
    for (const run of current) latest.get(run.name)!.push(run);
    previous = current;
  }
}

function relateTeam(tree: DescribedTree, nodes: NodeRun[], turns: Visit[]): void {
  for (const { span, name } of turns) Object.assign(tree.facts[span]!, { kind: 'agent', agent: name });
  let caller: string | undefined;
  for (const { span, usesTools } of nodes) {
    const facts = tree.facts[span]!;
    if (facts.kind === 'agent') caller = facts.agent;
    // A shared tool node works for the agent that ran before it.
    else if (usesTools) facts.agent = caller;
  }
  linkSteps(tree, turns);
}

/** What to call a graph that is one agent. */
function graphName(tree: DescribedTree, graph: IndexIntoSpans, nodes: NodeRun[]): string {
  const spanName = tree.facts[graph]!.agent ?? tree.spans[graph]!.name.replace(/^execute_task |\.(?:workflow|task)$/, '');
  const ownName = nodes.find(({ name, callsModel }) => callsModel && !MODEL_NODE.test(name) && !HELPER_NODE.test(name))?.name;
  return UNNAMED_GRAPH.test(spanName) ? (ownName ?? UNNAMED_AGENT) : spanName;
}

/**
 * Instrumentations type any run with "agent" in its name as an agent, and copy a graph's name onto the
 * spans below it. Inside a graph only its structure says who the agents are.
 */
function forgetGuesses({ facts, after }: DescribedTree, graphs: IndexIntoSpans[], described: readonly IndexIntoSpans[]): void {
  const graphNames = new Set(graphs.map((graph) => facts[graph]!.agent));
  let [next, end] = [0, 0];
  for (const index of described) {
    for (; next < graphs.length && graphs[next]! < index; next++) end = Math.max(end, after[graphs[next]!]!);
    if (index >= end) continue;
    const found = facts[index]!;
    if (found.kind === 'agent' || found.kind === undefined) found.kind = 'step';
    if (found.kind === 'step' || graphNames.has(found.agent)) found.agent = undefined;
  }
}

function relateGraphs(tree: DescribedTree, described: readonly IndexIntoSpans[]): void {
  const nodesOf = findGraphs(tree, described);
  const graphs = [...nodesOf.keys()].sort((a, b) => a - b);
  const names = graphs.map((graph) => graphName(tree, graph, nodesOf.get(graph)!));
  forgetGuesses(tree, graphs, described);

  // By span: it lies in a node that has its agent, with no tool call in between. Filled in up to the graph at hand.
  const inNode = new Uint8Array(tree.spans.length);
  let filled = 0;
  graphs.forEach((graph, at) => {
    for (; filled <= graph; filled++)
      if (tree.facts[filled]!.kind !== 'tool') inNode[filled] ||= inNode[tree.parent[filled]!] ?? 0;
    const [nodes, facts] = [nodesOf.get(graph)!, tree.facts[graph]!];
    const agents = allRuns(tree, graph, agentNodes(nodes, inNode[graph] === 1));
    relateTeam(tree, nodes, agents);
    for (const { span } of nodes) inNode[span] = 1;
    if (inNode[graph] || facts.kind === 'tool') return;
    facts.conversationId ??= threadId(tree.spans[nodes[0]!.span]!.attributes);
    const isOneAgent = agents.length === 0 && nodes.some(({ callsModel }) => callsModel);
    [facts.kind, facts.agent, facts.fallbackName] = [isOneAgent ? 'agent' : 'workflow', undefined, names[at]];
  });
}

/** What instrumentations leave unsaid: that a tool node's children are tools, and that a paused node pauses its graph. */
function completeNodes({ spans, facts, parent }: DescribedTree, described: readonly IndexIntoSpans[]): void {
  for (const index of described) {
    const [found, up] = [facts[index]!, parent[index]!];
    if (up === NO_SPAN) continue;
    if (found.kind === undefined && !found.plumbing && spans[up]!.name === 'tools')
      [found.kind, found.tool] = ['tool', spans[index]!.name];
    if (found.stopReason === 'paused') facts[up]!.stopReason ??= 'paused';
  }
}

/** LangGraph, through any instrumentation that keeps a run's metadata, or through Langfuse. */
export const langGraph: Convention = {
  name: 'LangGraph',
  // Langfuse's download of a long trace has no metadata.
  keys: new RegExp(`${METADATA_KEYS.source}|^langfuse\\.observation\\.type$`),
  // Inside a graph, its structure says who the agents are, and instrumentations only guess.
  overrides: ['kind', 'agent', 'fallbackName'],
  describe({ name, attributes }, facts) {
    if (facts.kind === 'model') facts.model ??= modelName(attributes);
    if (PLUMBING.test(name)) facts.plumbing ??= true;
    facts.readState ??= nodeState;
  },
  classify(tree, described) {
    // Koog borrows these keys for the steps of a single agent.
    const runs = described.filter((index) => !tree.spans[index]!.attributes.has('koog.node.name'));
    completeNodes(tree, runs);
    relateGraphs(tree, runs);
  },
  content({ attributes }, content, facts) {
    if (facts.kind === 'model') content.provider ??= provider(attributes);
  },
};
