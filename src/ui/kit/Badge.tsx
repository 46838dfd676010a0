import type { ReactNode } from 'react';
import type { Evidence } from '../../trace/facts';

const TONES = {
  neutral: 'bg-chip text-muted',
  error: 'bg-error-soft text-error',
  warning: 'bg-warning-soft text-warning',
  good: 'bg-good-soft text-good',
  accent: 'bg-accent-soft text-accent',
};
export type Tone = keyof typeof TONES;

export function Badge({ tone = 'neutral', title, children }: { tone?: Tone; title?: string; children: ReactNode }) {
  return (
    <span
      title={title}
      className={`inline-block max-w-full min-w-0 truncate rounded px-1.5 py-px align-middle text-xs font-normal tracking-normal normal-case ${TONES[tone]}`}
    >
      {children}
    </span>
  );
}

const MEANING: Record<Evidence, string> = {
  recorded: 'The trace states this.',
  inferred: 'Hopscope worked this out from other spans.',
};

export const EvidenceBadge = ({ evidence }: { evidence: Evidence }) => (
  <Badge tone={evidence === 'inferred' ? 'accent' : 'neutral'} title={MEANING[evidence]}>
    {evidence}
  </Badge>
);
