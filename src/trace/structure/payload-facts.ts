// Facts that only a payload records, such as how a call ended. Conventions read them, and they outlast the payload.
import { structured } from '../../json/embedded';
import { isLongerThan, searchAround } from '../../json/undecoded';
import { asObject, asText, firstOf, isObject, isText, plainText, type Json, type JsonObject } from '../../json/value';

// A quote inside the model's own words is escaped, so only the response's structure can match.
const findFinishField = searchAround(
  'eason',
  /"(?:(?:finish|stop)(?:_r|R)eason|incomplete_details":\s*\{\s*"reason)":\s*"([\w-]+)"/,
);
// The Responses API gives a reason only for a reply that is not whole.
const findWholeReply = searchAround('ncomplete_details', /"incomplete_details":\s*null/);

/** The finish reason inside a model's recorded response, as written, found without parsing it. */
export const finishFieldIn = (response: Json | undefined): string | undefined =>
  findFinishField(response)?.[1] ?? (findWholeReply(response) ? 'completed' : undefined);

/** A longer response is not decoded before the first paint. */
const MAX_RESPONSE_BYTES = 65_536;
const mentionsUsage = searchAround('sage', /[uU]sage(?:_m|M)?(?:etadata)?":\s*\{/);

/** The token counts and the model in a provider's own response, which may lie one level down, as under `llm_output`. */
export function billingIn(response: Json | undefined): { usage?: JsonObject; model?: Json } {
  if (isLongerThan(response, MAX_RESPONSE_BYTES) || (isText(response) && !mentionsUsage(response))) return {};
  const top = asObject(structured(response));
  for (const fields of [top, ...Object.values(top).filter(isObject)]) {
    const usage = firstOf(fields, ['usage', 'usage_metadata', 'usageMetadata', 'token_usage']);
    if (isObject(usage)) return { usage, model: firstOf(fields, ['model', 'model_name', 'model_version', 'modelVersion']) };
  }
  return {};
}

/** A report of failure is short, so a longer result need not be decoded before the first paint. */
const MAX_FAILURE_BYTES = 4096;
const mentionsFailure = searchAround('rror', /"(?:error"|is_?[eE]rror":\s*true)/);

/** A tool's result as an object, if it may be a report of failure. */
export function possibleFailure(result: Json | undefined): JsonObject | undefined {
  if (isLongerThan(result, MAX_FAILURE_BYTES) || (isText(result) && !mentionsFailure(result))) return undefined;
  const value = structured(result);
  return isObject(value) ? value : undefined;
}

/** Gemini's way to say that a function failed, and MCP's. */
export const reportsError = (result: JsonObject): boolean =>
  (Boolean(result.error) && Object.keys(result).length === 1) || result.isError === true;

/** Older releases of CrewAI's instrumentor name a task's agent only inside its printed form. */
export const crewRoleIn = ({ agent }: JsonObject): string | undefined =>
  asText(asObject(agent).role) ?? /\brole=(['"])(.+?)(?:\\n)*\1/.exec(asText(agent) ?? '')?.[2];

const findCurrentAgent = searchAround('_name', /current_agent_name(?:=|":)\\?['"]([^'"\\]+)\\?['"]/);

/** The agent that an event of a LlamaIndex workflow is for. Its name comes last, after the whole conversation. */
export const currentAgentIn = (event: Json | undefined): string | undefined => findCurrentAgent(event)?.[1];

/** smolagents tells a managed agent its name in the first line of its task. */
export function managedAgentIn(input: Json | undefined): string | undefined {
  const { task, agent_name } = asObject(structured(input));
  return /^You're a helpful agent named '(.+?)'\./.exec(asText(task) ?? '')?.[1] ?? asText(agent_name);
}

export const COWORKER_TOOL = /^(?:delegate.work|ask.question).to.co-?worker$/i;

/** CrewAI answers so when no coworker has the name that was asked for. */
export const isCoworkerFailure = (result: string | undefined): boolean =>
  !!result?.trimStart().startsWith('Error executing tool');

/** The channels that triggered a graph's node, from a list in JSON or as Python prints one. */
export const triggerChannels = (recorded: Json | undefined): string[] =>
  plainText(recorded)?.match(/[^"'[\](),\s][^"'[\](),]*/g) ?? [];
