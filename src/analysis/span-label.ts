import { InputError } from '../trace/input-error';
import { findByKey, spanKey } from '../trace/run';
import { isPlaceholder } from '../trace/span';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { excerpt } from '../trace/wording';
import type { Analysis } from './analyse';

/** Enough to name a span and jump to it. */
export interface SpanHandle {
  key: string;
  label: string;
  /** Index into the run's agents, or -1. */
  agent: number;
}

/** What a row is called: a turn by its agent, a tool call by its tool, anything else by its name. */
export function spanLabel({ run, turns }: Analysis, index: IndexIntoSpans): string {
  // A span is exported when it ends, so in a live run a missing parent is one that has not.
  if (run.isGrowing && isPlaceholder(run.spans[index]!)) return 'Still running';
  const turn = turns.turnOf[index];
  const kind = turns.kinds[index];
  if (kind === 'agent' && turn) return turns.agents.names[turn.agent]!;
  const { tool, title } = run.facts[index]!;
  const name = (kind === 'tool' ? tool : undefined) ?? title ?? run.spans[index]!.name;
  return (name.length > 200 ? excerpt(name, 200) : name.trim()) || '(unnamed)';
}

export const spanHandle = (analysis: Analysis, index: IndexIntoSpans): SpanHandle => ({
  key: spanKey(analysis.run, index),
  label: spanLabel(analysis, index),
  agent: analysis.turns.turnOf[index]?.agent ?? -1,
});

export function spanAt({ run }: Analysis, key: string): IndexIntoSpans {
  const span = findByKey(run, key);
  if (span === NO_SPAN) throw new InputError('That span is no longer in this run.', 'Choose another in the waterfall.');
  return span;
}
