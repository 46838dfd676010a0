// What went into and came out of a span, where an emitter records the library's own values whole.
import { structured, wasCut } from '../../json/embedded';
import { asList, asObject, asText, isObject, isText, plainText, type Json, type JsonObject } from '../../json/value';
import type { Content, Message, Payload } from '../../trace/content';
import type { Facts } from '../../trace/facts';
import { possibleFailure, reportsError } from '../../trace/structure/payload-facts';
import { addTexts } from '../fields';
import { finishReasonIn, finishReasonOf } from '../stop-reasons';
import { blocksText, isBareCall } from './message-parts';
import { readMessage, readPayload, resultPayload, textPayload, withInstructions } from './messages';
import { readTools } from './tool-definitions';

/** Emitters put whole requests or responses among the parameters. */
const NOT_A_SETTING =
  /^(?:_type|id|created_at|model(?:_?name)?|messages|contents|input|prompt|system(?:_?instruction)?|instructions|tools|functions|metadata|config|labels|\w*headers|billing|usage|finish_?reason|http_?options)$/i;
const SETTING_NAMES = new Map([
  ['max_output_tokens', 'max_tokens'],
  ['stop_sequences', 'stop'],
]);

export function settingName(written: string): string {
  const name = written.replace(/(?<=[a-z])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return SETTING_NAMES.get(name) ?? name;
}

/** Adds a model request's settings and the tools that it offers. */
export function addParameters(content: Content, recorded: Json | undefined): void {
  const parameters = asObject(structured(recorded));
  content.tools ??= readTools(parameters.tools);
  for (const [key, value] of Object.entries(parameters))
    if (!NOT_A_SETTING.test(key)) addTexts(content.settings, { [settingName(key)]: value });
}

function addRequest(content: Content, recorded: Json | undefined): void {
  const value = structured(recorded);
  const request = asObject(value);
  const said = request.messages ?? request.contents ?? request.input ?? request.prompt;
  const config = asObject(request.config);
  const conversation = isText(said) ? readPayload([{ role: 'user', content: said }]) : readPayload(said ?? value);
  if (!conversation?.messages) {
    content.input ??= textPayload(recorded);
    return;
  }
  const instructions = request.system ?? request.instructions ?? config.systemInstruction ?? config.system_instruction;
  content.input ??= { ...withInstructions(conversation, instructions)!, cut: wasCut(value) || conversation.cut };
  if (said !== undefined) for (const parameters of [request, config]) addParameters(content, parameters);
}

/** One of a response's alternatives: a choice, a candidate or a generation. */
function readAlternative(entry: JsonObject): Message | undefined {
  const words = [entry.text, entry.message].find(isText);
  const message =
    readMessage(entry.message ?? entry.content) ?? (words ? readMessage({ role: 'assistant', content: words }) : undefined);
  const finishReason = finishReasonOf(entry) ?? finishReasonOf(asObject(entry.generation_info ?? entry.generationInfo));
  return message && { ...message, finishReason: finishReason ?? message.finishReason };
}

/** A model's reply, from its words, its bare list of tool calls, or a provider's whole response. */
export function readResponse(recorded: Json | undefined): Payload | undefined {
  const value = structured(recorded);
  if (isText(value)) return readPayload([{ role: 'assistant', content: value }]);
  if (Array.isArray(value) && value.length > 0 && value.every(isBareCall))
    return readPayload([{ role: 'assistant', tool_calls: value }]);
  const direct = readPayload(value);
  if (direct?.messages) return direct;
  const response = asObject(value);
  const listed = response.choices ?? response.candidates ?? response.generations;
  const alternatives = listed ? asList(listed).flat() : [{ ...response, ...asObject(response.output) }];
  const messages =
    readPayload(response.output)?.messages ?? alternatives.flatMap((entry) => readAlternative(asObject(entry)) ?? []);
  return messages.length > 0 ? { messages, cut: wasCut(value) || undefined } : textPayload(recorded);
}

/** A tool's result, out of the tool message that LangChain wraps it in. */
export function resultPart(recorded: Json | undefined) {
  const value = structured(recorded);
  const returned = asObject(value).output ?? value;
  // A LangGraph tool that returns a `Command` passes the whole conversation on, with its own result at the end.
  const { goto, update } = asObject(returned);
  const message = readMessage(goto === undefined ? returned : asList(asObject(update).messages).at(-1));
  const [part, ...others] = message?.parts ?? [];
  return part?.type === 'tool-result' && others.length === 0 ? part : undefined;
}

/** A decorator on a method records the object itself as the first argument. */
const isSelf = (value: Json | undefined) => '__class__' in asObject(value) || /^<[\w.]+ object at 0x/.test(asText(value) ?? '');

/** What a function was called with, out of a decorator's record of `args` and `kwargs`. */
function unwrapCall(recorded: Json | undefined): Json | undefined {
  const call = asObject(structured(recorded));
  const { kwargs } = call;
  if (!Array.isArray(call.args)) return isObject(kwargs) && Object.keys(call).length === 1 ? kwargs : recorded;
  const args = call.args.slice(isSelf(call.args[0]) ? 1 : 0);
  if (Object.keys(asObject(kwargs)).length > 0) return args.length === 0 ? kwargs : recorded;
  return args.length === 1 ? args[0] : recorded;
}

/** Fills in a span's input and output from the values that its library passed, as the span's kind suggests. */
export function addExchange(content: Content, { kind }: Facts, input: Json | undefined, output: Json | undefined): void {
  if (kind === 'model') {
    if (!content.input || !content.tools) addRequest(content, input);
    content.output ??= readResponse(output);
  } else if (kind === 'tool') {
    const part = content.output ? undefined : resultPart(output);
    content.input ??= textPayload(unwrapCall(input));
    content.output ??= resultPayload(part?.result ?? output);
    content.toolCallId ??= part?.id;
  } else {
    content.input ??= readPayload(unwrapCall(input));
    content.output ??= finishReasonOf(asObject(structured(output))) ? readResponse(output) : readPayload(output);
  }
}

function failureIn(result: Json | undefined): string | undefined {
  const value = possibleFailure(result);
  if (!value) return undefined;
  if (reportsError(value)) return asText(asObject(value.error).message) ?? plainText(value.error) ?? blocksText(value.content);
  const part = resultPart(value);
  return part?.isError ? part.result : undefined;
}

/** Notes how a call ended where only its output says so: a model's finish reason, a tool's failure. */
export function describeOutcome(facts: Facts, output: Json | undefined): void {
  if (output === undefined) return;
  if (facts.kind === 'model') facts.stopReason ??= finishReasonIn(output);
  const message = facts.kind === 'tool' && facts.error === undefined ? failureIn(output) : undefined;
  if (message !== undefined) facts.error = { message };
}
