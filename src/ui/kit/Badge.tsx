import type { ComponentProps, ReactNode } from 'react';
import type { Task } from '../../analysis/task';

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

const STATUSES: Record<Task['status'], [Tone, string]> = {
  completed: ['good', 'The root span ended without an error.'],
  failed: ['error', 'The root span ended with an error.'],
  stopped: ['warning', 'The run ended early, without an error.'],
  running: ['accent', 'The root span has not ended.'],
  incomplete: ['warning', 'Spans are missing from the trace, so how the run went is not known.'],
};

export function StatusBadge({ status }: { status: Task['status'] }) {
  const [tone, meaning] = STATUSES[status];
  return (
    <Badge tone={tone} title={meaning}>
      {status}
    </Badge>
  );
}

/** Errors are red unless the run is known to have got past them. One that it should not have passed is a detection. */
export const errorTone = (status: Task['status'] | undefined): Tone => (status === 'completed' ? 'neutral' : 'error');

export const BadgeButton = ({ tone, children, ...button }: { tone: Tone } & ComponentProps<'button'>) => (
  <button className="flex" {...button}>
    <Badge tone={tone}>{children}</Badge>
  </button>
);
