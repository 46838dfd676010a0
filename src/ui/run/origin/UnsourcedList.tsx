import { Section } from '../../kit/Fields';
import { Paged } from '../../kit/Paged';
import { useRun } from '../../state/hooks';
import { useTrace, useUnsourced } from './use-origin';

/** Those that look like a slip come first, and then those that reached the answer. */
const rank = ({ nearest, isInAnswer }: { nearest?: string; isInAnswer: boolean }) => (nearest ? 0 : 2) + (isInAnswer ? 0 : 1);

/** The values that models wrote with no source, each of which is traced by a click. */
export function UnsourcedList() {
  const { agents } = useRun().summary;
  const values = useUnsourced();
  const trace = useTrace();
  if (!values?.length) return null;
  return (
    <Section title="Values with no source">
      <p className="text-xs text-muted">A model wrote these, and was given none of them. It may have worked them out.</p>
      <div>
        <Paged items={values.toSorted((a, b) => rank(a) - rank(b))} size={6}>
          {({ text, span, nearest, isInAnswer }, position) => (
            <button key={position} className="side-row flex-wrap gap-y-0 wrap-anywhere" onClick={() => trace(text, span.key)}>
              <mark data-tone="unsourced" className="font-semibold">
                {text}
              </mark>{' '}
              <span className="text-xs text-muted">
                by {agents[span.agent] ?? span.label}
                {nearest && `, who was given ${nearest}`}
                {isInAnswer && ' · in the answer'}
              </span>
            </button>
          )}
        </Paged>
      </div>
    </Section>
  );
}
