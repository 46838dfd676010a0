import type { DescribedTree } from '../../trace/run';
import { childrenOf, type IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { field } from '../fields';
import { followCauses } from '../inference/message-handlers';
import { addExchange } from '../messages/exchange';

const RUN = /^workflow(?:\.run|\.session|_invoke)/;
const ROUTING = /^(?:workflow\.build|edge_group\.process|message\.send)/;
const EXECUTOR = 'executor.process';
const input = field('executor.input', 'message.content');

/** The calls of an agent that streams lie beside its span and not below it, so its executor's span stands for the turn. */
function adoptStreamedTurn(tree: DescribedTree, executor: IndexIntoSpans): void {
  const { spans, facts, after } = tree;
  const ofKind = (...kinds: unknown[]) => childrenOf(tree, executor).filter((child) => kinds.includes(facts[child]!.kind));
  const [[agent, other], calls] = [ofKind('agent'), ofKind('model', 'tool')];
  if (agent === undefined || other !== undefined || after[agent] !== agent + 1 || calls.length === 0) return;
  const { start, end } = spans[agent]!;
  if (calls.some((call) => spans[call]!.end < start || spans[call]!.start > end)) return;
  Object.assign(facts[executor]!, { kind: 'agent', agent: facts[agent]!.agent, plumbing: false });
}

/** The workflows of Microsoft Agent Framework. Its agents and tools follow OpenTelemetry GenAI. */
export const agentFramework: Convention = {
  name: 'Microsoft Agent Framework',
  keys: /^(?:(?:workflow|executor)\.id|edge_group\.type|message\.(?:type|source_id))$/,
  // An executor is a step until its children are known.
  overrides: ['kind', 'agent', 'plumbing'],
  describe({ attributes, name }, facts) {
    if (RUN.test(name)) facts.kind ??= 'workflow';
    else if (ROUTING.test(name) || name.startsWith(EXECUTOR)) facts.kind ??= 'step';
    // An agent's executor only runs the agent, or notes what the others have said.
    if (ROUTING.test(name) || attributes.text('executor.type')?.endsWith('AgentExecutor')) facts.plumbing ??= true;
  },
  classify(tree, described) {
    for (const index of described) if (tree.spans[index]!.name.startsWith(EXECUTOR)) adoptStreamedTurn(tree, index);
  },
  link: (tree, described) => followCauses(tree, described, EXECUTOR),
  content({ attributes }, content, facts) {
    addExchange(content, facts, input(attributes), attributes.get('executor.output'));
  },
};
