import { CircleAlert } from 'lucide-react';
import { failureOf } from '../../trace/input-error';

/** A failure within a page: its cause, and the next step. */
export function FailureNote({ error, retry }: { error: unknown; retry?: () => unknown }) {
  const { cause, nextStep } = failureOf(error);
  return (
    <div role="alert" className="flex items-start gap-2 rounded-lg bg-error-soft/50 p-3 wrap-anywhere">
      <CircleAlert aria-hidden className="mt-0.5 size-4 shrink-0 text-error" />
      <div className="flex-1">
        <p>{cause}</p>
        <p className="text-muted">{nextStep}</p>
      </div>
      {retry && (
        <button type="button" className="control" onClick={() => retry()}>
          Try again
        </button>
      )}
    </div>
  );
}
