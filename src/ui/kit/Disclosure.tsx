import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';

/** Keeps what is about the tracing, and not about the reader's run, one click away. */
export function Disclosure({ label, children }: { label: string; children: ReactNode }) {
  return (
    <details className="group/disclosure text-xs font-normal text-muted">
      <summary className="inline-flex items-center gap-0.5 rounded-sm hover:text-ink">
        <ChevronRight aria-hidden className="size-3 shrink-0 group-open/disclosure:rotate-90" />
        {label}
      </summary>
      <div className="space-y-2 pt-1">{children}</div>
    </details>
  );
}

/** Advice on which attributes to set. */
export const HowToRecord = ({ children }: { children: ReactNode }) => (
  <Disclosure label="How to record it">{children}</Disclosure>
);
