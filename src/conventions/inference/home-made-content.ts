import { asText } from '../../json/value';
import { perLayout } from '../../trace/attributes';
import type { Convention } from '../convention';
import { unflatten } from '../fields';
import { addExchange } from '../messages/exchange';

const INPUT = /(?:^|\.)inputs?(?:\.(?:prompts?|messages|text|content|input_str))?$|^llm\.prompts?$/;
const OUTPUT = /(?:^|\.)outputs?(?:\.(?:response|messages|text|content))?$/;
/** An agent's goal is its standing purpose, and not what it was asked. */
const REQUEST =
  /(?:^|\.)(?:task(?:\.description)?|(?<!agent\.)goal|question|(?:user[._])(?:query|input|message|prompt|request))$/;
/** These words mean much else, except on a model call. */
const PROMPT = /^(?:prompt|messages)$/;
const REPLY = /^(?:llm\.)?(?:response|completion)$/;
/** A tool's values may be flattened, with a key for each field. */
const [ARGUMENTS, RESULT] = ['arguments.', 'result.'];
const PATTERNS = [INPUT, OUTPUT, REQUEST, PROMPT, REPLY];
/** Keys of counts, prices and settings end in these words too. */
const NO_CONTENT = /usage|token|cost|price|schema|count|length|size|celery|queue/i;
/** What Python leaves of a value that it could not write down. */
const UNWRITTEN = /^"?(?:<[^<>]* at 0x[\da-f]+>|Object of type \w+ is not JSON serializable)"?$/;
/** Python's print of a framework's own objects, which is nobody's request. */
const PRINTED_OBJECTS = /^\[[A-Z]\w*\(\w+=/;

const keysIn = perLayout((keys) => {
  const candidates = keys.filter((key) => !NO_CONTENT.test(key)).sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
  return PATTERNS.map((pattern) => candidates.find((key) => pattern.test(key)) ?? '');
});

/** Where no convention finds what went in or came out, a key that ends in such a word holds it. */
export const homeMadeContent: Convention = {
  name: 'Home-made inputs and outputs',
  keys: new RegExp([...PATTERNS.map(({ source }) => source), `^${ARGUMENTS}`, `^${RESULT}`].join('|')),
  content({ attributes }, content, facts) {
    if (content.input ?? content.output) return;
    const [input, output, request, prompt, reply] = keysIn(attributes).map((key) => {
      const value = attributes.get(key);
      return typeof value === 'number' || typeof value === 'boolean' || UNWRITTEN.test(asText(value) ?? '') ? undefined : value;
    });
    if (facts.kind === 'model') addExchange(content, facts, input ?? prompt, output ?? reply);
    else if (facts.kind === 'tool')
      addExchange(content, facts, input ?? unflatten(attributes, ARGUMENTS), output ?? unflatten(attributes, RESULT));
    else {
      // One word under `task` is a label.
      const asked = /\s|\P{ASCII}/u.test(asText(request) ?? '') ? request : undefined;
      addExchange(content, facts, (PRINTED_OBJECTS.test(asText(input) ?? '') ? undefined : input) ?? asked, output);
    }
  },
};
