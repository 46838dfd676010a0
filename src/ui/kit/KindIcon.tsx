import {
  ArrowRightLeft,
  Bot,
  CircleDashed,
  Database,
  Dot,
  GitMerge,
  ShieldCheck,
  Sparkle,
  Workflow,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import type { SpanKind } from '../../trace/facts';
import { agentColour } from './Agent';

export const KIND_NAMES: Record<SpanKind, string> = {
  agent: 'agent turn',
  model: 'model call',
  tool: 'tool call',
  retrieval: 'retrieval',
  workflow: 'workflow',
  step: 'step',
  handoff: 'hand-off',
  merge: 'merge',
  guardrail: 'guardrail',
  other: 'span',
};

const ICONS: Record<SpanKind, LucideIcon> = {
  agent: Bot,
  model: Sparkle,
  tool: Wrench,
  retrieval: Database,
  workflow: Workflow,
  step: CircleDashed,
  handoff: ArrowRightLeft,
  merge: GitMerge,
  guardrail: ShieldCheck,
  other: Dot,
};

export function KindIcon({ kind, agent }: { kind: SpanKind; agent: number }) {
  const Icon = ICONS[kind];
  return (
    <Icon
      role="img"
      aria-label={KIND_NAMES[kind]}
      className="size-3.5 shrink-0"
      strokeWidth={kind === 'other' ? 5 : 2.2}
      style={{ color: agentColour(agent) }}
    />
  );
}
