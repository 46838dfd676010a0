import { parseLiteral } from '../../json/embedded';
import { asList, asObject, asText } from '../../json/value';
import { payloadText, type Payload } from '../../trace/content';
import type { DescribedTree } from '../../trace/run';
import { managedAgentIn } from '../../trace/structure/payload-facts';
import { childrenOf, type IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { unflatten } from '../fields';
import { textPayload } from '../messages/messages';

function workersOf({ spans }: DescribedTree, manager: IndexIntoSpans): string[] {
  const listed = unflatten(spans[manager]!.attributes, 'smolagents.managed_agents.');
  return asList(listed).flatMap((worker) => asText(asObject(worker).name) ?? []);
}

/** The worker that the manager's reply calls in this step, where its calls and the step's runs pair off. */
function calledWorker(tree: DescribedTree, run: IndexIntoSpans, workers: string[]): string | undefined {
  const siblings = childrenOf(tree, tree.parent[run]!);
  const call = siblings.findLast((index) => index < run && tree.facts[index]!.kind === 'model');
  const reply = call === undefined ? '' : payloadText(tree.content(call).output);
  const called = Array.from(reply.matchAll(/(?<!\w)(\w+)\(/g), ([, name]) => name!).filter((name) => workers.includes(name));
  if (new Set(called).size === 1) return called[0];
  const runs = siblings.filter((index) => tree.facts[index]!.kind === 'agent');
  return called.length === runs.length ? called[runs.indexOf(run)] : undefined;
}

/** The result of a streamed run is recorded as the prints of all its events. The last one holds the answer. */
const EVENT = /^(?:ChatMessageStreamDelta|ToolCall|ActionOutput|ActionStep|PlanningStep)\(/;
const LAST_EVENT = 'FinalAnswerStep(output=';

/** With `return_full_result`, it is the print of a record around the answer. */
const FULL_RESULT = /^RunResult\(output=([^]*?), state='\w+', steps=\[/;

const printedValue = (printed: string | undefined) =>
  textPayload(printed && (asList(parseLiteral(`[${printed}]`))[0] ?? printed));

function streamedAnswer(events: string): Payload | undefined {
  const at = events.lastIndexOf(LAST_EVENT);
  return at < 0 ? undefined : printedValue(events.slice(at + LAST_EVENT.length, -1));
}

/** smolagents through OpenInference, whose older releases name an agent's span after its class. */
export const smolagents: Convention = {
  name: 'smolagents',
  keys: /^smolagents\./,
  classify(tree, described) {
    const managers: { span: IndexIntoSpans; workers: string[] }[] = [];
    for (const run of described) {
      const facts = tree.facts[run]!;
      if (facts.kind !== 'agent') continue;
      while (managers.length > 0 && tree.after[managers.at(-1)!.span]! <= run) managers.pop();
      const workers = managers.at(-1)?.workers ?? [];
      managers.push({ span: run, workers: workersOf(tree, run) });
      if (workers.includes(facts.fallbackName ?? '')) continue;
      facts.agent ??= managedAgentIn(tree.spans[run]!.attributes.get('input.value'));
      if (workers.length > 0) facts.agent ??= workers.length === 1 ? workers[0] : calledWorker(tree, run, workers);
    }
  },
  content({ attributes }, content) {
    // The record of a run's arguments has its switches too, which nobody asked or handed over.
    const { task, images, additional_args } = asObject(attributes.json('input.value'));
    if (task) content.input = textPayload(images || additional_args ? { task, images, additional_args } : task);
    const result = content.output?.text ?? '';
    if (EVENT.test(result)) content.output = streamedAnswer(result);
    else content.output = printedValue(FULL_RESULT.exec(result)?.[1]) ?? content.output;
  },
};
