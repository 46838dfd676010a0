import { byWord } from '../json/collections';
import { structured } from '../json/embedded';
import { asObject, asText, firstOf, type Json, type JsonObject } from '../json/value';
import { nameKey } from '../trace/ids';
import { finishFieldIn } from '../trace/structure/payload-facts';

const SPELLINGS = [
  ...byWord({
    completed: 'completed stop end_turn stop_sequence complete success',
    tool_call: 'tool_call tool_calls tool_use function_call function_calls',
    truncated: 'truncated length max_tokens max_output_tokens model_length model_context_window_exceeded',
    content_filter: 'content_filter content_filtered safety refusal recitation prohibited_content guardrail_intervened',
    paused: 'paused interrupt pause_turn',
    cancelled: 'cancelled canceled',
    budget_exhausted: 'budget_exhausted',
    human_override: 'human_override',
    error: 'error',
  }),
];
/** Nearly every model call has one of these, so they are looked up before anything is parsed. */
const AS_WRITTEN = new Map<Json | undefined, string>(SPELLINGS);
const REASONS = new Map(SPELLINGS.map(([word, reason]) => [nameKey(word!), reason]));
const FINISH_KEYS = ['finish_reason', 'finishReason', 'stop_reason', 'stopReason'];
const ORDINARY = ['completed', 'tool_call'];

/** A provider's finish reason in the run record's words. Of several, an abnormal one speaks for the span. */
export function stopReason(recorded: Json | undefined): string | undefined {
  const only = Array.isArray(recorded) && recorded.length === 1 ? recorded[0] : recorded;
  if (AS_WRITTEN.has(only)) return AS_WRITTEN.get(only);
  const value = structured(recorded);
  if (value === undefined) return undefined;
  const written = (Array.isArray(value) ? value.map(asText) : [asText(value)]).filter((word) => word !== undefined);
  // LangSmith joins the list with commas, while a reason in someone's own words may hold commas too.
  const words = written.flatMap((text) =>
    text.split(',').every((word) => REASONS.has(nameKey(word))) ? text.split(',') : [text],
  );
  const reasons = words.map((word) => REASONS.get(nameKey(word)) ?? word);
  return reasons.find((reason) => !ORDINARY.includes(reason)) ?? reasons.at(-1);
}

/** The finish reason beside a message or a response, under any provider's key. */
export const finishReasonOf = (value: JsonObject): string | undefined =>
  stopReason(firstOf(value, FINISH_KEYS) ?? asObject(value.incomplete_details).reason);

/** The finish reason inside a model's recorded response, found without parsing it. */
export const finishReasonIn = (response: Json | undefined): string | undefined => stopReason(finishFieldIn(response));
