import { asObject, asText, plainText, type JsonObject } from '../../json/value';
import { normalId } from '../../trace/ids';
import { createSpan } from '../../trace/span';
import { AttributeSet, filled, snakeCased } from '../attribute-set';
import type { JsonFormat } from '../format';
import { spanTime } from '../notices';
import { usageAttributes } from './token-usage';

/** What Mastra's OpenTelemetry exporter writes under the GenAI names, by the type of the span. */
function genAiAttributes(type: string, record: JsonObject, own: JsonObject): JsonObject {
  const entity = record.entityName ?? record.entityId;
  if (type === 'agent_run')
    return {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': entity ?? own.agentId,
      'gen_ai.agent.id': record.entityId,
    };
  if (type.endsWith('tool_call'))
    return {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': entity ?? own.toolId,
      'gen_ai.tool.call.id': own.toolCallId,
    };
  const settings = Object.entries(asObject(own.parameters)).map(([key, value]) => [`gen_ai.request.${snakeCased(key)}`, value]);
  return {
    ...(Object.fromEntries(settings) as JsonObject),
    'gen_ai.operation.name': type === 'model_inference' ? 'chat' : type,
    'gen_ai.request.model': own.model,
    'gen_ai.response.model': own.responseModel,
    'gen_ai.provider.name': own.provider,
    'gen_ai.response.finish_reasons': own.finishReason,
    ...usageAttributes(own.usage),
  };
}

/** Spans as Mastra's own store keeps them, which is how its server and Studio give them out. */
export const mastra: JsonFormat = {
  name: 'Mastra',
  envelopeKeys: ['spans', 'trace', 'traces', 'data'],
  recognises: (record) =>
    record.spanId !== undefined && 'isEvent' in record && 'startedAt' in record && asText(record.spanType) !== undefined,
  read(record, context) {
    // Earlier releases call a model an LLM.
    const type = asText(record.spanType)!.replace(/^llm_/, 'model_');
    const start = spanTime(context, record.startedAt);
    const span = createSpan(
      normalId(record.traceId) ?? '',
      normalId(record.spanId) ?? '',
      asText(record.name) ?? type,
      start,
      spanTime(context, record.endedAt) ?? (record.isEvent === true ? start : undefined),
    );
    const { usage: _, ...own } = asObject(record.attributes);
    const fields = Object.entries({ ...own, input: filled(record.input), output: record.output });
    span.parentId = normalId(record.parentSpanId);
    span.attributes = new AttributeSet()
      .add('mastra.span.type', type)
      .addAll(genAiAttributes(type, record, asObject(record.attributes)))
      .addAll(Object.fromEntries(fields.map(([key, value]) => [snakeCased(key), value])), `mastra.${type}.`)
      .addAll(asObject(record.metadata), 'mastra.metadata.')
      .add('gen_ai.conversation.id', record.threadId)
      .build();
    const error = filled(record.error);
    if (error) [span.status, span.statusMessage] = ['error', plainText(asObject(error).message ?? error)];
    context.emit(span);
  },
};
