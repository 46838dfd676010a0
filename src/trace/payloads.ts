import { memoized } from '../json/collections';
import { textList } from '../json/embedded';
import { asText, plainText, type Json } from '../json/value';
import { RECORD } from '../record/attributes';
import { Attributes, perLayout } from './attributes';
import { encodeStateValue, parseTraceState } from './ids';
import { isGone, isOutline, MARKER_KEY, payloadsGone } from './payload-markers';
import type { Origin, Span } from './span';
import { formOf } from './structure/attribute-forms';
import { errorClassIn, isCodeName, name, type Form } from './structure/forms';
import { knownPartOf } from './structure/key-words';
import { structuralName } from './structure/span-name';

// A payload is whatever a person, a model or a tool may have said: everything in a span that is not
// known to be structure. `structure/` says what is known. Ids, times, kinds and status codes always stay.

/** The `key` that a replacer is given for each part of a span that is no attribute's value. It must give a string for these. */
export const TEXT_FIELDS = {
  name: '(span name)',
  statusMessage: '(status message)',
  eventName: '(event name)',
  attributeKey: '(attribute key)',
  scope: '(scope)',
  traceState: '(tracestate)',
  marker: '(marker)',
};

/** Gives what takes a payload's place. `remains` is the structure that may stand in for it, if there is any. */
export type PayloadReplacer = (value: Json, remains: string | undefined, key: string) => Json;

/** The list of redacted fields repeats keys, which may be data. */
const redactedList: Form = (value) => {
  const listed = textList(value);
  const known = listed.map((key) => (formOf(key, []) ? key : knownPartOf(key)));
  return known.every((key, at) => key === listed[at] || /^(?:true|false)$/.test(listed[at]!)) && listed.length > 0
    ? value
    : [...new Set(known)].join() || undefined;
};

const rulesOf = perLayout((keys) =>
  keys.map((key) => {
    const form = key === RECORD.redacted ? redactedList : formOf(key, keys);
    return { key, form, knownKey: form || key === MARKER_KEY ? key : knownPartOf(key) };
  }),
);

function replaceText(text: string, remains: string | undefined, field: string, replace: PayloadReplacer): string {
  return remains === text || text === '' || isGone(text) ? text : (asText(replace(text, remains, field)) ?? '');
}

function replaceIn(attributes: Attributes, replace: PayloadReplacer, agentKey: string | undefined): Attributes {
  const rules = rulesOf(attributes);
  // Of a repeated key only the last value is ever read; the earlier ones must not slip through.
  if (rules.length < attributes.values.length) return replaceIn(Attributes.of(attributes.entries()), replace, agentKey);
  let values: Json[] | undefined;
  let keys: string[] | undefined;
  rules.forEach(({ key, form, knownKey }, position) => {
    const value = attributes.values[position]!;
    const namesAgent = key === agentKey;
    const newKey = knownKey === key || namesAgent ? key : replaceText(key, knownKey, TEXT_FIELDS.attributeKey, replace);
    if (newKey !== key) (keys ??= rules.map((rule) => rule.key))[position] = newKey;
    if (value === null || value === '' || isGone(value)) return;
    const structure = (namesAgent ? name : form)?.(value, attributes);
    if (!Object.is(structure, value))
      (values ??= [...attributes.values])[position] = replace(value, plainText(structure), newKey);
  });
  if (keys) return Attributes.of(new Map(keys.map((key, position) => [key, (values ?? attributes.values)[position]!])));
  return values ? new Attributes(attributes.layout, values) : attributes;
}

/** Logging bridges write a whole message as an event's name, and a message may be a single word. */
const isEventType = (text: string) => /^(?:exception|metadata|log)$/.test(text) || (isCodeName(text) && /\w[._]\w/.test(text));

/** The entries that the run's header shows. */
const knownState = (text: string) =>
  [...parseTraceState(text)]
    .filter(([key, value]) => /^(?:tenant|workflow)$/.test(key) && /^[\p{L}\p{M}\p{N} ,&'_.-]{1,64}$/u.test(value))
    .map(([key, value]) => `${key}=${encodeStateValue(value)}`)
    .join();

/** Spans that share an origin still share one afterwards, and its payloads are replaced once. */
const originReplacer = memoized((replace: PayloadReplacer) =>
  memoized((origin: Origin, agentKey: string | undefined): Origin => {
    const resource = replaceIn(origin.resource, replace, agentKey);
    const scope = isCodeName(origin.scope) ? origin.scope : replaceText(origin.scope, '', TEXT_FIELDS.scope, replace);
    return resource === origin.resource && scope === origin.scope ? origin : { resource, scope };
  }),
);

/**
 * A copy of the span in which each payload has been replaced, wherever it lay. With a replacer that gives
 * `remains`, or else a marker, a second pass finds nothing. Use one replacer for all the spans of a batch.
 * `agentKey` is an attribute that the reader has chosen to name the agents.
 */
export function replacePayloads(span: Span, replace: PayloadReplacer, agentKey?: string): Span {
  const { statusMessage, traceState, events, links } = span;
  const inAttributes = ({ attributes }: { attributes: Attributes }) => replaceIn(attributes, replace, agentKey);
  const eventName = (text: string) => (isEventType(text) ? text : replaceText(text, undefined, TEXT_FIELDS.eventName, replace));
  const replaced: Span = {
    ...span,
    name: replaceText(span.name, structuralName(span.name, span.attributes), TEXT_FIELDS.name, replace),
    statusMessage: statusMessage && replaceText(statusMessage, errorClassIn(statusMessage), TEXT_FIELDS.statusMessage, replace),
    traceState: traceState && (replaceText(traceState, knownState(traceState), TEXT_FIELDS.traceState, replace) || undefined),
    attributes: inAttributes(span),
    events:
      events.length === 0
        ? events
        : events.map((event) => ({ ...event, name: eventName(event.name), attributes: inAttributes(event) })),
    links: links.length === 0 ? links : links.map((link) => ({ ...link, attributes: inAttributes(link) })),
    origin: originReplacer(replace)(span.origin, agentKey),
  };
  const hasOutline = [replaced, ...replaced.events].some(({ attributes }) => attributes.values.some(isOutline));
  if (!hasOutline || payloadsGone(replaced)) return replaced;
  const marker = replace('', undefined, TEXT_FIELDS.marker);
  return { ...replaced, attributes: Attributes.of(new Map([...replaced.attributes.entries(), [MARKER_KEY, marker]])) };
}
