import { structured } from '../json/embedded';
import { stringify } from '../json/stringify';
import { asText, isObject, isText, type Json } from '../json/value';
import { Attributes, perLayout } from './attributes';
import type { Span } from './span';

// A payload is whatever a person, a model or a tool said. The rest is the index: ids, names, hashes,
// models, timings, tokens, error codes and stop reasons. Keys are judged by their words, whoever wrote
// them, and where the key does not tell, any text that is more than a short label counts as payload.
const INDEX_KEY = /(?:^|[._-])(?:hash|refs?|tokens?|tokenusage|cost|redacted|triggers|usage_details|cost_details|mime_type)$/i;
/** Usually a label, even inside a message. But `agent.state` can be a whole conversation, so the value decides. */
const LABEL_KEY =
  /(?:^|[._-])(?:ids?|name|role|type|kind|model|status|code|state|level|version|(?:finish|stop)[._]?reasons?|review|step)$/i;
/** A field of a flattened argument or result, whatever it is called. */
const INSIDE_PAYLOAD = /(?:^|\.)(?:inputs?|outputs?|arg(?:ument)?s|result|payload)\./i;
const PAYLOAD_KEY =
  /messages?|prompt|completion|content|inputs?|outputs?|arg(?:ument)?s|result|response|request$|payload|instructions|query|goal|task$|body|text|document|reason|description|stacktrace|statement|\.values?$/i;
const METADATA_KEY = /metadata$/i;
const CONFLICTS_KEY = /conflicts$/i;
const LABEL = /^(?:[^\n{]{0,64}|[^\s"{[]{0,600})$/;

/** What stands in a span for a payload that is gone. Such a value is no content: nothing may be read into it. */
export const EXPIRED = '[payload expired]';
export const LEFT_OUT = '[payload left out]';
const isGone = (value: Json) => typeof value === 'string' && (value === EXPIRED || value === LEFT_OUT);

type Verdict = 'index' | 'payload' | 'by-value';
function verdictOf(key: string): Verdict {
  if (INDEX_KEY.test(key)) return 'index';
  return PAYLOAD_KEY.test(key) && (INSIDE_PAYLOAD.test(key) || !LABEL_KEY.test(key)) ? 'payload' : 'by-value';
}

const verdictsOf = perLayout((keys) => new Map(keys.map((key) => [key, verdictOf(key)])));

function isPayload(value: Json, verdict: Verdict): boolean {
  if (value === null || verdict === 'index' || (typeof value !== 'object' && typeof value !== 'string')) return false;
  if (verdict === 'payload' || isGone(value)) return true;
  if (Array.isArray(value)) return value.some((item) => isPayload(item, verdict));
  return !isText(value) || !LABEL.test(asText(value) ?? '');
}

/** The structure inside a payload that the graph and the merge panels need: which node ran, and which two spans disagreed. */
function skeleton(key: string, value: Json): string | undefined {
  if (!METADATA_KEY.test(key) && !CONFLICTS_KEY.test(key)) return undefined;
  const labelsOf = (item: Json | undefined): Json =>
    isObject(item)
      ? Object.fromEntries(
          Object.entries(item).filter(
            ([name, field]) => field !== undefined && !isPayload(field, name === 'resolution' ? 'payload' : verdictOf(name)),
          ),
        )
      : Array.isArray(item)
        ? item.slice(0, 2)
        : null;
  const parsed = structured(value);
  if (isObject(parsed)) return stringify(labelsOf(parsed));
  return Array.isArray(parsed) ? stringify(parsed.map(labelsOf)) : undefined;
}

/** Gives what takes a payload's place. `remains` is the part of it that belongs to the index, if any. */
export type PayloadReplacer = (value: Json, remains: string | undefined, key: string) => Json;

function replaceIn(attributes: Attributes, replace: PayloadReplacer): Attributes {
  const verdicts = verdictsOf(attributes);
  // Of a repeated key only the last value is ever read; the earlier ones must not slip through.
  if (verdicts.size < attributes.values.length) return replaceIn(Attributes.of(attributes.entries()), replace);
  let values: Json[] | undefined;
  let position = 0;
  for (const [key, verdict] of verdicts) {
    const value = attributes.values[position]!;
    if (isPayload(value, verdict)) (values ??= [...attributes.values])[position] = replace(value, skeleton(key, value), key);
    position++;
  }
  return values ? new Attributes(attributes.layout, values) : attributes;
}

/** A copy of the span in which each payload, on the span, its events and its links, has been replaced. */
export function replacePayloads(span: Span, replace: PayloadReplacer): Span {
  const inEach = <Item extends { attributes: Attributes }>(items: readonly Item[]) =>
    items.length === 0 ? items : items.map((item) => ({ ...item, attributes: replaceIn(item.attributes, replace) }));
  return { ...span, attributes: replaceIn(span.attributes, replace), events: inEach(span.events), links: inEach(span.links) };
}

const goneIn = ({ attributes }: { attributes: Attributes }) => attributes.values.find(isGone);

/** Why a span's payloads are gone, if they are. */
export function payloadsGone(span: Span): 'expired' | 'left out' | undefined {
  const marker = goneIn(span) ?? (span.events.length > 0 ? span.events.map(goneIn).find(Boolean) : undefined);
  return marker === undefined ? undefined : marker === EXPIRED ? 'expired' : 'left out';
}

/** The span with `null` for each payload that is gone, which is how conventions must see it. */
export const withoutMarkers = (span: Span): Span => replacePayloads(span, (value) => (isGone(value) ? null : value));
