import { randomUUID } from 'node:crypto';
import { context, SpanKind } from '@opentelemetry/api';
import { RECORD } from '../record/attributes';
import { enter, scopeOf, withScope, type Agent } from './agent';
import type { Received } from './carrier';
import type { Labels } from './labels';
import { hashOf } from './policy';
import { startDelivered } from './processors';
import { Step, written } from './step';

export interface Task extends Labels {
  goal: string;
  /** The run's title. The default is `task`. */
  name?: string;
  /** The default is a random one. */
  id?: string;
  /** Recorded, to be shown beside what was spent. Nothing enforces it. */
  budget?: { tokens?: number; usd?: number; seconds?: number };
}

/** What it takes to run a turn or a merge again. */
export interface Configuration {
  promptId?: string;
  model?: string;
  params?: Record<string, unknown>;
}

export interface Turn extends Agent, Configuration {
  /** Why this agent was chosen. */
  reason?: string;
  /** What it was given, after any rewriting. */
  payload?: unknown;
  /** What `extract` found in the message that starts this turn. */
  received?: Received;
  a2a?: { taskId?: string; state?: string; method?: string };
}

/** Records one run. `work` starts once the start record has been delivered, so that a crash cannot hide the task. */
export async function withTask<Result>(
  { goal, name = 'task', id = randomUUID(), budget, tenant, workflow }: Task,
  work: (task: Step) => Result,
): Promise<Awaited<Result>> {
  const task = new Step({
    name,
    within: withScope(context.active(), { ...scopeOf(context.active()), taskId: id, labels: { tenant, workflow } }),
    attributes: {
      'gen_ai.operation.name': 'invoke_workflow',
      [RECORD.taskGoal]: goal,
      [RECORD.budgetTokens]: budget?.tokens,
      [RECORD.budgetUsd]: budget?.usd,
      [RECORD.budgetSeconds]: budget?.seconds,
    },
  });
  await startDelivered(task.span);
  return await task.run(work);
}

/** Records one turn of an agent. Every span inside it carries the agent's fields. */
export function withAgent<Result>(turn: Turn, work: (turn: Step) => Result): Result {
  const { received, payload, a2a } = turn;
  const outer = received?.context ?? context.active();
  return new Step({
    name: `invoke_agent ${turn.id}`,
    kind: received ? SpanKind.CONSUMER : SpanKind.INTERNAL,
    within: withScope(outer, enter(scopeOf(outer), turn)),
    input: { key: RECORD.handoffPayload, value: payload },
    attributes: {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': turn.id,
      [RECORD.delegationReason]: turn.reason,
      [RECORD.taskDescriptionHash]: payload === undefined ? undefined : hashOf(written(payload)),
      [RECORD.promptId]: turn.promptId,
      [RECORD.modelId]: turn.model,
      [RECORD.modelParams]: turn.params,
      [RECORD.traceparent]: received?.traceparent,
      [RECORD.a2aTaskId]: a2a?.taskId,
      [RECORD.a2aTaskState]: a2a?.state,
      [RECORD.a2aMethod]: a2a?.method,
    },
  }).run(work);
}

/** Passes work from the current agent to another, and records that one's turn. */
export function handOff<Payload, Result>(
  { to, reason, payload }: { to: Agent & Configuration; reason: string; payload: Payload },
  work: (payload: Payload, turn: Step) => Result,
): Result {
  return withAgent({ ...to, reason, payload }, (turn) => work(payload, turn));
}
