import { structured } from '../json/embedded';
import { plainText } from '../json/stringify';
import { asNumber, asObject, asText } from '../json/value';
import type { Attributes } from '../trace/attributes';
import type { Budget } from '../trace/content';
import { parseTraceparent } from '../trace/ids';
import type { Span, SpanRef } from '../trace/span';
import { redactedFields } from '../trace/text-list';
import type { Convention } from './convention';
import { addTexts, tokenFields } from './fields';
import { isMerge, readMerge } from './merge-record';
import { recordField } from './record-fields';
import { stopReason } from './stop-reasons';

const goal = recordField('task.goal');
const taskMark = recordField('task.goal', 'budget.tokens', 'budget.usd', 'budget.seconds');
const [budgetTokens, budgetUsd, budgetSeconds] = [
  recordField('budget.tokens'),
  recordField('budget.usd'),
  recordField('budget.seconds'),
];
const reason = recordField('delegation.reason');
const payload = recordField('handoff.payload');
const turnMark = recordField('handoff.payload', 'delegation.reason');
const stop = recordField('stop.reason');
const errorCode = recordField('error.code');
const model = recordField('merge.model_id');
const modelParameters = recordField('merge.model_params');
const tokens = tokenFields({ input: ['tokens_in'], output: ['tokens_out'] });

const REFERENCES = Object.entries({
  'Task id': recordField('task.id', 'x-quanta-task-id'),
  'Task description hash': recordField('task_description_hash'),
  'Prompt id': recordField('merge.prompt_id'),
  'Input hash': recordField('input.hash'),
  'Input reference': recordField('input.ref'),
  'Output hash': recordField('output.hash'),
  'Output reference': recordField('output.ref'),
  'A2A task id': recordField('a2a.task.id', 'a2a.task_id'),
  'A2A task state': recordField('a2a.task.state'),
  'A2A method': recordField('a2a.method', 'a2a.method.name'),
  'Replay of': recordField('replay.of'),
  'Replay kind': recordField('replay.kind'),
  'Original output hash': recordField('replay.original_hash'),
  traceparent: recordField('traceparent'),
});

/** The sender's context, which a turn records so that it can be joined to it after headers were lost. */
export const receivedContext = (span: Span): SpanRef | undefined => parseTraceparent(span.attributes.text('traceparent'));

function readBudget(attributes: Attributes): Budget | undefined {
  const budget = {
    tokens: asNumber(budgetTokens(attributes)),
    usd: asNumber(budgetUsd(attributes)),
    seconds: asNumber(budgetSeconds(attributes)),
  };
  return Object.values(budget).some((limit) => limit !== undefined) ? budget : undefined;
}

export const runRecord: Convention = {
  name: 'Run record',
  keys: /^(?:(?:task|budget|agent|parent|delegation|handoff|prompt|model|a2a|stop|tokens|merge|selected|excluded|exclusion|replay)[._]|(?:in|out)put[._](?:hash|ref)$|error[._]code$|traceparent$|redacted$|x-quanta-)/,
  describe(span, facts) {
    const { attributes } = span;
    if (isMerge(attributes)) facts.kind ??= 'merge';
    if (taskMark(attributes) !== undefined) facts.isTask = true;
    // An id stands in for a name only where there is no name.
    if (!attributes.has('gen_ai.agent.name'))
      facts.agent ??= attributes.text('agent_id') ?? attributes.text('x-quanta-agent-name');
    facts.agentId ??= attributes.text('agent_id');
    facts.parentAgent ??= attributes.text('parent_agent_id');
    facts.role ??= attributes.text('agent_role');
    facts.receivedFrom ??= receivedContext(span);
    facts.model ??= asText(model(attributes));
    facts.tokens ??= tokens(attributes);
    facts.stopReason ??= stopReason(stop(attributes));
    if (turnMark(attributes) !== undefined) facts.recordsHandoff = true;
    const code = asText(errorCode(attributes));
    if (code) facts.error ??= { code };
  },
  content({ attributes }, content, facts) {
    content.goal ??= plainText(goal(attributes));
    content.budget ??= readBudget(attributes);
    content.delegationReason ??= plainText(reason(attributes));
    content.handoffPayload ??= plainText(payload(attributes));
    if (facts.kind === 'merge') content.merge ??= readMerge(attributes);
    if (attributes.has('redacted')) content.redacted ??= redactedFields(attributes);
    addTexts(content.settings, Object.entries(asObject(structured(modelParameters(attributes)))));
    addTexts(
      content.references,
      REFERENCES.map(([label, read]) => [label, read(attributes)]),
    );
  },
};
