import type { ModelPrice } from '@pydantic/genai-prices';
import type { Micros } from '../../trace/time';
import type { Rates } from './price-overrides';

/** A model's prices at one moment. */
interface ListPrice {
  /** For a call with this many input tokens, since prices may rise in tiers. */
  ratesAt(inputTokens: number): Rates;
  usdPerCall: number;
}

/** Prices that change do so on a date, or at a half hour of the day. */
const HALF_HOUR: Micros = 1.8e9;
const MAX_KEPT = 10_000;

/** A framework may name itself as the provider, but only Bedrock writes a model's id like this. */
export const BEDROCK_ID =
  /^(?:bedrock\w*\/)?(?:converse\/|arn:aws.*\/)?((?:[a-z-]{2,6}\.)?(?:anthropic|amazon|meta|mistral|cohere|ai21|deepseek|openai|qwen|writer)\.[a-z].*)/;
/** Servers that people run themselves, as a provider or as a gateway's route. */
const OWN_SERVER = /^(?:chat)?(?:ollama|lm[_ -]?studio|llama[_.-]?cpp|llamafile|(?:hosted_)?vllm|local|gpt4all|mlx)/i;
/** Ollama's tags, as in `deepseek-r1:8b`. */
const OWN_MODEL = /:(?:latest|(?:\d+x|e)?[\d.]+[bm])(?:-|$)/i;

let library: Promise<typeof import('@pydantic/genai-prices')> | undefined;
/** The library takes longer over one call than the rest of a small run's analysis, and many runs share few models. */
const kept = new Map<string, ListPrice | undefined>();

function fromTable(table: ModelPrice): ListPrice | undefined {
  function rate(name: string, inputTokens: number) {
    const value = table[name];
    if (typeof value !== 'object') return value;
    return value.tiers.toSorted((a, b) => b.start - a.start).find(({ start }) => inputTokens > start)?.price ?? value.base;
  }
  if (rate('input_mtok', 0) === undefined) return undefined;
  return {
    ratesAt: (tokens) => ({
      input: rate('input_mtok', tokens)!,
      output: rate('output_mtok', tokens) ?? 0,
      cacheRead: rate('cache_read_mtok', tokens),
      cacheWrite: rate('cache_write_mtok', tokens),
      cacheWriteHour: rate('cache_write_1h_mtok', tokens),
      inputAudio: rate('input_audio_mtok', tokens),
      outputAudio: rate('output_audio_mtok', tokens),
    }),
    usdPerCall: (rate('requests_kcount', 0) ?? 0) / 1000,
  };
}

/** Only the prices bundled with the library are used: it fetches newer ones only if `updatePrices` is called. */
export async function listPrice(model: string, providerId: string | undefined, at: Micros): Promise<ListPrice | undefined> {
  if (OWN_SERVER.test(providerId ?? '') || OWN_SERVER.test(model) || OWN_MODEL.test(model)) return undefined;
  const key = `${Math.floor(at / HALF_HOUR)} ${providerId} ${model}`;
  if (kept.has(key)) return kept.get(key);
  const { calcPrice } = await (library ??= import('@pydantic/genai-prices'));
  const timestamp = Number.isNaN(at) ? undefined : new Date(at / 1000);
  const onBedrock = BEDROCK_ID.exec(model)?.[1];
  // Gateways put a route in front of the name, and many services call themselves by the API that they imitate.
  const found =
    (onBedrock ? calcPrice({}, onBedrock, { providerId: 'aws', timestamp }) : null) ??
    calcPrice({}, model, { providerId, timestamp }) ??
    calcPrice({}, model.split('/').at(-1)!, { timestamp });
  if (kept.size >= MAX_KEPT) kept.clear();
  return kept.set(key, found ? fromTable(found.model_price) : undefined).get(key);
}
