import { FileCheck, Gavel, Replace, RotateCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { SpanDetail } from '../../api/span';
import { deferred } from '../kit/deferred';
import { useHome, useRun } from '../state/hooks';
import { JudgedSpan } from './judge/JudgedResults';

type Detail = Pick<SpanDetail, 'key' | 'kind' | 'agent' | 'output'>;

const ACTIONS = [
  {
    label: 'Replay…',
    hint: 'Run this model call again on its recorded input',
    Icon: RotateCw,
    applies: ({ kind }: Detail) => kind === 'model',
    Dialog: deferred(() => import('./ReplayDialog')),
  },
  {
    label: 'Substitute…',
    hint: 'Correct this output, and run again the model calls that consumed it',
    Icon: Replace,
    applies: ({ output }: Detail) => output !== undefined,
    Dialog: deferred(() => import('./SubstituteDialog')),
  },
  {
    label: 'Judge…',
    hint: 'Have a model judge this turn',
    Icon: Gavel,
    applies: ({ kind, agent }: Detail, agents: number) => agent >= 0 && agents > 1 && (kind === 'agent' || kind === 'model'),
    Dialog: deferred(() => import('./judge/JudgeDialog')),
  },
  {
    label: 'Eval case…',
    hint: 'Export this turn as a test case',
    Icon: FileCheck,
    applies: ({ kind, agent }: Detail) => agent >= 0 && (kind === 'agent' || kind === 'model'),
    Dialog: deferred(() => import('./evals/EvalDialog')),
  },
];

/** The ways to test a suspicion about a span, and what the judge has said of it. `children` stand in the same row. */
export function SpanActions({ detail, children }: { detail: Detail; children: ReactNode }) {
  const agents = useRun().summary.agents.length;
  const [open, setOpen] = useState<{ action: (typeof ACTIONS)[number]; spanKey: string }>();
  const isApp = useHome() === 'app';
  const offered = ACTIONS.filter(({ applies }) => isApp && applies(detail, agents));
  return (
    <>
      <div className="flex flex-wrap gap-1.5">
        {children}
        {offered.length > 0 && (
          <div role="group" aria-label="Test this step" className="contents">
            {offered.map((action) => (
              <button
                key={action.label}
                title={action.hint}
                className="control h-6 gap-1 px-1.5 text-xs"
                onClick={() => setOpen({ action, spanKey: detail.key })}
              >
                <action.Icon aria-hidden className="size-3 text-muted" />
                {action.label}
              </button>
            ))}
          </div>
        )}
      </div>
      {open?.spanKey === detail.key && (
        <open.action.Dialog spanKey={detail.key} close={() => setOpen(undefined)} fallback={<></>} />
      )}
      <JudgedSpan spanKey={detail.key} />
    </>
  );
}
