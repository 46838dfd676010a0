import type { Analysis } from '../analysis/analyse';
import { timelineOf } from '../analysis/turns/timeline';
import { agentTotals } from '../analysis/usage/agent-rows';
import { groupBy } from '../json/collections';
import { spanKey } from '../trace/run';
import { previews } from './previews';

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

/** No reader takes in more. */
const MAX_LINES = 30;

/** What each agent did, in order of first appearance: the tools that it called, and one line of what it last said. */
export async function agentLines(analysis: Analysis) {
  const { run, turns } = analysis;
  const inOrder = turns.turns.toSorted((a, b) => a.start - b.start || 0);
  const shown = [...groupBy(inOrder, ({ agent }) => agent)].slice(0, MAX_LINES);
  const last = shown.map(([, own]) => timelineOf(analysis).modelCalls(own.at(-1)!).at(-1) ?? own.at(-1)!.span);
  const said = await previews(analysis, last);
  return shown.map(([agent, own], position) => {
    const key = spanKey(run, last[position]!);
    const calls = own.flatMap(({ spans }) => spans.filter((span) => turns.kinds[span] === 'tool'));
    const tools = [...new Set(calls.flatMap((span) => run.facts[span]!.tool ?? []))];
    return { agent, turns: own.length, tools, key, said: said.get(key) };
  });
}
