import { byWord } from '../../json/collections';
import { asNumber, asObject, asText, type Json } from '../../json/value';
import type { SpanKind } from '../../trace/facts';
import type { Convention } from '../convention';
import { addExchange, addParameters, describeOutcome } from '../messages/exchange';
import { readTools } from '../messages/tool-definitions';
import { readUsage } from '../usage-object';

const KINDS = byWord<SpanKind>({
  agent: 'AGENT',
  model: 'LLM CHAT_MODEL EMBEDDING',
  tool: 'TOOL',
  retrieval: 'RETRIEVER RERANKER MEMORY',
  workflow: 'WORKFLOW',
  step: 'TASK CHAIN PARSER',
  guardrail: 'GUARDRAIL EVALUATOR',
});

/** Over OTLP every value arrives JSON-encoded, so a name has quotes around it. */
const word = (value: Json | undefined) => asText(value)?.replace(/^"|"$/g, '');

export const mlflow: Convention = {
  name: 'MLflow',
  keys: /^mlflow\.span/,
  describe({ attributes, name }, facts) {
    facts.kind ??= KINDS.get(word(attributes.get('mlflow.spanType')));
    // Some releases number the spans that share a name.
    const called = word(attributes.get('mlflow.spanFunctionName'));
    const unnumbered = called && name.replace(/_\d+$/, '') === called ? called : name;
    if (facts.kind === 'tool') facts.tool ??= unnumbered;
    if (facts.kind === 'agent') {
      // CrewAI's agents all have the span name `Agent.execute_task`.
      facts.agent ??= word(attributes.get('role'));
      facts.fallbackName ??= unnumbered;
    }
    facts.model ??= word(attributes.get('mlflow.llm.model'));
    // Older releases name the model only among the call's parameters, or in its response.
    if (facts.kind === 'model')
      facts.model ??= word(attributes.get('model')) ?? asText(asObject(attributes.json('mlflow.spanOutputs')).model);
    facts.tokens ??= readUsage(attributes.get('mlflow.chat.tokenUsage'), facts.model);
    facts.costUsd ??= asNumber(asObject(attributes.json('mlflow.llm.cost')).total_cost);
    describeOutcome(facts, attributes.get('mlflow.spanOutputs'));
  },
  content({ attributes }, content, facts) {
    content.provider ??= word(attributes.get('mlflow.llm.provider'));
    content.tools ??= readTools(attributes.get('mlflow.chat.tools'));
    addParameters(content, attributes.get('invocation_params'));
    addExchange(content, facts, attributes.get('mlflow.spanInputs'), attributes.get('mlflow.spanOutputs'));
  },
};
