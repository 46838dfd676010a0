import type { Json, JsonObject } from '../../json/value';
import { RECORD } from '../../record/attributes';

/**
 * What SDK dumps, ClickHouse rows, dataframes and home-made logs call each field, the surest name first.
 * Case, dots and underscores do not count, except between two names here that differ in nothing else.
 */
const ALIASES = {
  traceId: 'trace_id context.trace_id',
  spanId: 'span_id context.span_id',
  id: 'id',
  parentId: 'parent_span_id parent_id',
  parent: 'parent_span_context parent',
  context: 'span_context context',
  traceState: 'trace_state',
  name: 'span_name name operation_name',
  kind: 'span_kind kind',
  type: 'span_type type',
  start:
    'Timestamp start_time_unix_nano start_time_ns start_time_us start_time_ms start_ns start_us start_ms start_time started_at start_timestamp start_ts start time_unix_nano timestamp_unix_nano timestamp_ns timestamp_ms timestamp time ts observed_timestamp',
  end: 'end_time_unix_nano end_time_ns end_time_us end_time_ms end_ns end_us end_ms end_time ended_at finished_at end_timestamp end_ts end',
  duration:
    'Duration duration_ns duration_nano duration_nanos duration_in_nanos duration_us duration_micros duration_ms duration_millis latency_ms elapsed_ms duration_s duration_seconds duration',
  status: 'status_code status',
  statusMessage: 'status_message status_description',
  error: 'error error_message',
  attributes: 'span_attributes log_attributes attributes attrs',
  events: 'events span_events',
  links: 'links span_links',
  eventNames: 'events.name event_names',
  eventTimes: 'events.timestamp event_timestamps',
  eventAttributes: 'events.attributes event_attributes',
  linkTraceIds: 'links.trace_id link_trace_ids',
  linkSpanIds: 'links.span_id link_span_ids',
  linkAttributes: 'links.attributes link_attributes',
  resource: 'resource_attributes resource process_tags',
  service: 'service_name service',
  scope: 'scope_name instrumentation_scope instrumentation_library scope',
  droppedAttributes: 'dropped_attributes_count dropped_attributes',
  droppedEvents: 'dropped_events_count dropped_events',
  droppedLinks: 'dropped_links_count dropped_links',
  severity: 'severity_text severity_number',
  flags: 'flags trace_flags',
  unused: 'links.trace_state link_trace_states scope_version child_span_count children child_spans',
};

export type FieldName = keyof typeof ALIASES;

interface Alias {
  field: FieldName;
  rank: number;
}

const loose = (key: string) => key.toLowerCase().replace(/[._]/g, '');
const listed = Object.entries(ALIASES).flatMap(([field, names]) =>
  names.split(' ').map((name, rank): [string, Alias] => [name, { field: field as FieldName, rank }]),
);
const BY_LOOSE_NAME = new Map(listed.map(([name, alias]) => [loose(name), alias]));
/** Attributes of the run record and of OpenTelemetry that only look like a field. */
const NO_FIELDS = [RECORD.errorCode, 'error.type'];
const known = new Map<string, Alias | undefined>([...listed, ...NO_FIELDS.map((key) => [key, undefined] as const)]);
const MAX_KNOWN_KEYS = 10_000;

function aliasOf(key: string): Alias | undefined {
  if (known.has(key)) return known.get(key);
  const alias = BY_LOOSE_NAME.get(loose(key));
  if (known.size < MAX_KNOWN_KEYS) known.set(key, alias);
  return alias;
}

/** An object's keys, sorted into the fields of a span and the rest. Neither depends on their order. */
export class FlatFields {
  /** The keys that name no field. */
  readonly rest: string[] = [];
  private readonly keys = new Map<FieldName, string>();

  constructor(private readonly record: JsonObject) {
    for (const key of Object.keys(record)) {
      if (record[key] === null) continue;
      const alias = aliasOf(key);
      if (!alias) {
        this.rest.push(key);
        continue;
      }
      const rival = this.keys.get(alias.field);
      if (rival === undefined || (alias.rank - aliasOf(rival)!.rank || (key < rival ? -1 : 1)) < 0)
        this.keys.set(alias.field, key);
    }
  }

  /** How the record spells the field. */
  key(field: FieldName): string | undefined {
    return this.keys.get(field);
  }

  get(field: FieldName): Json | undefined {
    const key = this.keys.get(field);
    return key === undefined ? undefined : this.record[key];
  }
}
