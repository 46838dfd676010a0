import { searchAround } from '../../json/undecoded';
import { asNumber, asText, type Json } from '../../json/value';
import { perLayout, type Attributes } from '../../trace/attributes';
import type { Facts, Tokens } from '../../trace/facts';
import type { DescribedTree } from '../../trace/run';
import { billingIn } from '../../trace/structure/payload-facts';
import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { field, modelIn } from '../fields';
import { countKeys, readUsage, reconciled, tokensFrom, wordsOf } from '../usage-object';

/** A key about tokens that holds a limit, a running sum, a guess or a tool's data, and not what this span used. */
const NOT_USAGE =
  /max|limit|budget|remaining|aggregat|cumulat|accumul|session|estimat|cost|price|(?:arg|param|result|metadata)\w*\./i;

const TOKENS = /(?:^|_)(?:tokens?|toks?|usage|prompt_eval_count)(?:_|$)/;
/** Speeds, credentials and other things that are used. */
const NO_COUNT = /first_token|per_|time|latency|auth|access|_id$|cpu|mem|disk|gpu|(?:^|page_|next_|continuation_)token$/;

export const isAboutUsage = (key: string): boolean =>
  /tok|usage|eval_count/i.test(key) && TOKENS.test(wordsOf(key)) && !NOT_USAGE.test(key) && !NO_COUNT.test(wordsOf(key));

const ownerOf = (key = '') => (/^(?:gen_ai|llm|ai)\./.test(key) ? 'the call' : key.slice(0, key.indexOf('.') + 1));

const keysIn = perLayout((keys) => {
  const found = countKeys(keys.filter(isAboutUsage));
  // A total under another prefix, such as `crew.total_tokens`, is the total of something else.
  return ownerOf(found.total) === ownerOf(found.input ?? found.output) ? found : { ...found, total: undefined };
});
const usageObjectIn = perLayout((keys) => keys.find((key) => isAboutUsage(key) && /usage(?:_?metadata)?$/i.test(key)));

const homeMadeModel = field('llm.model', 'llm_model', 'model_name', 'model');
const responseModel = field('gen_ai.response.model', 'ai.response.model', 'llm.response.model_name', 'llm.response.model');
const server = field('server.port', 'gen_ai.openai.api_base', 'llm.openai.api_base', 'url.full');
const host = field('server.address', 'gen_ai.openai.api_base', 'llm.openai.api_base', 'url.full');
const OLLAMA_PORT = /(?:^|:)11434\b/;
const THIS_MACHINE = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|\[?::1|host\.docker\.internal)\b/;
/** Anyone can run these. Any other model on this machine is a proxy's name for a hosted one. */
const OPEN_WEIGHTS = /gpt-oss|llama|qwen|gemma|mi[sx]tral|deepseek|phi-?\d/i;

const isSelfHosted = (attributes: Attributes, model = '') =>
  OLLAMA_PORT.test(asText(server(attributes)) ?? '') ||
  (THIS_MACHINE.test(asText(host(attributes)) ?? '') && OPEN_WEIGHTS.test(model));

function ownTokens(attributes: Attributes, known: Tokens | undefined, model: string | undefined): Tokens | undefined {
  const keys = keysIn(attributes);
  const count = (key: string) => asNumber(attributes.get(key));
  const found = tokensFrom(keys, count);
  const tokens = known && found ? withPartsOf(found, known) : (known ?? found);
  if (!tokens) return readUsage(attributes.get(usageObjectIn(attributes) ?? ''), model);
  return reconciled(tokens, keys.total === undefined ? undefined : count(keys.total), model);
}

/** `tokens`, with the parts that only `other` breaks out. */
function withPartsOf(other: Tokens, tokens: Tokens): Tokens {
  let merged = tokens;
  for (const name in other) {
    const part = name as keyof Tokens;
    if (other[part] && tokens[part] === undefined) merged = { ...merged, [part]: other[part] };
  }
  return merged;
}

const countAfter = (word: string) => searchAround(word, new RegExp(String.raw`${word}\w*":\s*[1-9]`));
const UNCOPIED = [
  ['cacheRead', countAfter('ache')],
  ['reasoning', countAfter('houghts')],
  ['reasoning', countAfter('easoning')],
] as const;

function responseOf(attributes: Attributes): Json | undefined {
  return attributes.text('openinference.span.kind') === 'LLM'
    ? attributes.get('output.value')
    : attributes.get('ai.response.providerMetadata');
}

/** Instrumentations copy some counts out of the provider's response, and may leave the cache, thinking and the true model there. */
function addBilling(attributes: Attributes, facts: Facts): void {
  const [{ tokens }, response] = [facts, responseOf(attributes)];
  // The first rows wait for this, so the response is decoded only if it may add something. Only Azure has deployments.
  const mayAdd =
    !tokens ||
    attributes.text('llm.provider') === 'azure' ||
    UNCOPIED.some(([part, isIn]) => tokens[part] === undefined && isIn(response));
  if (!mayAdd) return;
  const { usage, model } = billingIn(response);
  // Only Anthropic's API has both keys, and its input is without the cache.
  const billed = readUsage(usage, facts.model, usage && 'input_tokens' in usage && 'cache_read_input_tokens' in usage);
  if (!billed || (facts.tokens && (billed.input < facts.tokens.input || billed.output < facts.tokens.output))) return;
  facts.tokens = facts.tokens ? withPartsOf(facts.tokens, billed) : billed;
  facts.responseModel ??= modelIn(model);
}

const MANY = -2;

/** By span: the one model call with tokens that it wraps, with no tool or agent between them. */
function onlyCalls({ facts, parent }: DescribedTree): Int32Array {
  const only = new Int32Array(facts.length).fill(NO_SPAN);
  for (let index = facts.length - 1; index >= 0; index--) {
    const { kind, tokens } = facts[index]!;
    const up = parent[index]!;
    const call: IndexIntoSpans = only[index] === NO_SPAN && kind === 'model' && tokens ? index : only[index]!;
    if (up !== NO_SPAN && call !== NO_SPAN) only[up] = only[up] === NO_SPAN && kind !== 'tool' && kind !== 'agent' ? call : MANY;
  }
  return only;
}

/** Reads token counts under keys that no convention knows, and checks all counts against what else the trace says of the call. */
export const tokenCounts: Convention = {
  name: 'Token counts',
  keys: /token|usage|llm_response|eval_count|^llm\.model_name$/i,
  overrides: ['tokens'],
  describe({ attributes }, facts) {
    if (facts.tokens || facts.kind !== 'tool') facts.tokens = ownTokens(attributes, facts.tokens, facts.model);
    if (facts.tokens) facts.model ??= asText(homeMadeModel(attributes));
    facts.responseModel ??= modelIn(responseModel(attributes));
    if (facts.kind === 'model') addBilling(attributes, facts);
    if (isSelfHosted(attributes, facts.model)) facts.isSelfHosted ??= true;
  },
  complete(tree, described) {
    // The innermost span of a call is the one that counts, yet a framework's span around it may know of more, such as thinking.
    const only = onlyCalls(tree);
    for (const index of described) {
      const [outer, inner] = [tree.facts[index]!, tree.facts[only[index]!]];
      if (outer.kind !== 'model' || !outer.tokens || !inner?.tokens) continue;
      const [input, output] = [outer.tokens.input - inner.tokens.input, outer.tokens.output - inner.tokens.output];
      if (Math.min(input, output) === 0) inner.tokens = withPartsOf(inner.tokens, outer.tokens);
      inner.responseModel ??= outer.responseModel;
    }
  },
};
