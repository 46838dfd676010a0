import { byWord } from '../../json/collections';
import { structured } from '../../json/embedded';
import { textOf } from '../../json/text';
import { isLongerThan } from '../../json/undecoded';
import { asList, asObject, asText, isObject, isText, plainText, stringify, type Json, type JsonObject } from '../../json/value';
import type { Attributes } from '../attributes';
import { isOutline, OUTLINE_START } from '../payload-markers';
import { fields, id, keptFields, modelName, name, number, reduced, term, type Form, type FormOfField } from './forms';
import {
  billingIn,
  COWORKER_TOOL,
  crewRoleIn,
  currentAgentIn,
  finishFieldIn,
  isCoworkerFailure,
  managedAgentIn,
  possibleFailure,
  reportsError,
} from './payload-facts';

// The structure that some emitters record only inside a payload.

const COUNT =
  /^(?:_?(?:input|output|prompt|completion|total|cached?|read|write|creation|reasoning|thoughts|candidates|content|audio|text|image|accepted|rejected|prediction|ephemeral|5m|1h|tokens?|count|cost|details))+$/i;

/** Token counts or costs, with one level of details. */
export const counts: Form = fields((field) => (/details$/i.test(field) ? detailedCounts : countIn(field)));
const countIn: FormOfField = (field) => (field.length < 64 && COUNT.test(field) ? number : undefined);
const detailedCounts = fields(countIn);

/** An outline is read like the payload that it stands for, so the outline of an outline is the same text. */
function outline(value: Json, kept: JsonObject): Json | undefined {
  const written = stringify(kept);
  if (written === '{}') return undefined;
  const text = `${OUTLINE_START},${written.slice(1)}`;
  return isOutline(value) && asText(value) === text ? value : text;
}

const toolOf = (beside: Attributes) => beside.text('gen_ai.tool.name') ?? beside.text('tool.name') ?? '';
const nameIn = (value: Json | undefined, beside: Attributes) => (isText(value) ? name(value, beside) : undefined);

function finishReason(value: Json): string | undefined {
  const reason = finishFieldIn(value);
  return reason && /^[a-z_-]{1,32}$/i.test(reason) ? reason : undefined;
}

/** The fields of a LangChain message, which instrumentations wrap in several ways. */
function messageIn(recorded: JsonObject): JsonObject {
  const message = asObject(recorded.output ?? recorded);
  return [message.kwargs, message.data].find(isObject) ?? message;
}

function hasFailed(result: Json, beside: Attributes): boolean {
  if (COWORKER_TOOL.test(toolOf(beside)) && isCoworkerFailure(asText(result))) return true;
  const report = possibleFailure(result);
  if (!report) return false;
  const { status, tool_call_id } = messageIn(report);
  return reportsError(report) || (status === 'error' && tool_call_id !== undefined);
}

const ending = (value: Json, beside: Attributes): JsonObject => ({
  finish_reason: finishReason(value),
  isError: hasFailed(value, beside) || undefined,
});

/** Of a reply or a result: why the model stopped, or that the tool failed. */
export const outcome: Form = (value, beside) => outline(value, ending(value, beside));

/** Of a provider's response that a span records beside counts of its own, which may be fewer. */
export const billedResponse: Form = (value, beside) => {
  const { usage, model } = billingIn(value);
  return outline(value, {
    ...ending(value, beside),
    usage: usage && counts(usage, beside),
    model: model && modelName(model, beside),
  });
};

const MAX_MESSAGE_BYTES = 32_768;
const ROLES = byWord({ assistant: 'AIMessage AIMessageChunk', tool: 'ToolMessage' });

/** Of a LangChain message, where only that names the agent or the tool that it came from. */
export const signedMessage: Form = (value, beside) => {
  const recorded = asObject(isLongerThan(value, MAX_MESSAGE_BYTES) ? undefined : structured(value));
  const only =
    asList(recorded.messages).length === 1 ? asObject(asList(recorded.messages)[0]) : asObject(recorded.output ?? recorded);
  const role = isOutline(value) ? only.role : ROLES.get(asText(asList(only.id).at(-1)));
  const { name: signed, tool_calls } = messageIn(only);
  if (!isText(role) || !/^(?:assistant|tool)$/.test(textOf(role)) || !signed) return outcome(value, beside);
  const calls = asList(tool_calls).map((call) => ({ name: nameIn(asObject(call).name, beside) }));
  return outline(value, { ...ending(value, beside), role, name: nameIn(signed, beside), content: '', tool_calls: calls });
};

const CALLS_AGENT = /^(?:Agent|Task|(?:transfer|hand_?off)_to_agent|hand_?off|strands_structured_output)$/;
const TARGET = /\b(subagent_type|co_?worker|agent_name|agentName|agentId|to_agent)\\*["']:\s*\\*["']([^"'\\]+)/;

/** Of the input of a call that starts an agent: which agent. */
export const calledAgent: Form = (value, beside) => {
  if (beside.has('task_key')) {
    const role = beside.has('graph.node.id') ? undefined : crewRoleIn(asObject(structured(value)));
    return outline(value, { agent: role && { role: name(role, beside) } });
  }
  if (beside.has('smolagents.max_steps')) return outline(value, { agent_name: nameIn(managedAgentIn(value), beside) });
  if (beside.text('openinference.span.kind') === 'CHAIN')
    return outline(value, { current_agent_name: nameIn(currentAgentIn(value), beside) });
  const tool = toolOf(beside);
  const [, field, target] = ((CALLS_AGENT.test(tool) || COWORKER_TOOL.test(tool)) && TARGET.exec(plainText(value) ?? '')) || [];
  return field && target ? outline(value, { [field]: name(target, beside) }) : undefined;
};

const RESPONSE_FIELDS: [RegExp, Form][] = [
  [/^error_?code$/i, term],
  [/^usage_?metadata$/i, counts],
  [/^model$/, modelName],
];

/** Of a provider's whole response, where the span itself lacks its model or some of its tokens. */
export const response: Form = (value, beside) => {
  const formOf = (field: string) => RESPONSE_FIELDS.find(([pattern]) => pattern.test(field))?.[1];
  const kept = keptFields(asObject(structured(value)), formOf, beside);
  return outline(value, { finish_reason: finishReason(value), ...kept });
};

/** Of a merge's conflicts: which two spans disagreed. */
export const conflicts: Form = (value, beside) => {
  const parsed = structured(value);
  const isId = (item: Json | undefined) => item !== undefined && id(item, beside) === item;
  const pairOf = (recorded: Json): Json => {
    const entry = structured(recorded);
    const { a, b, spans } = asObject(entry);
    const pair = Array.isArray(entry) ? entry : asList(structured(spans));
    const [first, second] = [a ?? pair[0], b ?? pair[1]];
    return isId(first) && isId(second) ? { a: first, b: second } : {};
  };
  if (!isObject(parsed) && !Array.isArray(parsed)) return undefined;
  const isOneConflict = isObject(parsed) || (parsed.length === 2 && parsed.every(isId));
  return reduced(value, parsed, (isOneConflict ? [parsed] : parsed).map(pairOf));
};

/** Of a map from span id to reason: the ids, which may be the only record of what was excluded. */
export const exclusions: Form = (value) => {
  const parsed = structured(value);
  if (!isObject(parsed)) return undefined;
  const ids = Object.keys(parsed).filter((key) => /^(?:0x)?[\da-f-]{16,36}$/i.test(key));
  return ids.length > 0 ? reduced(value, parsed, Object.fromEntries(ids.map((key) => [key, null]))) : undefined;
};
