import type { IndexIntoSpans } from '../../trace/tree';
import { NO_AGENT, type IndexIntoAgents } from '../turns/agents';
import { perAnalysis, type Analysis } from '../analyse';
import { BEDROCK_ID, listPrice } from './list-prices';
import { RATE_NAMES, type PriceOverrides, type RateName, type Rates } from './price-overrides';

export interface Cost {
  /** Of the calls whose cost is known. `null` when there are none. */
  knownUsd: number | null;
  /** Some of it comes from a price list and not from the trace. */
  isEstimated: boolean;
  /** Models that were called and have no price, so the true cost is higher. */
  unpriced: string[];
}

export interface ModelPrice {
  model: string;
  source: 'override' | 'library' | 'unknown';
  /** Where the price has tiers, those of the lowest. */
  rates?: Rates;
  /** The rates at which the run's calls of it have tokens. */
  used: RateName[];
}

export interface Costs {
  total: Cost;
  byAgent: Cost[];
  /** Of the calls that belong to no agent. */
  outside: Cost;
  /** The models whose calls record no cost. */
  models: ModelPrice[];
}

/** Calls that can be priced together. */
interface Batch extends Record<RateName, number> {
  agent: IndexIntoAgents;
  /** The one that answered. */
  model: string;
  requested: string;
  isSelfHosted: boolean;
  first: IndexIntoSpans;
  calls: number;
}

export const UNNAMED_MODEL = '(model not recorded)';
/** Prices change in tiers of prompt length, which begin at multiples of this. Within one, cost is linear in tokens. */
const TIER_STEP = 4000;
const MILLION = 1e6;
const NO_TOKENS = Object.fromEntries(RATE_NAMES.map((name) => [name, 0])) as Record<RateName, number>;

/** The counted calls that no recorded cost covers. Backends write 0 for a model that they cannot price, so 0 covers nothing. */
const unpaidBatches = perAnalysis(({ run, turns, usage }): Batch[] => {
  const covered = new Uint8Array(run.spans.length);
  const batches = new Map<string, Batch>();
  run.facts.forEach(({ costUsd, tokens, model: named, responseModel, isSelfHosted = false }, span) => {
    const up = run.parent[span]!;
    // A call's cost does not cover the agents that its tools run.
    const isInherited = covered[up] && !(turns.kinds[up] === 'model' && turns.kinds[span] === 'tool');
    covered[span] = costUsd || isInherited ? 1 : 0;
    if (covered[span] || !usage.counts[span]) return;
    const agent = turns.turnOf[span]?.agent ?? NO_AGENT;
    const requested = named ?? run.facts[up]?.model ?? UNNAMED_MODEL;
    // Bedrock's id says the region too, which the price depends on.
    const model = BEDROCK_ID.test(requested) ? requested : responseModel || requested;
    const key = `${agent} ${Math.ceil(tokens!.input / TIER_STEP)} ${isSelfHosted} ${requested} ${model}`;
    const batch = batches.get(key) ?? { ...NO_TOKENS, agent, model, requested, isSelfHosted, first: span, calls: 0 };
    batch.calls++;
    for (const name of RATE_NAMES) batch[name] += tokens![name] ?? 0;
    batches.set(key, batch);
  });
  return [...batches.values()];
});

function atRates(batch: Batch, rates: Rates): number {
  const { input, output, cacheRead = input, cacheWrite = input, inputAudio = input, outputAudio = output } = rates;
  const uncached = Math.max(0, batch.input - batch.cacheRead - batch.cacheWrite);
  /** What `all` tokens cost, of which `some` have a rate of their own. */
  const split = (all: number, rate: number, some: number, ownRate: number) => all * rate + Math.min(all, some) * (ownRate - rate);
  return (
    (split(uncached, input, batch.inputAudio, inputAudio) +
      batch.cacheRead * cacheRead +
      split(batch.cacheWrite, cacheWrite, batch.cacheWriteHour, rates.cacheWriteHour ?? cacheWrite) +
      split(batch.output, output, batch.outputAudio, outputAudio)) /
    MILLION
  );
}

/** A dated release that the library has yet to list costs what its model does. */
const isReleaseOf = ({ model, requested }: Batch) =>
  model.startsWith(requested) && /^[-@]\d{3}/.test(model.slice(requested.length));

async function fromLibrary({ run }: Analysis, batch: Batch): Promise<{ usd: number; rates: Rates } | undefined> {
  if (batch.model === UNNAMED_MODEL || batch.isSelfHosted) return undefined;
  const priceOf = (model: string) => listPrice(model, run.content(batch.first).provider, run.start);
  const price = (await priceOf(batch.model)) ?? (isReleaseOf(batch) ? await priceOf(batch.requested) : undefined);
  if (!price) return undefined;
  return {
    usd: atRates(batch, price.ratesAt(batch.input / batch.calls)) + price.usdPerCall * batch.calls,
    rates: price.ratesAt(0),
  };
}

export const recordedCost = (usd: number | null): Cost => ({ knownUsd: usd || null, isEstimated: false, unpriced: [] });

export function addCost(sum: Cost, { knownUsd = null, isEstimated = false, unpriced = [] }: Partial<Cost>): void {
  if (knownUsd !== null) sum.knownUsd = (sum.knownUsd ?? 0) + knownUsd;
  sum.isEstimated ||= isEstimated;
  for (const model of unpriced) if (!sum.unpriced.includes(model)) sum.unpriced.push(model);
}

/** All that a run's cost depends on, apart from the reader's prices. It is plain data, and can be kept without the run. */
export interface Bill {
  recorded: { total: number | null; byAgent: (number | null)[]; outside: number | null };
  /** The calls that record no cost, with what they come to at the library's prices. */
  unpaid: (Batch & { listed?: { usd: number; rates: Rates } })[];
}

export async function billOf(analysis: Analysis): Promise<Bill> {
  const { total, byAgent, outside } = analysis.usage;
  const unpaid: Bill['unpaid'] = [];
  for (const batch of unpaidBatches(analysis)) unpaid.push({ ...batch, listed: await fromLibrary(analysis, batch) });
  return { recorded: { total: total.costUsd, byAgent: byAgent.map(({ costUsd }) => costUsd), outside: outside.costUsd }, unpaid };
}

/** What a run cost: as recorded, else at the reader's prices, else at the library's. */
export function costsAt({ recorded, unpaid }: Bill, overrides: PriceOverrides = new Map()): Costs {
  const [total, byAgent, outside] = [
    recordedCost(recorded.total),
    recorded.byAgent.map(recordedCost),
    recordedCost(recorded.outside),
  ];
  const models = new Map<string, ModelPrice>();
  for (const batch of unpaid) {
    const model = [batch.model, batch.requested].find((name) => overrides.has(name.toLowerCase())) ?? batch.model;
    const own = overrides.get(model.toLowerCase());
    const price = own ? { usd: atRates(batch, own), rates: own } : batch.listed;
    const used = RATE_NAMES.filter((name) => batch[name] > 0 || models.get(model)?.used.includes(name));
    models.set(model, { model, source: own ? 'override' : price ? 'library' : 'unknown', rates: price?.rates, used });
    for (const cost of [total, byAgent[batch.agent] ?? outside])
      addCost(cost, price ? { knownUsd: price.usd, isEstimated: true } : { unpriced: [model] });
  }
  return { total, byAgent, outside, models: [...models.values()] };
}

export const costsOf = async (analysis: Analysis, overrides?: PriceOverrides): Promise<Costs> =>
  costsAt(await billOf(analysis), overrides);
