import type { ShownPayload, SpanDetail } from '../../../api/span';
import type { KeptPayload } from '../../../sources/payloads';
import type { References } from '../../../trace/content';

export interface NamedPayload extends KeptPayload {
  name: string;
}

/** The texts that a span's references say are kept elsewhere. */
export const keptPayloads = (references: References): NamedPayload[] =>
  [
    // A description with the input's hash is the input, and only the input says where that is kept.
    {
      name: 'Task description',
      hash: references.taskDescriptionHash === references.inputHash ? undefined : references.taskDescriptionHash,
    },
    { name: 'Input', reference: references.inputRef, hash: references.inputHash },
    { name: 'Output', reference: references.outputRef, hash: references.outputHash },
  ].filter(({ reference, hash }) => reference ?? hash);

/** Those worth loading. A hash that stands beside its whole text only checks it, and no store was given that text. */
export function loadablePayloads({ references, input, output, handoff }: SpanDetail): NamedPayload[] {
  const isWhole = (shown: ShownPayload | undefined) => shown !== undefined && !shown.from && !shown.payload.cut;
  const isHeld: Record<string, boolean> = { Input: isWhole(input) || handoff?.evidence === 'recorded', Output: isWhole(output) };
  return keptPayloads(references).filter(({ name, reference }) => reference ?? !isHeld[name]);
}
