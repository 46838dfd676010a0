import type { Run } from '../../trace/run';
import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Turns } from '../turns/turns';
import { repeatsAmong } from './repeats';

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** `null` when no cost is known, which is not zero. */
  costUsd: number | null;
}

export interface UsageTable {
  /** By span: 1 when its recorded tokens count, 0 when it has none or repeats another span's. */
  counts: Uint8Array;
  /** By span: the counted tokens of its subtree. NaN when none are recorded. */
  subtreeTokens: Float64Array;
  byAgent: Usage[];
  /** Of the spans that belong to no agent. */
  outside: Usage;
  total: Usage;
}

const noUsage = (): Usage => ({ inputTokens: 0, outputTokens: 0, costUsd: null });

/**
 * The spans whose tokens are not those of spans below them, in tree order. Of model spans that wrap one another that
 * is the innermost, unless a tool or an agent lies between them; any other span, only when nothing below it has tokens.
 */
function innermost({ facts, parent }: Run, { kinds }: Turns): IndexIntoSpans[] {
  const spans: IndexIntoSpans[] = [];
  const [wrapsCall, hasBelow] = [new Uint8Array(facts.length), new Uint8Array(facts.length)];
  for (let index = facts.length - 1; index >= 0; index--) {
    const [{ tokens }, kind, up] = [facts[index]!, kinds[index], parent[index]!];
    const hasTokens = tokens !== undefined && tokens.input + tokens.output > 0;
    if (hasTokens && !(kind === 'model' ? wrapsCall : hasBelow)[index]) spans.push(index);
    if (up === NO_SPAN) continue;
    if (hasTokens || hasBelow[index]) hasBelow[up] = 1;
    if (kind !== 'tool' && kind !== 'agent' && (wrapsCall[index] || (kind === 'model' && hasTokens))) wrapsCall[up] = 1;
  }
  return spans.reverse();
}

/** Counts every token and every recorded cost once. */
export function countUsage(run: Run, turns: Turns): UsageTable {
  const { facts, parent } = run;
  const size = facts.length;
  const table: UsageTable = {
    counts: new Uint8Array(size),
    subtreeTokens: new Float64Array(size).fill(NaN),
    byAgent: turns.agents.names.map(noUsage),
    outside: noUsage(),
    total: noUsage(),
  };
  const { counts, subtreeTokens } = table;
  const own = innermost(run, turns);
  const repeats = repeatsAmong(run, turns, own);
  for (const span of own) {
    counts[span] = Number(!repeats.has(span));
    subtreeTokens[span] = 0;
  }

  const costBelow = new Uint8Array(size);
  for (let index = size - 1; index >= 0; index--) {
    const { tokens, costUsd } = facts[index]!;
    const share = table.byAgent[turns.turnOf[index]?.agent ?? -1] ?? table.outside;
    if (counts[index]) {
      subtreeTokens[index]! += tokens!.input + tokens!.output;
      for (const usage of [table.total, share]) {
        usage.inputTokens += tokens!.input;
        usage.outputTokens += tokens!.output;
      }
    }
    if (
      costUsd !== undefined &&
      !repeats.has(index) &&
      (!costBelow[index] || (turns.kinds[index] === 'model' && counts[index]))
    ) {
      costBelow[index] = 1;
      for (const usage of [table.total, share]) usage.costUsd = (usage.costUsd ?? 0) + costUsd;
    }

    const up = parent[index]!;
    if (up === NO_SPAN) continue;
    if (!Number.isNaN(subtreeTokens[index])) subtreeTokens[up] = (subtreeTokens[up] || 0) + subtreeTokens[index]!;
    if (costBelow[index]) costBelow[up] = 1;
  }
  return table;
}

export const tokensOf = ({ inputTokens, outputTokens }: Usage): number => inputTokens + outputTokens;
