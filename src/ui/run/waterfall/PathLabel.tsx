import { useOrigin } from '../origin/use-origin';
import { NODE_TAGS } from '../../../api/origin-wording';

const PARTS = {
  origin: { label: undefined, look: 'bg-origin font-semibold text-ink', detail: 'The path of the traced text starts here' },
  step: { label: 'on the path', look: 'bg-origin/60 text-ink', detail: 'The traced text passed through here' },
  nearest: { label: 'nearest value', look: 'bg-nearest text-ink', detail: 'The nearest value passed through here' },
  drop: { label: 'dropped it', look: 'bg-error-soft text-error', detail: 'What this call handed over lacks the traced text' },
};

/** What a row on the path has to do with the traced text: in words, since colour alone would not say. */
export function PathLabel({ spanKey }: { spanKey: string }) {
  const { origin, parts } = useOrigin();
  const part = parts.get(spanKey)!;
  // A call may have had the text and left it out of its brief, which is the more telling of the two.
  const drops = part === 'step' && origin!.drops.some(({ brief }) => brief.key === spanKey);
  const { label = NODE_TAGS[origin!.source], look, detail } = PARTS[drops ? 'drop' : part];
  return (
    <span title={detail} className={`shrink-0 rounded px-1.5 py-px text-xs ${look}`}>
      {label}
    </span>
  );
}
