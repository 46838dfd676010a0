import { plainText } from '../json/stringify';
import { asList, asObject, asText, isObject, type Json, type JsonObject } from '../json/value';
import type { Part } from '../trace/content';

const text = (value: Json | undefined) => plainText(value) ?? '';

export function toolCall(call: JsonObject): Part {
  const target = isObject(call.function) ? call.function : call;
  return {
    type: 'tool-call',
    id: asText(call.call_id ?? call.id ?? call.toolCallId ?? call.toolUseId),
    name: asText(target.name ?? target.toolName) ?? 'tool',
    arguments: text(target.arguments ?? target.args ?? target.input),
  };
}

export function toolResult(result: JsonObject): Part {
  const value = result.response ?? result.result ?? result.output ?? result.content;
  const blocks = asList(value).map((block) => asText(asObject(block).text));
  return {
    type: 'tool-result',
    id: asText(result.tool_call_id ?? result.call_id ?? result.tool_use_id ?? result.toolCallId ?? result.toolUseId ?? result.id),
    name: asText(result.name ?? result.toolName),
    result: blocks.length > 0 && blocks.every(Boolean) ? blocks.join('\n') : text(value),
  };
}

function media(source: Json | undefined, mime: Json | undefined, isBase64: boolean): Part {
  const value = asText(source);
  const header = /^data:([^;,]*)[^,]*;base64,/.exec(value?.slice(0, 200) ?? '');
  if (header) return { type: 'media', mime: header[1], data: value!.slice(header[0].length) };
  return { type: 'media', mime: asText(mime), ...(isBase64 ? { data: value } : { uri: value }) };
}

function image(part: JsonObject): Part {
  const source = asObject(part.source);
  if (source.data) return media(source.data, source.media_type, true);
  const address = part.image_url ?? asObject(part.image).image ?? part.image ?? source.url ?? part.url;
  return media(isObject(address) ? address.url : address, part.mimeType ?? part.mediaType, false);
}

const reasoning = (part: JsonObject): Part => ({
  type: 'reasoning',
  text:
    text(part.thinking ?? part.text ?? part.content) ||
    asList(part.summary)
      .map((item) => text(asObject(item).text))
      .join('\n'),
});

const byTypes = (types: string[], read: (part: JsonObject) => Part) => types.map((type) => [type, read] as const);
const PART_TYPES = new Map([
  ...byTypes(['text', 'input_text', 'output_text', 'refusal'], (part) => ({
    type: 'text',
    text: text(part.text ?? part.content ?? part.refusal),
  })),
  ...byTypes(['reasoning', 'thinking'], reasoning),
  ...byTypes(['tool_call', 'tool-call', 'tool_use', 'function_call', 'server_tool_call'], toolCall),
  ...byTypes(
    [
      'tool_call_response',
      'tool-result',
      'tool_result',
      'function_call_output',
      'function_call_result',
      'server_tool_call_response',
    ],
    toolResult,
  ),
  ...byTypes(['image', 'image_url', 'image-url', 'input_image'], image),
  ...byTypes(['blob'], (part) => media(part.content, part.mime_type, true)),
  ...byTypes(['uri', 'file'], (part) => media(part.uri ?? part.file_id, part.mime_type, false)),
]);

export const isPart = (value: JsonObject): boolean => PART_TYPES.has(asText(value.type) ?? '');

/** One block of a message, in any provider's shape. A shape that we do not know is kept, as JSON. */
export function readPart(block: Json): Part {
  if (!isObject(block)) return { type: 'text', text: text(block) };
  const read = PART_TYPES.get(asText(block.type) ?? '');
  if (read) return read(block);
  return block.text === undefined
    ? { type: 'text', text: text(block) }
    : { type: block.thought === true ? 'reasoning' : 'text', text: text(block.text) };
}
