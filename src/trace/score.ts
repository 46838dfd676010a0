import type { Json } from '../json/value';

/** Every reader writes a backend's scores as OpenTelemetry's event, so that they are stored and exported with their spans. */
export const SCORE_EVENT = 'gen_ai.evaluation.result';

export const SCORE_KEYS = {
  name: 'gen_ai.evaluation.name',
  value: 'gen_ai.evaluation.score.value',
  label: 'gen_ai.evaluation.score.label',
  explanation: 'gen_ai.evaluation.explanation',
  // OpenTelemetry has no names for these.
  source: 'hopscope.score.source',
  count: 'hopscope.score.count',
  isOfTrace: 'hopscope.score.of_trace',
} as const;

/** What an evaluator or a person made of a span or a trace, as the trace records it. It has a value, a label or both. */
export interface RecordedScore {
  name: string;
  value?: number;
  label?: string;
  /** Not yet decoded. */
  explanation?: Json;
  /** What kind of judge gave it, in the backend's word. */
  source?: string;
  /** Where it sums up several: how many values it is the mean of, or how often the label was given. */
  count?: number;
  /** It is about the whole trace, and lies on this span only because it must lie on one. */
  isOfTrace?: boolean;
  /** The model's reply that it is about, which need not be that of the span that holds it. */
  responseId?: string;
}

/** Such as `0.82`, `relevant` or `pass (0.9)`. */
export function scoreText({ value, label }: { value?: number | null; label?: string | null }): string {
  const figure =
    typeof value === 'number' ? String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4))) : '';
  if (!label) return figure;
  return figure && !/^(?:true|false)$/.test(label) ? `${label} (${figure})` : label;
}
