import { asList, asObject, asText, isObject, plainText, type Json, type JsonObject } from '../../json/value';
import { createSpan, type Span } from '../../trace/span';
import { byStart } from '../../trace/tree';
import { AttributeSet, attributesOf, filled, joined } from '../attribute-set';
import { perInput, type JsonFormat } from '../format';
import { spanTime } from '../notices';
import { usageAttributes } from './token-usage';

const OPERATION = 'gen_ai.operation.name';

/** The JavaScript SDK records a generation's whole reply, and the Python SDK only its messages. */
function modelCall(data: JsonObject): JsonObject {
  const first = asObject(asList(data.output)[0]);
  const reply = first.choices || first.object === 'response' ? first : asObject(data.response ?? data._response);
  const choices = asList(reply.choices).map(asObject);
  const messages = choices.map(({ message, finish_reason }) => ({ ...asObject(message), finish_reason }));
  const settings = Object.entries(asObject(data.model_config)).map(([key, value]) => [`gen_ai.request.${key}`, value]);
  const cutShort = asObject(reply.incomplete_details).reason;
  return {
    ...(Object.fromEntries(settings) as JsonObject),
    [OPERATION]: 'chat',
    'gen_ai.request.model': data.model,
    'gen_ai.response.model': reply.model,
    // Python gives every reply that is not from the Responses API this one id.
    'gen_ai.response.id': [data.response_id, reply.id].find((id) => id && id !== '__fake_id__' && id !== 'FAKE_ID'),
    'gen_ai.response.finish_reasons': filled(
      [...choices.map((choice) => choice.finish_reason), cutShort].filter(Boolean) as Json[],
    ),
    'gen_ai.system_instructions': reply.instructions,
    'gen_ai.input.messages': filled(data.input ?? data._input),
    'gen_ai.output.messages': filled(messages) ?? filled(reply.output ?? data.output),
    ...(usageAttributes(data.usage) ?? usageAttributes(reply.usage)),
  };
}

/** A span's name and attributes, by the type of its `span_data`. */
function describe(type: string, data: JsonObject): [name: string | undefined, attributes: JsonObject] {
  const name = asText(data.name);
  switch (type) {
    case 'agent':
      return [
        name,
        {
          [OPERATION]: 'invoke_agent',
          'gen_ai.agent.name': name,
          'openai.agents.handoffs': filled(data.handoffs),
          'openai.agents.tools': filled(data.tools),
        },
      ];
    case 'generation':
    case 'response':
      return [type, modelCall(data)];
    case 'function':
      return [
        name,
        {
          [OPERATION]: 'execute_tool',
          'gen_ai.tool.name': name,
          'gen_ai.tool.call.arguments': data.input,
          'gen_ai.tool.call.result': data.output,
          'openai.agents.mcp_data': data.mcp_data,
        },
      ];
    case 'handoff':
      return [
        data.to_agent ? `handoff to ${asText(data.to_agent)}` : type,
        { [OPERATION]: 'agent_handoff', 'gen_ai.handoff.from_agent': data.from_agent, 'gen_ai.handoff.to_agent': data.to_agent },
      ];
    case 'guardrail':
      return [
        name,
        { [OPERATION]: 'guardrail_check', 'gen_ai.guardrail.name': name, 'gen_ai.guardrail.triggered': data.triggered },
      ];
    case 'task':
      return [name, { [OPERATION]: 'invoke_workflow', ...usageAttributes(data.usage) }];
    case 'turn':
      return [`turn ${asText(data.turn) ?? ''}`.trim(), { [OPERATION]: 'agent_step', ...usageAttributes(data.usage) }];
    case 'custom': {
      const own = asObject(data.data);
      const inner = asText(own.sdk_span_type);
      return inner === 'task' || inner === 'turn' ? describe(inner, own) : [name, own];
    }
    default: {
      const { type: _, input, output, ...rest } = data;
      const own = Object.entries(rest).map(([key, value]) => [`openai.agents.${key}`, value]);
      return [name, { 'input.value': input, 'output.value': output, ...(Object.fromEntries(own) as JsonObject) }];
    }
  }
}

const hasUsage = (span: Span) => span.attributes.has('gen_ai.usage.input_tokens');

/** A `response` span is often exported without its tokens. A turn makes one model call, so the turn's tokens are that call's. */
const turnsOf = perInput((context) => {
  const turns = { usage: new Map<string, JsonObject | undefined>(), lastCall: new Map<string | undefined, Span>() };
  context.atInputEnd(() => {
    for (const [turnId, usage] of turns.usage) {
      const call = turns.lastCall.get(turnId);
      if (usage && call && !hasUsage(call)) context.emit({ ...call, attributes: joined(call.attributes, attributesOf(usage)) });
    }
  });
  return turns;
});

function noteTurn(span: Span, data: JsonObject, { usage, lastCall }: ReturnType<typeof turnsOf>): void {
  const operation = span.attributes.text(OPERATION);
  if (operation === 'agent_step') usage.set(span.spanId, usageAttributes(asObject(data.data ?? data).usage));
  const earlier = lastCall.get(span.parentId);
  if (operation === 'chat' && (!earlier || byStart(earlier, span) < 0)) lastCall.set(span.parentId, span);
}

const SPAN_FIELDS = new Set('object id span_id trace_id parent_id started_at ended_at span_data error'.split(' '));

/** What the SDK's trace processors export, in batches or one item to a line. */
export const openAiAgents: JsonFormat = {
  name: 'OpenAI Agents SDK',
  envelopeKeys: ['data', 'spans', 'items', 'traces'],
  recognises: (record) => isObject(record.span_data),
  read(record, context) {
    const data = asObject(record.span_data);
    const type = asText(data.type) ?? 'span';
    const [name, attributes] = describe(type, data);
    const span = createSpan(
      asText(record.trace_id) ?? '',
      asText(record.id ?? record.span_id) ?? '',
      name ?? type,
      spanTime(context, record.started_at),
      spanTime(context, record.ended_at),
    );
    span.parentId = asText(record.parent_id);
    // A trace processor of one's own may add fields.
    const added = Object.entries(record).filter(([key]) => !SPAN_FIELDS.has(key));
    span.attributes = new AttributeSet().addAll(attributes).addAll(Object.fromEntries(added), 'openai.agents.').build();
    if (record.error) {
      const { message = record.error, data: details } = asObject(record.error);
      span.status = 'error';
      span.statusMessage = [message, asObject(details).error ?? filled(details)].map(plainText).filter(Boolean).join(': ');
    }
    context.emit(span);
    noteTurn(span, data, turnsOf(context));
  },
  readEnvelope(trace, context) {
    const traceId = trace.object === 'trace' && asText(trace.id);
    if (!traceId) return;
    const attributes = new AttributeSet()
      .addAll({ 'gen_ai.workflow.name': trace.workflow_name, 'gen_ai.conversation.id': trace.group_id })
      .addAll(asObject(trace.metadata), 'openai.agents.metadata.');
    context.noteTrace(traceId, attributes.build());
  },
};
