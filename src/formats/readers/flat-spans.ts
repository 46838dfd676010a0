import { byWord } from '../../json/collections';
import { structured } from '../../json/embedded';
import { asList, asNumber, asObject, asText, isObject, isText, plainText, type Json, type JsonObject } from '../../json/value';
import { RECORD } from '../../record/attributes';
import type { Attributes } from '../../trace/attributes';
import { normalId } from '../../trace/ids';
import { createEvent, createSpan, NO_ORIGIN, type Origin, type Span, type SpanEvent, type SpanLink } from '../../trace/span';
import { fromAnyTime } from '../../trace/time';
import { AttributeSet, filled, snakeCased } from '../attribute-set';
import type { JsonFormat, RecordContext } from '../format';
import { logEvent } from '../otlp/logs';
import { isRemoteIn, otelKind, otelStatus, readOtelTags } from '../otlp/span-fields';
import { anyValue } from '../otlp/values';
import { FlatFields, type FieldName } from './flat-fields';
import { endOf, timeOf } from './flat-times';

/** The attribute that a record's own plain key stands for, in snake or camel case. */
const PLAIN_KEYS = byWord({
  'input.value': 'input inputs',
  'output.value': 'output outputs',
  'agent.name': 'agent',
  [RECORD.modelId]: 'model',
  'gen_ai.tool.name': 'tool_name',
  'gen_ai.usage.input_tokens': 'input_tokens prompt_tokens',
  'gen_ai.usage.output_tokens': 'output_tokens completion_tokens',
  'gen_ai.usage.cost': 'cost cost_usd',
  'session.id': 'session_id',
});

const OPERATIONS = byWord({
  chat: 'llm llm_call model model_call chat generation',
  execute_tool: 'tool tool_call function execute_tool',
  invoke_agent: 'agent agent_turn turn invoke_agent',
  retrieval: 'retrieval retriever',
});
const OPENINFERENCE_KIND = /^(?:LLM|CHAIN|TOOL|AGENT|RETRIEVER|EMBEDDING|RERANKER|GUARDRAIL|EVALUATOR|PROMPT)$/;
const FAILED = /^(?:fail(?:ed|ure)?|errored)$/i;
const SUCCEEDED = /^(?:success|succeeded|completed)$/i;
const STANDARD_VALUES: [FieldName, RegExp][] = [
  ['kind', /^\d$|^[A-Z_]+$|(?:[Ii]nternal|[Ss]erver|[Cc]lient|[Pp]roducer|[Cc]onsumer)$|^SpanKind/],
  ['status', /^\d$|(?:unset|ok|error)$/i],
  ['type', /^$/],
  ['context', /^$/],
];
const COLUMN_PREFIX = 'attributes.';

const fieldsOf = (value: Json | undefined) => new FlatFields(asObject(value));
const listOf = (value: Json | undefined) => asList(structured(value));

/** Python prints a missing id as `None`. */
const idOf = (value: Json | undefined) => (value === 'None' || value === 'null' ? undefined : normalId(value));

/** Inside a span context, Python keeps ids as integers. */
function contextId(context: FlatFields, field: 'traceId' | 'spanId'): string | undefined {
  const value = context.get(field);
  const digits = field === 'traceId' ? 32 : 16;
  const text = asText(value) ?? '';
  const isInteger = /^\d+$/.test(text) && (typeof value !== 'string' || text.length > digits);
  return idOf(isInteger ? BigInt(text).toString(16).padStart(digits, '0') : value);
}

/** Takes a map, JSON text of one, or a list of pairs as OTLP, Go or JavaScript write them. */
function addAttributes(attributes: AttributeSet, recorded: Json | undefined): AttributeSet {
  const value = structured(recorded);
  for (const item of asList(value)) {
    const pair = asObject(item);
    const [key, field] = Array.isArray(item)
      ? item
      : [pair.key ?? pair.Key, pair.Key ? asObject(pair.Value).Value : anyValue(pair.value)];
    attributes.add(asText(key) ?? '', field);
  }
  return attributes.addAllNested(asObject(value));
}

