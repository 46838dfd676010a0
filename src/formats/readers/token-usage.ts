import { asNumber, asObject, type Json, type JsonObject } from '../../json/value';

/** OpenAI's, LangChain's, LangSmith's or Mastra's token counts under their OpenTelemetry names. In all of them, input includes the cache. */
export function usageAttributes(recorded: Json | undefined): JsonObject | undefined {
  const usage = asObject(recorded);
  const input = asNumber(usage.input_tokens ?? usage.prompt_tokens ?? usage.inputTokens ?? usage.promptTokens);
  const output = asNumber(usage.output_tokens ?? usage.completion_tokens ?? usage.outputTokens ?? usage.completionTokens);
  if (!input && !output) return undefined;
  const details = (...names: string[]) => {
    const found = asObject(
      ['tokens', 'token'].flatMap((noun) => names.map((name) => usage[`${name}_${noun}_details`])).find(Boolean) ??
        usage[`${names[0]}Details`],
    );
    return asObject(found.raw ?? found);
  };
  const [ofInput, ofOutput] = [details('input', 'prompt'), details('output', 'completion')];
  const total = asNumber(usage.total_tokens ?? usage.totalTokens) ?? 0;
  return {
    'gen_ai.usage.input_tokens': input,
    'gen_ai.usage.output_tokens': output,
    'gen_ai.usage.cache_read.input_tokens': asNumber(
      usage.cached_input_tokens ?? usage.cachedInputTokens ?? ofInput.cached_tokens ?? ofInput.cache_read ?? ofInput.cacheRead,
    ),
    'gen_ai.usage.cache_creation.input_tokens': asNumber(
      usage.cache_write_input_tokens ?? ofInput.cache_write_tokens ?? ofInput.cache_creation ?? ofInput.cacheWrite,
    ),
    'gen_ai.usage.reasoning.output_tokens': asNumber(ofOutput.reasoning_tokens ?? ofOutput.reasoning),
    'gen_ai.usage.audio.input_tokens': asNumber(ofInput.audio_tokens ?? ofInput.audio) || undefined,
    'gen_ai.usage.audio.output_tokens': asNumber(ofOutput.audio_tokens ?? ofOutput.audio) || undefined,
    'gen_ai.usage.cache_creation.ephemeral_1h_input_tokens': asNumber(ofInput.ephemeral_1h_input_tokens) || undefined,
    'gen_ai.usage.total_tokens': total > (input ?? 0) + (output ?? 0) ? total : undefined,
  };
}
