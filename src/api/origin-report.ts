import type { Source } from '../analysis/origin/sources';
import type { OriginDetail } from './origin';
import type { Act, OriginStep } from './origin-steps';
import { actorOf, deedOf, REASONS, sourceOf } from './origin-wording';

interface Place {
  spanId: string;
  agent: string | null;
  /** Only on a step in an earlier run of the conversation: that run's id. */
  run?: string;
}

export interface StepReport extends Place {
  /** Who did what, in words. */
  summary: string;
  excerpt: string;
  act: Act;
  /** The model or the tool. */
  by: string | null;
  /** Only the text itself, and not the words around it, ties this step to the one before. */
  inferred: boolean;
}

/** What `hopscope origin --json` prints. These names are public: add to them, and rename none. */
export interface OriginReport extends Place {
  text: string;
  source: Source;
  /** The finding, in a sentence. */
  summary: string;
  /** Why the search ended there. */
  reason: string | null;
  /** From the origin to the start. */
  path: StepReport[];
  /** Steps left out of the middle of a very long path. */
  omittedSteps: number;
  /** `spanId` is the span that wrote the message in which the model read it. */
  nearest: { text: string; spanId: string; path: StepReport[] } | null;
  /** Of a phrase that a model put together: the values in it that come from further back. */
  values: (Place & { text: string; source: Source; summary: string })[];
  others: (StepReport & { source: Source })[];
  /** The later runs of the node that wrote it to a graph's state, which left it there. */
  keptBy: StepReport[];
  seenBy: string[];
  /** `spanId` is the call that wrote the brief. */
  droppedAt: { from: string; to: string; spanId: string; brief: string }[];
}

const placeOf = ({ span, agent, run }: OriginStep): Place => ({ spanId: span.key, agent, run });

const stepReport = (step: OriginStep, position = 0): StepReport => ({
  ...placeOf(step),
  summary: `${actorOf(step)} ${deedOf(step, position === 0)}`,
  excerpt: step.excerpt.join(''),
  act: step.act,
  by: step.by ?? null,
  inferred: step.isInferred,
});

export const originReport = ({
  text,
  source,
  gap,
  steps,
  omitted,
  nearest,
  values,
  others,
  keptBy,
  seenBy,
  drops,
}: OriginDetail): OriginReport => ({
  text,
  source,
  ...placeOf(steps[0]!),
  summary: `“${text}” ${sourceOf({ source, steps, omitted })}.`,
  reason: gap ?? REASONS[source] ?? null,
  path: steps.map(stepReport),
  omittedSteps: omitted,
  nearest: nearest ? { text: nearest.text, spanId: nearest.steps.at(-1)!.span.key, path: nearest.steps.map(stepReport) } : null,
  values: values.map((value) => ({
    text: value.text,
    source: value.source,
    summary: `“${value.text}” ${sourceOf(value)}.`,
    ...placeOf(value.steps[0]!),
  })),
  others: others.map((other) => ({ source: other.source, ...stepReport(other.step) })),
  keptBy: keptBy.map(stepReport),
  seenBy,
  droppedAt: drops.map(({ from, to, brief, briefText }) => ({ from, to, spanId: brief.key, brief: briefText })),
});