const readAttributes = (recorded: Json | undefined): Attributes => addAttributes(new AttributeSet(), recorded).build();

/** Adds the keys of a record that are attributes, as the run record's are. */
export function readPlainFields(record: JsonObject, attributes: AttributeSet, keys = Object.keys(record)): void {
  for (const key of keys) {
    const value = record[key];
    const name = PLAIN_KEYS.get(snakeCased(key));
    const isLevel = isObject(value) && (!name?.endsWith('.value') || 'hash' in value || 'ref' in value || 'mime_type' in value);
    if (name && !isLevel) attributes.add(name, value);
    else attributes.addNested(key.startsWith(COLUMN_PREFIX) ? key.slice(COLUMN_PREFIX.length) : key, value);
  }
}

/** Gives a home-made `type` or `kind` its meaning. A store's own coarse column, which comes with a resource, gets none. */
function addOperation(fields: FlatFields, attributes: AttributeSet): void {
  const type = asText(fields.get('type') ?? fields.get('kind'))
    ?.trim()
    .toLowerCase();
  const operation = fields.get('resource') ? undefined : OPERATIONS.get(type ?? '');
  attributes.add('gen_ai.operation.name', operation);
  if (operation === 'invoke_agent' && !attributes.keys().some((key) => /agent[._](?:name|id)$/.test(key)))
    attributes.add('gen_ai.agent.name', fields.get('name'));
}

/** Datadog keeps a span's attributes in two maps, and its `resource` is a text that says what the span does. */
const DATADOG_TAGS = ['meta', 'metrics'];
const isDatadog = (record: JsonObject) => isText(record.resource) && DATADOG_TAGS.some((key) => isObject(record[key]));

/** Backends that descend from OpenTracing call attributes tags, and keep the status among them. A home-made tag has no dot. */
const hasOtelTags = (record: JsonObject) => Object.keys(asObject(record.tags)).some((key) => key.includes('.'));

function spanAttributes(record: JsonObject, fields: FlatFields, hasEnd: boolean): Attributes {
  const attributes = addAttributes(new AttributeSet(), fields.get('attributes'));
  const tags = isDatadog(record) ? DATADOG_TAGS : hasOtelTags(record) ? ['tags'] : [];
  for (const key of tags) attributes.addAll(asObject(record[key]));
  if (tags === DATADOG_TAGS) attributes.add('resource.name', record.resource);
  readPlainFields(
    record,
    attributes,
    fields.rest.filter((key) => !tags.includes(key)),
  );
  // A duration that gave no end stays an attribute, which the run's notices then name.
  if (!hasEnd) attributes.add(fields.key('duration') ?? '', fields.get('duration'));
  attributes.add(RECORD.errorCode, asObject(fields.get('error')).code);
  // A home-made record may use one of these keys for something of its own.
  for (const [field, isStandard] of STANDARD_VALUES) {
    const text = asText(fields.get(field));
    if (text && !isStandard.test(text)) attributes.add(fields.key(field)!, text);
  }
  const kind = asText(fields.get('kind')) ?? '';
  // Phoenix moves this attribute into a field of its own.
  if (OPENINFERENCE_KIND.test(kind)) attributes.add('openinference.span.kind', kind);
  else addOperation(fields, attributes);
  return attributes.build();
}

function readEvents(fields: FlatFields, context: RecordContext): SpanEvent[] {
  const [times, attributes] = [listOf(fields.get('eventTimes')), listOf(fields.get('eventAttributes'))];
  const events = listOf(fields.get('events')).map(fieldsOf);
  return [
    ...events.map((event) =>
      createEvent(asText(event.get('name')) ?? '', timeOf(event, 'start', context), readAttributes(event.get('attributes'))),
    ),
    ...listOf(fields.get('eventNames')).map((name, at) =>
      createEvent(asText(name) ?? '', fromAnyTime(times[at]), readAttributes(attributes[at])),
    ),
  ];
}

