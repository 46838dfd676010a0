import { byteSize, plural } from '../../trace/wording';
import { useHome, useHost, useProgress } from '../state/hooks';
import { TopBar } from './TopBar';

export function OpeningPage({ sessionId }: { sessionId: string }) {
  const { view } = useHost();
  const home = useHome();
  const progress = useProgress(sessionId);
  return (
    <>
      <TopBar />
      <main className="m-auto w-96 max-w-full space-y-3 px-4 text-center">
        <h1 className="font-medium wrap-anywhere">Opening {progress?.name ?? 'the trace'}…</h1>
        <div role="progressbar" aria-label="Opening" className="h-1.5 overflow-hidden rounded-full bg-chip">
          <div
            className="h-full bg-accent"
            style={{ width: `${progress?.size ? (100 * progress.bytes) / progress.size : progress?.bytes ? 50 : 0}%` }}
          />
        </div>
        <p className="h-5 text-muted tabular-nums">
          {progress?.bytes === 0
            ? 'No answer yet.'
            : progress &&
              `${byteSize(progress.bytes)}${progress.size ? ` of ${byteSize(progress.size)}` : ''} · ${plural(progress.spans, 'span')}`}
        </p>
        {home === 'app' && (
          <button className="control" onClick={() => view.go({})}>
            Cancel
          </button>
        )}
      </main>
    </>
  );
}
