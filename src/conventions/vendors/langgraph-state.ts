import { memoized } from '../../json/collections';
import { parseLiteral, structured, wasCut } from '../../json/embedded';
import { asList, asObject, asText, isObject, isText, plainText, stringify, type Json, type JsonObject } from '../../json/value';
import type { StateChange, StateValue } from '../../trace/content';
import { payloadsGone } from '../../trace/payload-markers';
import type { Span } from '../../trace/span';
import { field } from '../fields';
import { readMessage } from '../messages/messages';
import { nodeRunBy } from './langgraph-metadata';
import { unwrapped } from './openllmetry';

const given = field(
  'input.value',
  'langfuse.observation.input',
  'mlflow.spanInputs',
  'traceloop.entity.input',
  'gen_ai.task.input',
  'gen_ai.prompt',
);
const returned = field(
  'output.value',
  'langfuse.observation.output',
  'mlflow.spanOutputs',
  'traceloop.entity.output',
  'gen_ai.task.output',
  'gen_ai.completion',
);

const COMMAND_KEY = /^(?:graph|update|resume|goto|lg_name|lc_direct_tool_output)$/;
const isCommand = (value: Json | undefined): value is JsonObject =>
  isObject(value) && ('goto' in value || 'update' in value) && Object.keys(value).every((key) => COMMAND_KEY.test(key));

/** Where a value cannot be serialised, Python's instrumentations record how it prints. */
const PRINTED_COMMAND = /^Command\((?:graph=[^,]*, )?(?:update=(\{.*?\}))?(?:, )?(?:goto=.*)?\)$/s;

function printedCommand(value: Json): Json {
  const [isPrinted, written = '{}'] = PRINTED_COMMAND.exec(asText(value) ?? '') ?? [];
  const update = isPrinted ? parseLiteral(written) : undefined;
  return update ? { update } : value;
}

const isMessage = (value: Json) => readMessage(value) !== undefined;

function stateValue(value: Json): StateValue {
  const items = Array.isArray(value) ? value : [value];
  if (items.length > 0 && items.every(isMessage)) return { messages: items.length };
  return { text: isText(value) ? plainText(value)! : stringify(value) };
}

/** Langfuse records a state that has messages as those alone, and JavaScript may give an update as a list of pairs. */
function entriesOf(state: Json | undefined): [string, Json | undefined][] {
  if (!Array.isArray(state)) return isObject(state) && isMessage(state) ? [['messages', state]] : Object.entries(asObject(state));
  if (state.length > 0 && state.every(isMessage)) return [['messages', state]];
  return state.flatMap((pair): [string, Json][] => {
    const [key, value] = asList(pair);
    return isText(key) && value !== undefined ? [[asText(key)!, value]] : [];
  });
}

const valuesOf = (entries: [string, Json | undefined][]) =>
  new Map(entries.map(([key, value = null]) => [key, stateValue(value)]));

/** A node returns an update, a `Command`, or a list of them. LangSmith wraps whatever is no dictionary in `output`. */
function resultsOf(recorded: Json | undefined): Json[] {
  const value = structured(unwrapped(recorded)) ?? null;
  const listed = (each: Json) => (Array.isArray(each) ? each : [each]).map(printedCommand);
  const wrapped = isObject(value) && Object.keys(value).join() === 'output' ? value.output! : undefined;
  if (wrapped === null) return [];
  return [listed(wrapped ?? null), listed(value)].find((results) => results.some(isCommand)) ?? [value];
}

const finalState = memoized((graph: Span) => Object.entries(asObject(structured(unwrapped(returned(graph.attributes))))));

/** OpenInference records an update of one key, whose value is text, as that text. The graph's result may still show the key. */
function withKey(result: Json, graph: Span | undefined): Json {
  const text = isText(result) ? plainText(result) : undefined;
  const keys = text && graph ? finalState(graph).filter(([, value]) => isText(value) && plainText(value) === text) : [];
  return keys.length === 1 ? Object.fromEntries(keys) : result;
}

/** What a graph's node wrote to the state. */
export function nodeState(span: Span, parent: Span | undefined): StateChange | undefined {
  if (!nodeRunBy(span, parent) || payloadsGone(span)) return undefined;
  const results = resultsOf(returned(span.attributes)).map((result) => withKey(result, parent));
  // An output that is missing, cut or in a form that we cannot read does not show that nothing was written.
  if (!results.every((result) => isObject(result) || entriesOf(result).length > 0) || results.some(wasCut)) return undefined;
  return {
    wrote: valuesOf(results.flatMap((result) => entriesOf(isCommand(result) ? result.update : result))),
    before: () => valuesOf(entriesOf(structured(unwrapped(given(span.attributes))))),
  };
}
