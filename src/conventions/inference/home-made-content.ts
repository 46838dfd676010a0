import { asText } from '../../json/value';
import { perLayout } from '../../trace/attributes';
import type { Convention } from '../convention';
import { addExchange } from '../messages/exchange';

const INPUT = /(?:^|\.)inputs?(?:\.(?:prompts?|messages|text|content|input_str))?$|^llm\.prompts?$/;
const OUTPUT = /(?:^|\.)outputs?(?:\.(?:response|messages|text|content))?$/;
const REQUEST = /(?:^|\.)(?:task|goal|question|(?:user[._])(?:query|input|message|prompt|request))$/;
/** Keys of counts, prices and settings end in these words too. */
const NO_CONTENT = /usage|token|cost|price|schema|count|length|size|celery|queue/i;
/** What Python leaves of a value that it could not write down. */
const UNWRITTEN = /^"?(?:<[^<>]* at 0x[\da-f]+>|Object of type \w+ is not JSON serializable)"?$/;

const keysIn = perLayout((keys) => {
  const candidates = keys.filter((key) => !NO_CONTENT.test(key)).sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  return [INPUT, OUTPUT, REQUEST].map((pattern) => candidates.find((key) => pattern.test(key)) ?? '');
});

/** Where no convention finds what went in or came out, a key that ends in such a word holds it. */
export const homeMadeContent: Convention = {
  name: 'Home-made inputs and outputs',
  keys: new RegExp([INPUT, OUTPUT, REQUEST].map(({ source }) => source).join('|')),
  content({ attributes }, content, facts) {
    if (content.input ?? content.output) return;
    const [input, output, request] = keysIn(attributes).map((key) => {
      const value = attributes.get(key);
      return typeof value === 'number' || typeof value === 'boolean' || UNWRITTEN.test(asText(value) ?? '') ? undefined : value;
    });
    // One word under `task` is a label. A call's own input is not the request that the span repeats.
    const isAsked = facts.kind !== 'model' && facts.kind !== 'tool' && /\s|\P{ASCII}/u.test(asText(request) ?? '');
    addExchange(content, facts, input ?? (isAsked ? request : undefined), output);
  },
};
