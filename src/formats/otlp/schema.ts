/** A `range` is a message that is left undecoded: its first byte and its end. */
type ScalarType = 'string' | 'id' | 'bytes' | 'bool' | 'uint32' | 'int64' | 'fixed32' | 'fixed64' | 'double' | 'range';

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

export const SPAN: Schema = {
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
  16: ['flags', 'fixed32'],
};

export const LOG_RECORD: Schema = {
  1: ['timeUnixNano', 'fixed64'],
  3: ['severityText', 'string'],
  5: ['body', anyValue],
  6: attributes,
  9: ['traceId', 'id'],
  10: ['spanId', 'id'],
  11: ['observedTimeUnixNano', 'fixed64'],
  12: ['eventName', 'string'],
};

const resource: Schema = { 1: attributes };
const scope: Schema = { 1: ['name', 'string'], 2: ['version', 'string'] };
const scopeGroup: Schema = { 1: ['scope', scope], 2: ['records', 'range', true] };

/** Requests for traces and for logs differ only in their records. */
export const REQUEST: Schema = {
  1: ['resourceGroups', { 1: ['resource', resource], 2: ['scopeGroups', scopeGroup, true] }, true],
};
