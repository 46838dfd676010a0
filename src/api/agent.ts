import type { Analysis } from '../analysis/analyse';
import { resultOf } from '../analysis/turns/turn-text';
import { agentTotals } from '../analysis/usage/agent-rows';
import { groupBy } from '../json/collections';
import { spanKey } from '../trace/run';
import { excerpt } from '../trace/wording';

export function agentDetail(analysis: Analysis, agent: number) {
  const { run, usage } = analysis;
  const turns = analysis.turns.turns.filter((turn) => turn.agent === agent).sort((a, b) => a.start - b.start);
  const facts = turns.flatMap((turn) => turn.spans.map((index) => run.facts[index]!));
  const senders = new Map(turns.map((turn) => [turn, new Set<number>()]));
  for (const { receiver, from } of analysis.handoffs) if (receiver) senders.get(receiver)?.add(from);
  const countedTokens = (index: number) =>
    usage.counts[index] ? run.facts[index]!.tokens!.input + run.facts[index]!.tokens!.output : 0;
  return {
    ...agentTotals(analysis)[agent]!,
    role: facts.find(({ role }) => role)?.role,
    models: [...new Set(facts.flatMap(({ model }) => model ?? []))],
    turns: turns.map((turn) => ({
      key: spanKey(run, turn.span),
      duration: turn.end - turn.start,
      tokens: turn.spans.reduce((sum, index) => sum + countedTokens(index), 0),
      errors: turn.spans.filter((index) => run.facts[index]!.error).length,
      from: [...senders.get(turn)!],
    })),
    edges: analysis.edges
      .filter(({ from, to }) => from === agent || to === agent)
      .map(({ from, to, handoffs }) => ({ from, to, count: handoffs.length })),
  };
}

/** Reading what each said decodes a payload, and no reader takes in more. */
const MAX_LINES = 30;

/** What each agent did, in order of first appearance: the tools that it called, and the start of what it last came back with. */
export function agentLines(analysis: Analysis) {
  const { run, turns } = analysis;
  const inOrder = turns.turns.toSorted((a, b) => a.start - b.start || 0);
  return [...groupBy(inOrder, ({ agent }) => agent)].slice(0, MAX_LINES).map(([agent, own]) => {
    const result = resultOf(analysis, own.at(-1)!);
    const calls = own.flatMap(({ spans }) => spans.filter((span) => turns.kinds[span] === 'tool'));
    return {
      agent,
      turns: own.length,
      tools: [...new Set(calls.flatMap((span) => run.facts[span]!.tool ?? []))],
      result: result?.text ? { text: excerpt(result.text, 200), key: spanKey(run, result.span) } : undefined,
    };
  });
}
