import { AfterGraph } from '../../graph/graph-drawn';
import { deferred } from '../../kit/deferred';
import { Guarded } from '../../kit/Guarded';

const AnswerText = deferred(() => import('./AnswerText'));

/** What the run gave back. It is a child of a flex column, and scrolls when that has too little room. */
export function Answer() {
  const waiting = (
    <p aria-busy className="px-4 pb-3 text-muted">
      Reading the answer…
    </p>
  );
  return (
    <section aria-label="Answer" className="relative flex min-h-0 flex-1 flex-col">
      <h2 className="eyebrow shrink-0 px-4 pt-3 pb-1.5">Answer</h2>
      <Guarded name="answer">
        <AfterGraph fallback={waiting}>
          <AnswerText waiting={waiting} fallback={waiting} />
        </AfterGraph>
      </Guarded>
    </section>
  );
}
