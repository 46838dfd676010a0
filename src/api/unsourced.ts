import type { Analysis } from '../analysis/analyse';
import { diagnose } from '../analysis/diagnosis/diagnose';
import { spanHandle, type SpanHandle } from '../analysis/span-label';

/** A value that a model wrote and that none of its inputs holds. It is a hint and no fault, since models compute and recall. */
export interface UnsourcedValue {
  text: string;
  span: SpanHandle;
  /** The most alike value that the call was given, if one is close. */
  nearest: string | undefined;
  /** The run's answer holds it. */
  isInAnswer: boolean;
}

/** In the order in which they were written. */
export async function unsourced(analysis: Analysis): Promise<UnsourcedValue[]> {
  return (await diagnose(analysis)).unsourced.map(({ value, span, nearest, isInAnswer }) => ({
    text: value.text,
    span: spanHandle(analysis, span),
    nearest: nearest?.text,
    isInAnswer,
  }));
}
