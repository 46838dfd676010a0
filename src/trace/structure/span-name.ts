import { asObject, asText } from '../../json/value';
import { perLayout, type Attributes } from '../attributes';
import { isGone } from '../payload-markers';
import { formOf, isNaming } from './attribute-forms';
import { isCodeName, isName, standIn, wordsOf } from './forms';
import { COWORKER_TOOL } from './payload-facts';

/** Names that frameworks write as they stand here. */
const FIXED =
  /^(?:agent run|autogen ack|running (?:\d+ )?tools?|(?:[Ss]tep|Cycle|turn) \d{1,4}|Agent [wW]orkflow|Crew Created|Task (?:Created|Execution)|Tool (?:Repeated )?Usage(?: Error)?|Flow (?:Creation|Execution)|execute_tool \(merged(?: tools)?\)|(?:Agent run|Function|Handoff): \{\w+(?:!r)?\}(?: (?:→|->) \{\w+\})?|Missing parent)$/;

/** What frameworks put around the name of an agent or a tool. Without it, the name would be read as something else. */
const AROUND_ACTOR =
  /^((?:invoke_agent|create_agent|execute_tool|tools\/call|handoff to|running tool:) |agent_run \[|)(.*?)(\.agent|\.tool(?:_usage)?|\._execute_core|\._use|\.a?run|(?<=^agent_run \[.*)\]|)$/s;
const OPERATION =
  /^((?:chat|generate_content|text_completion|embeddings|call_llm|inference|retrieval|invoke_(?:workflow|graph|swarm)|invocation|workflow|execute_task|node|agent_step|generic|mapping|model_(?:chunk|generation|step)|processor_run|executor\.process|edge_group\.process|autogen [a-z]+)(?= )) (.*)$/s;
const CALLS_MODEL = /^(?:chat|generate_content|text_completion|embeddings|retrieval)$/;
const REQUEST = /^((?:HTTP )?(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS))(?: (\S+)( http (?:send|receive))?)?$/i;

const KIND_KEY =
  /^(?:gen_ai\.operation\.name|\w+\.span\.kind|(?:mastra\.)?span\.type|langfuse\.observation\.type|mlflow\.spanType|resource\.name)$/;

const placesIn = perLayout((keys) => {
  const forms = keys.map((key) => [key, formOf(key, keys)] as const);
  return { naming: forms.filter(([key, form]) => isNaming(key, form)), kinds: forms.filter(([key]) => KIND_KEY.test(key)) };
});

type Places = ReturnType<typeof placesIn>['naming'];

/** The structure in these places. */
const read = (attributes: Attributes, places: Places) =>
  places
    .filter(([key]) => !isGone(attributes.get(key)))
    .flatMap(
      ([key, form]) =>
        asText(form?.(attributes.get(key)!, attributes))
          ?.replace(/^"|"$/g, '')
          .trim() || [],
    );

/** Metadata is parsed only for the few names that nothing else accounts for. */
function isInMetadata(text: string, attributes: Attributes): boolean {
  const { langgraph_node, lc_agent_name } = asObject(
    attributes.json('metadata') ?? attributes.json('langfuse.observation.metadata'),
  );
  return isName(text) && [langgraph_node, lc_agent_name].some((entry) => asText(entry) === text);
}

const MAX_BARE_WORDS = 3;

/** Where only the span's name says who ran, it must read as a title and not as a request. */
function isTitle(text: string): boolean {
  const words = wordsOf(text);
  const isPlain = /^[\p{L}\p{N}\p{M} _.&+/'()[\]-]+$/u.test(text) && !/\d{5}/.test(text);
  return (
    isName(text) &&
    isPlain &&
    (words.length <= MAX_BARE_WORDS || words.every((word) => /^(?:\p{Lu}|(?:of|and|to|for|&)$)/u.test(word)))
  );
}

/** The span's name if it is structure, else a neutral name made of the span's structure. */
export function structuralName(spanName: string, attributes: Attributes): string {
  if (spanName === '' || isCodeName(spanName) || FIXED.test(spanName)) return spanName;
  const places = placesIn(attributes);
  const declared = read(attributes, places.naming);
  const isDeclared = (text: string) => declared.includes(text.trim()) || isInMetadata(text, attributes);
  if (isDeclared(spanName)) return spanName;

  const [, method, path, chunk = ''] = REQUEST.exec(spanName) ?? [];
  if (method)
    return !path || path === '/' || path === '*' || isDeclared(path) ? spanName : chunk ? `${method} *${chunk}` : method;

  const [, operation, subject = ''] = OPERATION.exec(spanName) ?? [];
  if (operation) {
    const isKept = isDeclared(subject) || (!CALLS_MODEL.test(operation) && isCodeName(subject.replace(/^\[|\]$/g, '')));
    // AutoGen's runtime and Strands' nodes are known by the operation and the space after it.
    return isKept || subject === '*' ? spanName : `${operation} *`;
  }

  const kind = read(attributes, places.kinds)[0]?.toLowerCase();
  const [, before = '', actor = '', after = ''] = AROUND_ACTOR.exec(spanName) ?? [];
  if (before || after || /^(?:invoke_|execute_|\w+ )?(?:agent|tool)$/.test(kind ?? '')) {
    const named = read(
      attributes,
      places.naming.filter(([key]) => !/model|route/.test(key)),
    )[0];
    const isOwnName =
      isCodeName(actor) || COWORKER_TOOL.test(actor) || ((named === undefined || before === 'handoff to ') && isTitle(actor));
    if (isOwnName || isDeclared(actor)) return spanName;
    return before + (named ?? standIn(actor)) + after;
  }
  // LangGraph's instrumentations put a word of their own beside a node's name.
  const node = /^(.+)\.(?:task|workflow)$/.exec(spanName)?.[1];
  if (node && isDeclared(node)) return spanName;
  return kind && isCodeName(kind) ? kind : 'span';
}