function idsOf(fields: FlatFields): { traceId: string; spanId: string } {
  const context = fieldsOf(fields.get('context'));
  return {
    traceId: idOf(fields.get('traceId')) ?? contextId(context, 'traceId') ?? '',
    spanId: idOf(fields.get('spanId')) ?? contextId(context, 'spanId') ?? idOf(fields.get('id')) ?? '',
  };
}

function readLinks(fields: FlatFields, ownTraceId: string): SpanLink[] {
  const [traceIds, attributes] = [listOf(fields.get('linkTraceIds')), listOf(fields.get('linkAttributes'))];
  const columns = listOf(fields.get('linkSpanIds')).map((spanId, at) => ({
    spanId,
    traceId: traceIds[at],
    attributes: attributes[at],
  }));
  return [...listOf(fields.get('links')), ...columns].map((item) => {
    const link = fieldsOf(isObject(item) ? item : { spanId: item });
    const { traceId, spanId } = idsOf(link);
    return { traceId: traceId || ownTraceId, spanId, attributes: readAttributes(link.get('attributes')) };
  });
}

function readOrigin(fields: FlatFields): Origin {
  const [resource, service, scope] = [fields.get('resource'), fields.get('service'), fields.get('scope')];
  if (!resource && !service && !scope) return NO_ORIGIN;
  const attributes = addAttributes(
    new AttributeSet(),
    fieldsOf(resource).get('attributes') ?? asObject(resource)._rawAttributes ?? resource,
  );
  return {
    resource: attributes.add('service.name', asText(service)).build(),
    scope: asText(scope) ?? asText(fieldsOf(scope).get('name')) ?? '',
  };
}

function readStatus(span: Span, record: JsonObject, fields: FlatFields): void {
  const status = asObject(record.status ?? record.Status);
  const code = isObject(fields.get('status'))
    ? (status.code ?? status.Code ?? fieldsOf(status).get('status'))
    : fields.get('status');
  const error = fields.get('error') === 'None' ? undefined : filled(fields.get('error'));
  const cause = error === true ? undefined : plainText(asObject(error).message ?? (error || undefined));
  const message = asText(fields.get('statusMessage') ?? status.message ?? status.description ?? status.Description);
  const word = asText(code) ?? '';
  span.status = error || FAILED.test(word) ? 'error' : SUCCEEDED.test(word) ? 'ok' : otelStatus(code);
  span.statusMessage = message === undefined || message === 'None' ? cause : message;
}

/** The SDKs number span kinds from 0, and OTLP, Go and ClickHouse from 1. */
function readKind(fields: FlatFields) {
  const number = asNumber(fields.get('kind'));
  const isSdkNumber = number !== undefined && fields.key('kind') === 'kind' && !/nano/i.test(fields.key('start') ?? '');
  return otelKind(isSdkNumber ? number + 1 : fields.get('kind'));
}

/** One span from a record that spells its fields in any of the ways that `FlatFields` knows. */
export function flatSpan(record: JsonObject, context: RecordContext): Span {
  const fields = new FlatFields(record);
  const { traceId, spanId } = idsOf(fields);
  const start = timeOf(fields, 'start', context);
  const span = createSpan(traceId, spanId, asText(fields.get('name')) ?? '', start, endOf(fields, start, context));
  const parent = fields.get('parent');
  const count = (field: FieldName) => asNumber(fields.get(field)) ?? 0;
  span.parentId = idOf(fields.get('parentId')) ?? (isObject(parent) ? contextId(fieldsOf(parent), 'spanId') : idOf(parent));
  const isRemote = asObject(parent).isRemote ?? asObject(parent).is_remote;
  span.isParentRemote = typeof isRemote === 'boolean' ? isRemote : isRemoteIn(fields.get('flags'));
  span.attributes = spanAttributes(record, fields, !Number.isNaN(span.end));
  // Some exports leave the kind out. Only a server knows the route of a request.
  span.otelKind = readKind(fields) ?? (span.attributes.has('http.route') ? 'server' : undefined);
  span.name ||= span.attributes.text(RECORD.agentId) ?? asText(fields.get('type')) ?? '';
  span.events = readEvents(fields, context);
  span.links = readLinks(fields, traceId);
  span.origin = readOrigin(fields);
  span.traceState = asText(fields.get('traceState'));
  span.dropped = count('droppedAttributes') + count('droppedEvents') + count('droppedLinks');
  readStatus(span, record, fields);
  if (hasOtelTags(record) && fields.key('status') === undefined && span.status === 'unset') readOtelTags(span);
  return span;
}

