// Writes small OTLP traces for tests and samples. Times are in milliseconds from the start of the run.
import { createHash } from 'node:crypto';

const EPOCH_MS = Date.UTC(2027, 0, 2, 9, 41, 7);

const hash = (text) => createHash('sha256').update(text).digest('hex');
/** The span id that a short name stands for. */
export const idOf = (name) => hash(name).slice(0, 16);
export const traceIdOf = (name) => hash(name).slice(0, 32);
export const base64 = (hex) => hex && Buffer.from(hex, 'hex').toString('base64');
export const sha256 = (text) => `sha256:${hash(text)}`;

function anyValue(value) {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === 'number') return Number.isInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  return typeof value === 'boolean' ? { boolValue: value } : { stringValue: value };
}

export const pairs = (attributes) =>
  Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ key, value: anyValue(value) }));

export const nanos = (ms) =>
  ms === undefined ? undefined : String(BigInt(EPOCH_MS) * 1_000_000n + BigInt(Math.round(ms * 1e6)));

/** One span and its descendants. `id` is a short name; `fields` are further OTLP fields. */
export const span = (id, name, [start, end], attributes = {}, children = [], fields = {}) => ({
  id,
  name,
  start,
  end,
  attributes,
  children,
  fields,
});

export const failing = (message) => ({ status: { code: 2, message } });

const partsOf = (content) => (typeof content === 'string' ? [{ type: 'text', content }] : content);
/** Messages in the OTel format, from `[role, text or parts]` pairs. */
export const messages = (...list) => JSON.stringify(list.map(([role, content]) => ({ role, parts: partsOf(content) })));

export const agent = (id, name, times, children = [], attributes = {}, fields = {}) =>
  span(
    id,
    `invoke_agent ${name}`,
    times,
    { 'gen_ai.operation.name': 'invoke_agent', 'gen_ai.agent.name': name, ...attributes },
    children,
    fields,
  );

/** `input` is the user's text or a list of `[role, content]` pairs. */
export function chat(
  id,
  times,
  { input, output, tokens = [100, 20], model = 'gpt-4.1-mini', finish = 'stop', ...attributes } = {},
  children = [],
) {
  const all = {
    'gen_ai.operation.name': 'chat',
    'gen_ai.provider.name': 'openai',
    'gen_ai.request.model': model,
    'gen_ai.usage.input_tokens': tokens[0],
    'gen_ai.usage.output_tokens': tokens[1],
    'gen_ai.response.finish_reasons': [finish],
    'gen_ai.input.messages': input && messages(...(typeof input === 'string' ? [['user', input]] : input)),
    'gen_ai.output.messages': output && messages(['assistant', output]),
  };
  return span(id, `chat ${model}`, times, { ...all, ...attributes }, children);
}

const asText = (value) => (typeof value === 'string' || value === undefined ? value : JSON.stringify(value));

export function tool(id, name, times, { args, result, error, ...attributes } = {}, children = []) {
  const all = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': name,
    'gen_ai.tool.call.arguments': asText(args),
    'gen_ai.tool.call.result': asText(result),
  };
  return span(
    id,
    `execute_tool ${name}`,
    times,
    { ...all, ...attributes },
    children,
    error ? { status: { code: 2, message: error } } : {},
  );
}

/** OTLP span records, parents first. */
export function records(roots, trace = 'trace') {
  const list = [];
  for (const pending = [roots].flat().map((root) => [root]); pending.length > 0;) {
    const [{ id, name, start, end, attributes, children, fields }, parent] = pending.shift();
    const times = { startTimeUnixNano: nanos(start), endTimeUnixNano: nanos(end) };
    list.push({
      traceId: traceIdOf(trace),
      spanId: idOf(id),
      parentSpanId: parent && idOf(parent),
      name,
      ...times,
      attributes: pairs(attributes),
      ...fields,
    });
    for (const child of children) pending.push([child, id]);
  }
  return list;
}

export const request = (spans, service = 'test') => ({
  resourceSpans: [
    { resource: { attributes: pairs({ 'service.name': service }) }, scopeSpans: [{ scope: { name: 'hopscope' }, spans }] },
  ],
});

/** The text of an OTLP/JSON file with these root spans. */
export const otlp = (roots, trace) => JSON.stringify(request(records(roots, trace)));

/** Text that takes about this many bytes even when it is compressed. The search index passes over it. */
export const noise = (bytes, seed = '') => createHash('shake256', { outputLength: bytes }).update(seed).digest('hex');
