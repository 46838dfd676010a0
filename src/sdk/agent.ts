import { context, createContextKey, trace, type Attributes, type Context, type Span } from '@opentelemetry/api';
import { RECORD } from '../record/attributes';
import type { Labels } from './labels';

export interface Agent {
  /** The agent's name in the graph. */
  id: string;
  role?: string;
}

/** On whose behalf code is running. It lives in the OpenTelemetry context, so concurrent work never shares it. */
export interface Scope {
  taskId?: string;
  /** Those that the task was given. */
  labels?: Labels;
  agent?: Agent;
  parentAgentId?: string;
}

const SCOPE = createContextKey('hopscope.scope');

const NO_SCOPE: Scope = {};
/** A framework that starts an agent of its own inside one of ours does not change our context, so its spans remember. */
const frameworkScopes = new WeakMap<Span, { scope: Scope; replaces: Scope }>();

const declaredScope = (within: Context) => (within.getValue(SCOPE) as Scope | undefined) ?? NO_SCOPE;

export function scopeOf(within: Context): Scope {
  const span = trace.getSpan(within);
  const framework = span && frameworkScopes.get(span);
  return framework?.replaces === declaredScope(within) ? framework.scope : declaredScope(within);
}

/** The scope of a span that is starting, which may name an agent itself. It then holds for the spans below. */
export function claimScope(span: Span, within: Context, agentName: unknown): Scope {
  const outer = scopeOf(within);
  const isOther = outer.agent && typeof agentName === 'string' && agentName !== outer.agent.id;
  const scope = isOther ? enter(outer, { id: agentName }) : outer;
  if (scope !== declaredScope(within)) frameworkScopes.set(span, { scope, replaces: declaredScope(within) });
  return scope;
}

export const withScope = (within: Context, scope: Scope): Context => within.setValue(SCOPE, scope);

/** The scope of an agent that starts inside `outer`. */
export const enter = (outer: Scope, { id, role }: Agent): Scope => ({
  taskId: outer.taskId,
  agent: { id, role },
  parentAgentId: outer.agent?.id === id ? outer.parentAgentId : outer.agent?.id,
});

export function scopeAttributes({ taskId, agent, parentAgentId }: Scope): Attributes {
  const fields = {
    [RECORD.taskId]: taskId,
    [RECORD.agentId]: agent?.id,
    [RECORD.agentRole]: agent?.role,
    [RECORD.parentAgentId]: parentAgentId,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** Gives one span, by default the active one, to an agent. */
export function setAgent(agent: Agent, span: Span | undefined = trace.getActiveSpan()): void {
  // An attribute cannot be unset, so the role of the agent around the span is overwritten.
  span?.setAttributes(scopeAttributes(enter(scopeOf(context.active()), { id: agent.id, role: agent.role ?? '' })));
}
