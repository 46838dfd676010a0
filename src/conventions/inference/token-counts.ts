import { asNumber, asText } from '../../json/value';
import { perLayout, type Attributes } from '../../trace/attributes';
import type { Tokens } from '../../trace/facts';
import type { DescribedTree } from '../../trace/run';
import { NO_SPAN, type IndexIntoSpans } from '../../trace/tree';
import type { Convention } from '../convention';
import { field, modelIn } from '../fields';
import { countKeys, readUsage, reconciled, tokensFrom, wordsOf } from '../usage-object';

/** A key about tokens that holds a limit, a running sum, a guess or a tool's data, and not what this span used. */
const NOT_USAGE =
  /max|limit|budget|remaining|aggregat|cumulat|accumul|session|estimat|cost|price|(?:arg|param|result|metadata)\w*\./i;

const TOKENS = /(?:^|_)(?:tokens?|toks?|usage)(?:_|$)/;
/** Speeds, credentials and other things that are used. */
const NO_COUNT = /first_token|per_|time|latency|auth|access|_id$|cpu|mem|disk|gpu|(?:page|next|continuation)_token/;

export const isAboutUsage = (key: string): boolean =>
  /tok|usage/i.test(key) && TOKENS.test(wordsOf(key)) && !NOT_USAGE.test(key) && !NO_COUNT.test(wordsOf(key));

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
const OLLAMA_PORT = /(?:^|:)11434\b/;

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
  keys: /token|usage|llm_response/i,
  overrides: ['tokens'],
  describe({ attributes }, facts) {
    if (facts.tokens || facts.kind !== 'tool') facts.tokens = ownTokens(attributes, facts.tokens, facts.model);
    if (facts.tokens) facts.model ??= asText(homeMadeModel(attributes));
    facts.responseModel ??= modelIn(responseModel(attributes));
    if (OLLAMA_PORT.test(asText(server(attributes)) ?? '')) facts.isSelfHosted ??= true;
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