/** A log record as an SDK's console exporter or ClickHouse's logs table has it. */
function flatLog(record: JsonObject, context: RecordContext): Span {
  const fields = new FlatFields(record);
  const { traceId, spanId } = idsOf(fields);
  const event = logEvent({
    name: asText(record.event_name ?? record.eventName ?? record.EventName),
    time: timeOf(fields, 'start', context),
    attributes: readAttributes(fields.get('attributes')),
    body: record.body ?? record.Body,
    severity: asText(fields.get('severity')),
  });
  return { ...createSpan(traceId, spanId, ''), isFragment: true, events: [event] };
}

const isLog = (record: JsonObject) =>
  ('body' in record || 'Body' in record) && Object.keys(record).some((key) => /^severity_?(?:text|number)$/i.test(key));

const readRecord = (record: JsonObject, context: RecordContext) => (isLog(record) ? flatLog : flatSpan)(record, context);

const TREE_KEYS = ['parent_id', 'parentId', 'parent_span_id', 'parentSpanId', 'parent', 'children', RECORD.agentId];
const LIST_KEYS = ['spans', 'children', 'child_spans'];
/** A home-made record may keep a tool's result under one of these, so what lies there must look fully like a span. */
const GENERIC_KEYS = ['data', 'trace', 'traces', 'result', 'results', 'rows', 'items', 'records'];

function isSpan(record: JsonObject, key: string | undefined): boolean {
  const fields = new FlatFields(record);
  const context = fieldsOf(fields.get('context'));
  const has = (field: FieldName) => (fields.key(field) ?? context.key(field)) !== undefined;
  const isTimed = has('start') || has('end');
  if (GENERIC_KEYS.includes(key!) && !(isTimed && (has('traceId') || RECORD.agentId in record))) return false;
  if (has('spanId')) return isTimed || has('name') || has('parentId') || RECORD.agentId in record;
  // Traces, scores and messages have an `id` and a time too.
  if (!has('id') || ['role', 'spans', 'observations'].some((other) => other in record)) return false;
  const isInTree = LIST_KEYS.includes(key!) || TREE_KEYS.some((other) => other in record);
  return isInTree
    ? isTimed || RECORD.agentId in record
    : has('traceId') && has('name') && has('start') && (has('end') || has('duration'));
}

export const flatSpans: JsonFormat = {
  name: 'Phoenix, OpenTelemetry SDK dumps, ClickHouse rows, flat span lists',
  envelopeKeys: [...LIST_KEYS, ...GENERIC_KEYS],
  recognises: (record, context) => isLog(record) || isSpan(record, context.keyIn(0)),
  read: (record, context) => context.emit(readRecord(record, context)),
};

/** For records under keys that no format knows, where neither a schema of spans nor a tool's data may pass. */
export const surelyFlatSpans: JsonFormat = {
  ...flatSpans,
  recognises(record) {
    const fields = new FlatFields(record);
    return idsOf(fields).traceId !== '' && fields.key('attributes') !== undefined && (isLog(record) || isSpan(record, undefined));
  },
};
