import type { Facts } from '../../trace/facts';
import type { Convention } from '../convention';

const plumbing = (facts: Facts) => void Object.assign(facts, { kind: 'step', plumbing: true });

/** A pattern for the start of a span's name, and what it means. `named` is the pattern's group. */
const RULES: [RegExp, (facts: Facts, named: string | undefined) => void][] = [
  // Google ADK sets a span's attributes once its call has returned, so a failed call has only a name.
  [/execute_tool \(merged/, plumbing],
  [/execute_tool ./, (facts) => void (facts.kind ??= 'tool')],
  [/call_llm$/, (facts) => void (facts.kind ??= 'model')],
  [/agent_run \[(.+)\]$/, (facts, agent) => void Object.assign(facts, { kind: 'agent', agent })],
  // A Bedrock supervisor's call of a collaborator.
  [/agent_collaborator\[(.+)\]$/, (facts, agent) => void Object.assign(facts, { kind: 'agent', agent })],
  [/invocation(?: \[.+\])?$/, (facts) => void (facts.kind ??= 'workflow')],
  [/crewai\.workflow$/, (facts) => void (facts.kind = 'workflow')],
  // LangChain's wiring.
  [/(?:workflow |execute_task )?(?:Runnable[A-Z]|Channel(?:Write|Read)|Branch<|__start__|__end__|_write$)/, plumbing],
  [/(?:execute_task )?\w*(?:PromptTemplate|OutputParser|ToolsParser)(?:\.task)?$/, plumbing],
  // LlamaIndex types this as a model call, though it only builds the request.
  [/\w+\._prepare_chat_with_tools$/, plumbing],
  // LangSmith's integration for the Claude Agent SDK.
  [/claude\.conversation$/, (facts) => void (facts.kind = 'agent')],
  // CrewAI's product analytics.
  [/(?:Crew Created|Task Created|Task Execution|Tool (?:Repeated )?Usage(?: Error)?|Flow (?:Creation|Execution))$/, plumbing],
  // One span per chunk of an ASGI request or reply.
  [/[A-Z]+ \S+ http (?:send|receive)$/, plumbing],
  // The A2A Python SDK traces every method of its queues and handlers.
  [/a2a\.(?:server|client|utils)\./, plumbing],
];
const ANY_RULE = new RegExp(`^(?:${RULES.map(([pattern]) => pattern.source).join('|')})`);
const ANCHORED = RULES.map(([pattern, apply]) => [new RegExp(`^${pattern.source}`), apply] as const);

/** Spans that only their name identifies. */
export const spanNames: Convention = {
  name: 'Span names',
  // The run record's `agent_id` may be that of the agent around the one that a span's name gives.
  overrides: ['kind', 'agent'],
  describe({ name }, facts) {
    if (!ANY_RULE.test(name)) return;
    const [pattern, apply] = ANCHORED.find(([rule]) => rule.test(name))!;
    apply(facts, pattern.exec(name)![1]);
  },
};
