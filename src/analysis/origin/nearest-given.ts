import type { MessageRow } from '../messages/rows';
import { soleValue } from '../values/finder';
import { nearestName, nearestPassage, nearestValue, type Near } from '../values/nearest';
import { valuesIn, type Value } from '../values/values';

export interface NearestGiven extends Near {
  row: MessageRow;
}

/** The value or passage in a call's inputs that is most like the text, if one is close. Of equals it is the one that the call read last. */
export function nearestGiven(
  text: string,
  inputs: readonly MessageRow[],
  valuesOf = (row: MessageRow): readonly Value[] => valuesIn(row.text),
): NearestGiven | undefined {
  const value = soleValue(text);
  let nearest: NearestGiven | undefined;
  for (const row of inputs) {
    const near = value ? nearestValue(value, valuesOf(row)) : (nearestName(text, row.text) ?? nearestPassage(text, row.text));
    if (near && near.distance <= (nearest?.distance ?? Infinity)) nearest = { ...near, row };
  }
  return nearest;
}
