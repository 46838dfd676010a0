import { parseEmbedded } from '../../json/embedded';
import { asObject, isObject } from '../../json/value';
import { InputError } from '../../trace/input-error';
import { excerpt } from '../../trace/wording';

/** US dollars per million tokens. A part of the input or output costs as much as the rest unless it has a price of its own. */
export interface Rates {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  cacheWriteHour?: number;
  inputAudio?: number;
  outputAudio?: number;
}

export const RATE_NAMES = ['input', 'cacheRead', 'output', 'cacheWrite', 'cacheWriteHour', 'inputAudio', 'outputAudio'] as const;
export type RateName = (typeof RATE_NAMES)[number];

/** By model name, in lower case. */
export type PriceOverrides = ReadonlyMap<string, Rates>;

const FORM = 'Give US dollars per million tokens, as in {"my-model": {"input": 0.5, "output": 2, "cacheRead": 0.05}}.';

export function parsePrices(text: string | undefined): PriceOverrides {
  if (text === undefined) return new Map();
  const table = parseEmbedded(text.trim());
  if (!isObject(table) || !text.trim().endsWith('}')) throw new InputError('The prices are not a JSON object.', FORM);
  return new Map(
    Object.entries(table).map(([model, value]) => {
      const rates = asObject(value);
      const isPrice = (name: string) => typeof rates[name] === 'number' && rates[name] >= 0 && rates[name] < Infinity;
      const wrong = ['input', 'output', ...Object.keys(rates)].find(
        (name) => !RATE_NAMES.includes(name as RateName) || !isPrice(name),
      );
      if (wrong) throw new InputError(`“${excerpt(wrong, 40)}” of ${excerpt(model, 60)} is missing or is not a price.`, FORM);
      return [model.toLowerCase(), rates as unknown as Rates];
    }),
  );
}

/** Prices in an address may have been cut or mistyped. The page then uses list prices, and says why. */
export function pricesInAddress(text: string | null | undefined): { prices: PriceOverrides; fault?: string } {
  try {
    return { prices: parsePrices(text || undefined) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { prices: new Map(), fault: error.failure.cause };
  }
}
