import { asList, asNumber, asObject, asText, type Json, type JsonObject } from '../../json/value';
import { Attributes } from '../../trace/attributes';
import { normalId } from '../../trace/ids';
import { createEvent, createSpan, type Origin, type Span, type SpanEvent, type SpanLink } from '../../trace/span';
import { fromMicros } from '../../trace/time';
import { perHolder, type JsonFormat, type RecordContext } from '../format';
import { noteJaegerWarnings } from '../notices';
import { readOtelTags, scopeTag } from '../otlp/span-fields';
import { exactInteger, pairAttributes } from '../otlp/values';

const tagValue = ({ type, value = null }: JsonObject) => (type === 'int64' ? exactInteger(value) : value);
const readTags = (tags: Json | undefined) => pairAttributes(tags, tagValue);

// Jaeger drops an id's leading zeros, so the same span would otherwise differ from its OTLP copy.
const spanId = (value: Json | undefined) => normalId(value)?.padStart(16, '0');
function traceId(value: Json | undefined): string {
  const id = normalId(value) ?? '';
  return id.length > 16 ? id.padStart(32, '0') : id;
}

function readLog(log: Json): SpanEvent {
  const { timestamp, fields } = asObject(log);
  const attributes = readTags(fields);
  return createEvent(attributes.text('event') ?? 'log', fromMicros(timestamp), attributes);
}

function readProcess(process: Json | undefined): Attributes {
  const { serviceName, tags } = asObject(process);
  return Attributes.of([['service.name', serviceName], ...readTags(tags).entries()]);
}

/** A trace's origins by process id and scope. Its `processes` come after its spans. */
const originsOf = perHolder((trace, context) => {
  const origins = new Map<string, Map<string, Origin>>();
  context.atEnd(() => {
    for (const [processId, byScope] of origins) {
      const resource = readProcess(asObject(trace.processes)[processId]);
      for (const origin of byScope.values()) origin.resource = resource;
    }
  });
  return origins;
});

function originOf(record: JsonObject, scope: string, context: RecordContext): Origin {
  const origins = originsOf(context);
  if (record.process || !origins) return { resource: readProcess(record.process), scope };
  const processId = asText(record.processID) ?? '';
  if (!origins.has(processId)) origins.set(processId, new Map());
  const byScope = origins.get(processId)!;
  if (!byScope.has(scope)) byScope.set(scope, { resource: Attributes.NONE, scope });
  return byScope.get(scope)!;
}

/** The parent is the first CHILD_OF in the same trace, else the first reference in it, as in Jaeger's own UI. */
function readReferences(span: Span, references: readonly Json[]): void {
  const links: SpanLink[] = [];
  for (const item of references) {
    const { refType, traceID, spanID } = asObject(item);
    const link = { traceId: traceId(traceID) || span.traceId, spanId: spanId(spanID) ?? '', attributes: Attributes.NONE };
    if (span.parentId === undefined && refType === 'CHILD_OF' && link.traceId === span.traceId)
      span.parentId = link.spanId || undefined;
    else links.push(link);
  }
  if (links.length === 0) return;
  span.links = links;
  span.parentId ??= links.find((link) => link.traceId === span.traceId)?.spanId || undefined;
}

export const jaeger: JsonFormat = {
  name: 'Jaeger JSON',
  envelopeKeys: ['data', 'spans'],
  recognises: (record) => record.spanID !== undefined && (record.operationName ?? record.processID) !== undefined,
  read(record, context) {
    const span = createSpan(
      traceId(record.traceID),
      spanId(record.spanID) ?? '',
      asText(record.operationName) ?? '',
      fromMicros(record.startTime),
    );
    const tags = readTags(record.tags);
    span.end = span.start + (asNumber(record.duration) ?? NaN);
    span.parentId = spanId(record.parentSpanID);
    readReferences(span, asList(record.references));
    span.attributes = tags;
    readOtelTags(span);
    if (asList(record.logs).length > 0) span.events = asList(record.logs).map(readLog);
    span.origin = originOf(record, scopeTag(tags), context);
    noteJaegerWarnings(context, record.warnings);
    context.emit(span);
  },
};
