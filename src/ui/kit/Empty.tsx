import type { ReactNode } from 'react';

/** What a panel says when it has nothing to show. */
export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="mx-auto max-w-sm space-y-2 px-5 py-10 text-center text-muted wrap-anywhere">
      <p className="font-medium text-ink">{title}</p>
      {children}
    </div>
  );
}

export const Code = ({ children }: { children: ReactNode }) => (
  <code className="rounded bg-chip px-1 font-mono text-xs text-ink">{children}</code>
);
