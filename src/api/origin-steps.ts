import type { Analysis } from '../analysis/analyse';
import type { MessageRow } from '../analysis/messages/rows';
import { tableOf } from '../analysis/messages/table';
import type { Holder } from '../analysis/origin/holders';
import type { Source } from '../analysis/origin/sources';
import { stepsOf, type Trail } from '../analysis/origin/trail';
import { spanHandle, type SpanHandle } from '../analysis/span-label';
import { excerptAround, type Excerpt } from '../analysis/text/excerpts';
import { textOfRows } from '../analysis/turns/turn-text';
import { agentAt } from '../analysis/turns/turns';
import { finderOf, type Place } from '../analysis/values/finder';
import { outline, shownLine } from '../json/outline';
import { isWithin, type IndexIntoSpans } from '../trace/tree';
import { excerpt } from '../trace/wording';

/**
 * What a step did with the text. The user `said` it; a model `wrote` it, or `called` a tool with it; a tool `returned` it;
 * it is in the `instructions` or in the list of `tools`; a step `stored` it in the state or returned it, or `kept` it there; code
 * `passed` it on; or a span only `held` it.
 */
export type Act = 'said' | 'wrote' | 'called' | 'returned' | 'instructions' | 'tools' | 'stored' | 'kept' | 'passed' | 'held';

export interface OriginStep {
  /** Its `agent` counts among the agents of the step's own run. */
  span: SpanHandle;
  /** Set for a step in an earlier run of the conversation: that run's id. */
  run?: string;
  agent: string | null;
  act: Act;
  /** The model that wrote it, the tool that was called or that returned it, or the state's key. */
  by?: string;
  excerpt: Excerpt;
  /** What stands there only rounds to the text, say, or has it as a part. */
  isLoose: boolean;
  /** Only the text itself, and not the words around it, ties this step to the one before. */
  isInferred: boolean;
}

export interface OriginPath {
  source: Source;
  /** From the origin on. Never empty. */
  steps: OriginStep[];
  /** Steps left out of the middle of a very long path. */
  omitted: number;
}

const [MAX_JSON, MAX_STEPS, MAX_KEEPERS, SAID_LENGTH] = [500_000, 60, 5, 300];

function actOf({ part, author, role, isOutput }: MessageRow): Act {
  if (author === 'user') return 'said';
  if (part.type === 'tool-call') return 'called';
  if (author === 'tool') return 'returned';
  if (role === 'system' || role === 'tools') return role === 'system' ? 'instructions' : 'tools';
  return author === 'program' ? (isOutput ? 'stored' : 'passed') : isOutput ? 'wrote' : 'held';
}

/** JSON reads as it does in the span's panel, with its escapes undone. */
export function excerptOf(text: string, place: Place): Excerpt {
  const shown = text.includes('\\') && text.length < MAX_JSON ? outline(text)?.map(shownLine).join(' ') : undefined;
  const [same] = shown === undefined ? [] : finderOf(text.slice(place.from, place.to))(shown);
  return same ? excerptAround(shown!, same) : excerptAround(text, place);
}

export function stepAt(shown: Analysis, analysis: Analysis, span: IndexIntoSpans) {
  return {
    span: spanHandle(analysis, span),
    run: analysis === shown ? undefined : analysis.run.traceIds[0],
    agent: agentAt(analysis.turns, span) ?? null,
  };
}

export function stepOf(shown: Analysis, { analysis, row, place, isStored }: Holder, isInferred = false): OriginStep {
  const { part, span, isOutput } = row;
  const { model, tool } = analysis.run.facts[span]!;
  const by =
    part.type === 'tool-call' || part.type === 'tool-result'
      ? (part.name ?? tool)
      : isStored
        ? row.name
        : isOutput
          ? model
          : undefined;
  return {
    ...stepAt(shown, analysis, span),
    act: actOf(row),
    by,
    excerpt: excerptOf(row.text, place),
    isLoose: !place.isExact,
    isInferred,
  };
}

export function keepersOf(shown: Analysis, { row, keptBy = [] }: Holder): OriginStep[] {
  return keptBy
    .slice(0, MAX_KEEPERS)
    .reverse()
    .map(({ analysis, span }) => {
      const exchanges = tableOf(analysis).exchanges.filter((exchange) => isWithin(analysis.run, span, exchange.span));
      const said = excerpt(textOfRows(exchanges.findLast(({ kind }) => kind === 'model')?.wrote ?? []), SAID_LENGTH);
      return {
        ...stepAt(shown, analysis, span),
        act: 'kept',
        by: row.name,
        excerpt: [said, '', ''],
        isLoose: false,
        isInferred: false,
      };
    });
}

export function pathOf(shown: Analysis, trail: Trail): OriginPath {
  // A message that was only pasted or restated on its way is still that message.
  const all = stepsOf(trail).filter(
    ({ holder, isInferred }, at) => at === 0 || holder === trail.holder || holder.row.isOutput || isInferred,
  );
  const omitted = Math.max(0, all.length - MAX_STEPS);
  const steps = all.toSpliced(MAX_STEPS / 2, omitted).map(({ holder, isInferred }) => stepOf(shown, holder, isInferred));
  return { source: trail.source, steps, omitted };
}
