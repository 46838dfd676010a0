export type ScalarType = 'string' | 'id' | 'bytes' | 'bool' | 'uint32' | 'int64' | 'fixed64' | 'double';

/** Field number to its OTLP/JSON key, its type, and whether it repeats. Unlisted fields are skipped. */
export type Schema = Record<number, [key: string, type: ScalarType | Schema, repeats?: true]>;

const anyValue: Schema = {};
const keyValue: Schema = { 1: ['key', 'string'], 2: ['value', anyValue] };
const attributes: Schema[number] = ['attributes', keyValue, true];
Object.assign(anyValue, {
  1: ['stringValue', 'string'],
  2: ['boolValue', 'bool'],
  3: ['intValue', 'int64'],
  4: ['doubleValue', 'double'],
  5: ['arrayValue', { 1: ['values', anyValue, true] }],
  6: ['kvlistValue', { 1: ['values', keyValue, true] }],
  7: ['bytesValue', 'bytes'],
} satisfies Schema);

const span: Schema = {
  1: ['traceId', 'id'],
  2: ['spanId', 'id'],
  3: ['traceState', 'string'],
  4: ['parentSpanId', 'id'],
  5: ['name', 'string'],
  6: ['kind', 'uint32'],
  7: ['startTimeUnixNano', 'fixed64'],
  8: ['endTimeUnixNano', 'fixed64'],
  9: attributes,
  10: ['droppedAttributesCount', 'uint32'],
  11: ['events', { 1: ['timeUnixNano', 'fixed64'], 2: ['name', 'string'], 3: attributes }, true],
  12: ['droppedEventsCount', 'uint32'],
  13: ['links', { 1: ['traceId', 'id'], 2: ['spanId', 'id'], 3: ['traceState', 'string'], 4: attributes }, true],
  14: ['droppedLinksCount', 'uint32'],
  15: ['status', { 2: ['message', 'string'], 3: ['code', 'uint32'] }],
};

const resource: Schema = { 1: attributes };
const scope: Schema = { 1: ['name', 'string'], 2: ['version', 'string'] };
const scopeSpans: Schema = { 1: ['scope', scope], 2: ['spans', span, true] };

export const TRACE_REQUEST: Schema = {
  1: ['resourceSpans', { 1: ['resource', resource], 2: ['scopeSpans', scopeSpans, true] }, true],
};
