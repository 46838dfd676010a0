import { byWord } from '../../json/collections';
import { parseLiteral, structured } from '../../json/embedded';
import { asList, asObject, asText, isObject, type Json } from '../../json/value';
import { Attributes } from '../../trace/attributes';
import type { Payload } from '../../trace/content';
import type { SpanKind } from '../../trace/facts';
import { normalId } from '../../trace/ids';
import type { Span } from '../../trace/span';
import { NO_SPAN } from '../../trace/tree';
import type { Convention } from '../convention';
import { readPayload, textPayload } from '../messages/messages';
import { stopReason } from '../stop-reasons';
import { readUsage } from '../usage-object';

const KINDS = byWord<SpanKind>({
  workflow: 'workflow agentic.request agentic.turn',
  agent: 'agentic.invocation agent',
  handoff: 'agentic.delegation',
  tool: 'agentic.tool.invocation',
  model: 'inference inference.framework',
  retrieval: 'retrieval',
});
const PLUMBING = new Set(['inference.modelapi', 'embedding.modelapi', 'generic']);

const event = (span: Span, name: string) => span.events.find((found) => found.name === name)?.attributes ?? Attributes.NONE;

/** Okahu's export gathers the `entity.N.*` attributes in one list. */
const entity = (attributes: Attributes, number: number, key: string) =>
  attributes.text(`entity.${number}.${key}`) ?? asText(asObject(asList(attributes.json('entity'))[number - 1])[key]);

/** How Python prints a role of the Microsoft Agent Framework. */
const PRINTED_ROLE = /Role\(value=('\w+')\)/g;

function data(span: Span, side: 'input' | 'output'): readonly Json[] {
  const attributes = event(span, `data.${side}`);
  const value = ['input', 'Inputs', 'response', 'output'].map((key) => attributes.get(key)).find(Boolean);
  const listed = Array.isArray(value) ? value : parseLiteral(asText(value)?.replace(PRINTED_ROLE, '$1'));
  return Array.isArray(listed) && listed.every((item) => asText(item) || message(item)) ? listed : value ? [value] : [];
}

/** Monocle writes a message as `{role: content}`, and has shapes of its own for tool calls and their results. */
function message(item: Json): Json {
  const fields = asObject(structured(item));
  if (Array.isArray(fields.tools)) return { role: 'assistant', tool_calls: fields.tools };
  if (fields.tool_function) return { role: 'assistant', tool_calls: [{ ...fields, name: fields.tool_function }] };
  if (fields.call_id) return { ...fields, type: 'function_call_output' };
  const [entry, ...others] = Object.entries(fields);
  if (!entry || others.length > 0 || !/^(?:system|user|human|assistant|ai|model|tool)(?:Message)?$/i.test(entry[0])) return null;
  const [role, said] = entry;
  // The Microsoft Agent Framework's calls come as a list of texts in the assistant's name.
  const calls = asList(said).map((one) => asObject(structured(one)));
  if (calls.length > 0 && calls.every(({ tool_function }) => tool_function))
    return { role: 'assistant', tool_calls: calls.map((call) => ({ ...call, name: call.tool_function })) };
  return { role: role.replace('Message', '').toLowerCase(), content: isObject(said) ? [said] : said };
}

function conversation(items: readonly Json[]): Payload | undefined {
  const messages = items.map(message);
  return messages.length > 0 && !messages.includes(null) ? readPayload(messages) : undefined;
}

function payload(items: readonly Json[]): Payload | undefined {
  const values = items.map((item) => parseLiteral(asText(item)) ?? item);
  return conversation(items) ?? textPayload(values.length > 1 ? values : values[0]);
}

export const monocle: Convention = {
  name: 'Monocle',
  keys: /^monocle_apptrace\./,
  // Its `to_agent` states a hand-off, which the rule for home-made attributes only suspects.
  overrides: ['handoffCall'],
  describe(span, facts) {
    const { attributes } = span;
    const type = attributes.text('span.type') ?? '';
    // A CrewAI task has the type of the agent that it is given to.
    facts.kind ??= (span.name.startsWith('crewai.task.') ? undefined : KINDS.get(type)) ?? 'step';
    if (type === 'workflow') facts.runName ??= attributes.text('workflow.name');
    if (PLUMBING.has(type)) facts.plumbing ??= true;
    if (facts.kind === 'agent') facts.agent ??= entity(attributes, 1, 'name');
    if (facts.kind === 'tool') facts.tool ??= entity(attributes, 1, 'name');
    if (facts.kind === 'model') {
      const metadata = event(span, 'metadata');
      facts.model ??= entity(attributes, 2, 'name');
      facts.tokens ??= readUsage(Object.fromEntries(metadata.entries()), facts.model);
      facts.stopReason ??= stopReason(metadata.get('finish_reason'));
    }
    // The status only says "Error occurred"; what was raised stands in for the output.
    if (span.status === 'error') facts.error ??= { message: asText(data(span, 'output')[0]) };
  },
  link({ spans, facts, parent, after, find }, described) {
    for (const index of described) {
      const { attributes, traceId } = spans[index]!;
      const to = entity(attributes, 1, 'to_agent');
      if (to) facts[index]!.handoffCall = { to, kind: after[index]! > index + 1 ? 'delegate' : 'transfer' };
      const senderId = normalId(entity(attributes, 1, 'from_agent_span_id'));
      const span = senderId && facts[parent[index]!]?.kind === 'workflow' ? find(senderId, traceId) : NO_SPAN;
      if (span !== NO_SPAN) facts[index]!.sender ??= span;
    }
  },
  content(span, content, facts) {
    content.input ??= payload(data(span, 'input'));
    // An embedding's vector says nothing to a reader.
    if (span.status !== 'error' && !span.attributes.text('span.type')?.startsWith('embedding'))
      content.output ??= payload(data(span, 'output'));
    if (facts.kind === 'model') content.provider ??= entity(span.attributes, 1, 'type')?.replace('inference.', '');
  },
};
