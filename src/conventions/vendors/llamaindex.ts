import { firstPassing, groupBy } from '../../json/collections';
import { asObject, asText, plainText } from '../../json/value';
import type { DescribedTree } from '../../trace/run';
import type { Span } from '../../trace/span';
import { currentAgentIn } from '../../trace/structure/payload-facts';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { resultPayload, textPayload } from '../messages/messages';

const STEP =
  /(?:Agent|Workflow)\.(init_run|run_agent_step|take_step|_?call_tool|finalize|setup_agent|parse_agent_output|aggregate_tool_results)$/;

const CALL = /Tool\.(?:a?call|__call__)$/;

/** The run of an agent that is used by itself. Its span records only the workflow's inner state, and a cut print of its result. */
const LONE_RUN = /Agent\.run$/;

const CONTEXT = /^<[\w.]+\.Context object at /;

/** The steps of one workflow that have these methods, in order. */
type Steps = (...methods: string[]) => IndexIntoSpans[];

function workflowsIn({ spans, parent }: DescribedTree, described: readonly IndexIntoSpans[]): Steps[] {
  const methodOf = (index: IndexIntoSpans) => STEP.exec(spans[index]!.name)?.[1] ?? '';
  return Array.from(
    groupBy(described.filter(methodOf), (index) => parent[index]!).values(),
    (steps) =>
      (...methods) =>
        steps.filter((index) => methods.includes(methodOf(index))),
  );
}

/** Steps follow one another within a millisecond, which clocks cannot be trusted to tell. The middle of a model's call is far from both. */
const middleOf = ({ start, end }: Span) => (start + (end || start)) / 2;

/** How many of `steps` came before `index`. */
const countBefore = ({ spans }: DescribedTree, steps: IndexIntoSpans[], index: IndexIntoSpans) =>
  firstPassing(steps, (step) => middleOf(spans[step]!) > middleOf(spans[index]!));

function agentOf(span: Span | undefined): string | undefined {
  const events = [span?.attributes.get('input.value'), span?.attributes.get('output.value')];
  return events.map(currentAgentIn).find(Boolean) ?? events.map((event) => currentAgentIn(plainText(event))).find(Boolean);
}

/** OpenInference records the event that starts each step, which names the agent. A tool works for the agent that ran before it. */
function nameByEvents(tree: DescribedTree, steps: Steps): void {
  const { spans, facts } = tree;
  const [runs, setups] = [steps('run_agent_step'), steps('setup_agent')];
  for (const run of runs)
    facts[run]!.agent ??= agentOf(spans[run]) ?? agentOf(spans[setups[countBefore(tree, setups, run) - 1]!]);
  for (const call of steps('call_tool')) facts[call]!.agent ??= facts[runs[countBefore(tree, runs, call) - 1]!]?.agent;
}

/** The run of one agent is that agent's turn, unless the run record gives it to an agent around it. */
function nameLoneRun({ spans, facts, parent }: DescribedTree, steps: Steps): void {
  const [step] = steps('run_agent_step');
  if (step === undefined || !facts[step]!.agent || !LONE_RUN.test(spans[parent[step]!]?.name ?? '')) return;
  const run = facts[parent[step]!]!;
  if (run.agent === undefined) [run.kind, run.agent] = ['agent', facts[step]!.agent];
}

/** Monocle names an agent only once its turn is over, on the span that passes its result on. */
function nameByEndings(tree: DescribedTree, steps: Steps): void {
  const { facts } = tree;
  const endings = steps('finalize').filter((index) => facts[index]!.kind === 'agent');
  for (const step of steps('take_step', '_call_tool')) {
    const ending = facts[endings[countBefore(tree, endings, step)]!];
    if (!ending) continue;
    facts[step]!.agent ??= ending.agent;
    ending.kind = 'step';
  }
}

/** The agents of a LlamaIndex workflow have no span for a turn: their steps lie side by side under it. */
export const llamaIndex: Convention = {
  name: 'LlamaIndex',
  keys: /^(?:openinference\.span\.kind$|monocle_apptrace\.)/,
  // The span that Monocle types as an agent is only the last step of a turn.
  overrides: ['kind'],
  classify(tree, described) {
    for (const steps of workflowsIn(tree, described)) {
      nameByEvents(tree, steps);
      nameLoneRun(tree, steps);
      nameByEndings(tree, steps);
      for (const index of steps('init_run', 'setup_agent', 'parse_agent_output', 'aggregate_tool_results'))
        tree.facts[index]!.plumbing ??= true;
    }
  },
  link(tree, described) {
    // The sender is wanted where a turn begins, and Monocle records it where the turn ends.
    for (const steps of workflowsIn(tree, described)) {
      const endings = steps('finalize');
      for (const step of steps('take_step'))
        tree.facts[step]!.sender ??= tree.facts[endings[countBefore(tree, endings, step)]!]?.sender;
    }
  },
  content({ attributes, name }, content, facts) {
    if (LONE_RUN.test(name) && content.input?.text?.startsWith('{"init_state"')) content.input = content.output = undefined;
    if (facts.kind !== 'tool' || !CALL.test(name)) return;
    // The workflow passes its context to a tool beside the model's arguments.
    const passed = Object.entries(asObject(asObject(attributes.json('input.value')).kwargs));
    const asked = passed.filter(([, value]) => !CONTEXT.test(asText(value) ?? ''));
    if (asked.length < passed.length) content.input = textPayload(Object.fromEntries(asked));
    // A tool's record repeats its arguments, which the tool did not say.
    const { raw_input: given, blocks, content: said } = asObject(attributes.json('output.value'));
    if (given !== undefined) content.output = resultPayload(blocks ?? said) ?? content.output;
  },
};
