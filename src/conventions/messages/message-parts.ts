import { parseEmbedded } from '../../json/embedded';
import { asList, asObject, asText, firstOf, isObject, plainText, type Json, type JsonObject } from '../../json/value';
import type { Part } from '../../trace/content';
import { reportsError } from '../../trace/structure/payload-facts';

const text = (value: Json | undefined) => plainText(value) ?? '';

/** How Vercel AI, Monocle and any-agent name the tool in a call that has no `type`. */
const bareName = (call: JsonObject) => call.toolName ?? call.tool_name ?? call['tool.name'];

export const isBareCall = (value: Json): boolean =>
  isObject(value) && (value.type ? asObject(value.function).arguments : bareName(value)) !== undefined;

export function toolCall(call: JsonObject): Part {
  const target = isObject(call.function) ? call.function : call;
  return {
    type: 'tool-call',
    id: asText(call.call_id ?? call.callId ?? call.id ?? call.toolCallId ?? call.toolUseId ?? call.tool_id),
    name: asText(target.name ?? bareName(target)) ?? 'tool',
    arguments: text(target.arguments ?? target.args ?? target.input ?? target.tool_arguments ?? target['tool.args']),
  };
}

/** A value as text. A list of text or JSON blocks gives what the blocks hold. */
export function blocksText(value: Json | undefined): string {
  const blocks = asList(value).map((item) => {
    const block = asObject(item);
    return block.type === undefined && Object.keys(block).length > 1 ? undefined : plainText(block.text ?? block.json);
  });
  return blocks.length > 0 && blocks.every((block) => block !== undefined) ? blocks.join('\n') : text(value);
}

const MCP_RESULT_KEY = /^(?:content|_?meta|is_?[eE]rror|structured(?:C|_c)ontent)$/;
const MAY_HOLD_BLOCKS = /^(?:\[\s*\{\s*"(?:type|text)|\{\s*"(?:content|_?meta|is_?[eE]rror|structured(?:C|_c)ontent))"/;

const withBlocks = (recorded: Json | undefined) => {
  const written = asText(recorded);
  return written && MAY_HOLD_BLOCKS.test(written) ? parseEmbedded(written) : recorded;
};

/** What a tool returned, out of its text blocks and of the record that MCP puts around them. A failure keeps that record. */
export function resultText(recorded: Json | undefined): string {
  const value = withBlocks(recorded);
  const isEnvelope = isObject(value) && !reportsError(value) && Object.keys(value).every((key) => MCP_RESULT_KEY.test(key));
  const blocks = asList(isEnvelope ? value.content : value);
  return blocksText(blocks.length > 0 && blocks.every((block) => asObject(block).type === 'text') ? [...blocks] : recorded);
}

/** The Microsoft Agent Framework writes a result as the JSON of a record around it. */
function outOfEnvelope(recorded: Json | undefined): Json | undefined {
  const text = asText(recorded);
  return (text?.startsWith('{"type": "function_result"') ? asObject(parseEmbedded(text)).result : undefined) ?? recorded;
}

export function toolResult(result: JsonObject): Part {
  const recorded = outOfEnvelope(result.response ?? result.result ?? result.output ?? result.content);
  const fields = asObject(recorded);
  // Vercel AI wraps a result as `{type: 'json' | 'error-text' | …, value}`.
  const wrapper = fields.value === undefined ? undefined : asText(fields.type);
  const isError =
    result.is_error === true ||
    result.isError === true ||
    result.status === 'error' ||
    wrapper?.startsWith('error') ||
    reportsError(fields);
  return {
    type: 'tool-result',
    id: asText(firstOf(result, ['tool_call_id', 'call_id', 'callId', 'tool_use_id', 'toolCallId', 'toolUseId', 'id'])),
    name: asText(result.name ?? result.toolName),
    result: resultText(wrapper ? fields.value : recorded),
    isError: isError || undefined,
  };
}

function media(source: Json | undefined, mime: Json | undefined): Part {
  const value = asText(source);
  const header = /^data:([^;,]*)[^,]*;base64,/.exec(value?.slice(0, 200) ?? '');
  if (header) return { type: 'media', mime: header[1], data: value!.slice(header[0].length) };
  const isBase64 = mime !== undefined && /^[\w+/=-]+$/.test(value?.slice(0, 200) ?? '') && !value!.startsWith('file-');
  // Google's SDKs write base64 with the alphabet for URLs.
  return {
    type: 'media',
    mime: asText(mime),
    ...(isBase64 ? { data: value!.replaceAll('-', '+').replaceAll('_', '/') } : { uri: value }),
  };
}

/** An image, a sound or a file: its bytes where the trace has them, else its address. */
function attachment(part: JsonObject): Part {
  const source = asObject(part.source);
  const mime = source.media_type ?? part.mime_type ?? part.mimeType ?? part.media_type ?? part.mediaType;
  const bytes = source.data ?? part.data ?? part.base64 ?? part.content;
  const image = part.image_url ?? asObject(part.image).image ?? part.image;
  const place = image ?? source.url ?? firstOf(part, ['url', 'uri', 'file_uri', 'fileUri', 'file_id']);
  return media(bytes ?? (isObject(place) ? place.url : place), mime);
}

const reasoning = (part: JsonObject): Part => ({
  type: 'reasoning',
  text:
    text(part.thinking ?? part.text ?? part.content) ||
    asList(part.summary)
      .map((item) => text(asObject(item).text))
      .join('\n'),
});

const byTypes = (types: string, read: (part: JsonObject) => Part) => types.split(' ').map((type) => [type, read] as const);
const PART_TYPES = new Map([
  ...byTypes('text input_text output_text refusal', (part) => ({
    type: 'text',
    text: text(part.text ?? part.content ?? part.refusal),
  })),
  ...byTypes('reasoning thinking', reasoning),
  ...byTypes('tool_call tool-call tool_use toolUse function_call server_tool_call', toolCall),
  ...byTypes(
    'tool_call_response tool-result tool_result toolResult function_call_output function_call_result server_tool_call_response',
    toolResult,
  ),
  ...byTypes('image image_url image-url input_image blob binary uri file', attachment),
]);

/** Gemini and Bedrock have no `type`: a block's one field says what it is. */
const PART_FIELDS = new Map([
  ...byTypes('functionCall function_call toolUse', toolCall),
  ...byTypes('functionResponse function_response toolResult', toolResult),
  ...byTypes('inlineData inline_data fileData file_data', attachment),
  ...byTypes('image', (part) => media(asObject(part.source).bytes, `image/${text(part.format)}`)),
  ...byTypes('reasoningContent', (part) => reasoning(asObject(part.reasoningText))),
  ...byTypes('reasoning', reasoning),
]);

const fieldOf = (block: JsonObject) => Object.keys(block).find((key) => PART_FIELDS.has(key) && isObject(block[key]));

export const isPart = (value: JsonObject): boolean => PART_TYPES.has(asText(value.type) ?? '') || fieldOf(value) !== undefined;

/** One block of a message, in any provider's shape. A shape that we do not know is kept, as JSON. */
export function readPart(block: Json): Part {
  if (!isObject(block)) return { type: 'text', text: text(block) };
  const read = PART_TYPES.get(asText(block.type) ?? '');
  if (read) return read(block);
  const key = fieldOf(block);
  if (key) return PART_FIELDS.get(key)!(asObject(block[key]));
  return block.text == null
    ? { type: 'text', text: text(block) }
    : { type: block.thought === true ? 'reasoning' : 'text', text: text(block.text) };
}
