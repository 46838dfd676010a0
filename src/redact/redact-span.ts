import { LazyText } from '../json/text';
import type { Json } from '../json/value';
import { RECORD } from '../record/attributes';
import { Attributes, perLayout, type Layout } from '../trace/attributes';
import { redactedFields } from '../trace/payload-markers';
import { mapEncodedState } from '../trace/ids';
import type { Origin, Span } from '../trace/span';
import { credentialName } from './names';
import { count, Redactor, type Removed } from './redactor';

const listing = (attributes: Attributes, fields: string[]) =>
  Attributes.of(
    new Map<string, Json>(attributes.entries()).set(RECORD.redacted, [...new Set([...redactedFields(attributes), ...fields])]),
  );

const keysOf = perLayout((keys) => {
  const builtIn = new Redactor();
  return keys.map((key) => ({ key, name: credentialName(key), isClean: builtIn.text(key) === key }));
});

const contentOf = (attributes: Attributes) =>
  JSON.stringify(attributes.entries(), (_, value) =>
    value instanceof LazyText ? value.decoded() : typeof value === 'bigint' ? String(value) : value,
  );

/** What became of a resource, which many spans share. */
interface SharedResource {
  part: Attributes;
  fields: string[];
  /** How many values the redactor knew when it last read `part`. */
  known: number;
}

class SpanRedaction {
  /** The layouts whose keys hold nothing, each with the number of values known at the time. */
  private readonly cleanLayouts = new WeakMap<Layout, number>();
  private readonly resources = new WeakMap<Attributes, SharedResource>();
  /** Formats that repeat the resource in each record give equal ones that are not the same object. */
  private readonly changedResources = new Map<string, SharedResource>();
  private readonly changedScopes = new Set<string>();
  private readonly origins = new WeakMap<Attributes, Map<string, Origin>>();
  private readonly cleanOrigins = new WeakMap<Origin, number>();

  constructor(private readonly redactor: Redactor) {}

  private attributes(attributes: Attributes, prefix: string, fields: string[], removed?: Removed): Attributes {
    const { redactor } = this;
    const known = redactor.remembered.size;
    const readsAllKeys = (redactor.hasPatterns || known > 0) && this.cleanLayouts.get(attributes.layout) !== known;
    let areKeysClean = true;
    let entries: [string, Json][] | undefined;
    keysOf(attributes).forEach(({ key, name, isClean }, position) => {
      const value = attributes.get(key)!;
      const newKey = isClean && !readsAllKeys ? key : redactor.key(key, removed);
      const newValue = redactor.value(value, removed, name);
      areKeysClean &&= newKey === key;
      if (newKey === key && Object.is(newValue, value)) return;
      fields.push(prefix + newKey);
      (entries ??= attributes.entries())[position] = [newKey, newValue];
    });
    if (readsAllKeys && areKeysClean) this.cleanLayouts.set(attributes.layout, known);
    return entries ? Attributes.of(entries) : attributes;
  }

  private resource(resource: Attributes, removed?: Removed): SharedResource {
    const shared = this.resources.get(resource) ?? { part: resource, fields: [], known: -1 };
    const known = this.redactor.remembered.size;
    if (shared.known === known) return shared;
    const found: Removed = new Map();
    const part = this.attributes(shared.part, 'resource.', shared.fields, found);
    if (part !== shared.part) {
      const content = contentOf(shared.part);
      const equal = this.changedResources.get(content);
      if (equal && equal !== shared) {
        this.resources.set(resource, equal);
        return this.resource(resource, removed);
      }
      this.changedResources.set(content, shared);
      for (const [kind, times] of found) count(removed, kind, times);
    }
    this.resources.set(resource, shared).set(part, shared);
    return Object.assign(shared, { part, known });
  }

  private origin(origin: Origin, fields: string[], removed?: Removed): Origin {
    const known = this.redactor.remembered.size;
    if (this.cleanOrigins.get(origin) === known) return origin;
    const { part: resource, fields: inResource } = this.resource(origin.resource, removed);
    const scope = this.redactor.key(origin.scope, this.changedScopes.has(origin.scope) ? undefined : removed);
    if (resource === origin.resource && scope === origin.scope) {
      this.cleanOrigins.set(origin, known);
      return origin;
    }
    if (resource !== origin.resource) fields.push(...inResource);
    if (scope !== origin.scope) {
      fields.push('scope');
      this.changedScopes.add(origin.scope);
    }
    const byScope = this.origins.get(resource) ?? new Map<string, Origin>();
    this.origins.set(resource, byScope);
    if (!byScope.has(scope)) byScope.set(scope, { resource, scope });
    return byScope.get(scope)!;
  }

  /** Reads each part once, so a value that it learns may remain in the parts before. */
  once(span: Span, removed?: Removed): Span {
    const { redactor } = this;
    const fields: string[] = [];
    const inAttributes = (attributes: Attributes, prefix: string) => this.attributes(attributes, prefix, fields, removed);
    function inText(text: string, field: string): string {
      const redacted = redactor.text(text, removed);
      if (redacted !== text) fields.push(field);
      return redacted;
    }
    const inState = (text: string) => inText(text, 'tracestate');

    const parts = {
      name: inText(span.name, 'name'),
      statusMessage: span.statusMessage && inText(span.statusMessage, 'status.message'),
      traceState: span.traceState && mapEncodedState(inState(span.traceState), inState),
      attributes: inAttributes(span.attributes, ''),
      events: span.events.map((event) => ({
        ...event,
        name: inText(event.name, 'events.name'),
        attributes: inAttributes(event.attributes, 'events.'),
      })),
      links: span.links.map((link) => ({ ...link, attributes: inAttributes(link.attributes, 'links.') })),
      origin: this.origin(span.origin, fields, removed),
    };
    if (fields.length === 0) return span;

    if (!redactor.distinguishes) {
      parts.attributes = listing(parts.attributes, fields);
      // A log record is kept as an event, so the list must be on that.
      if (span.isFragment)
        parts.events = parts.events.map((event, position) =>
          event.attributes === span.events[position]!.attributes
            ? event
            : { ...event, attributes: listing(event.attributes, fields) },
        );
    }
    const { raw } = span;
    return { ...span, ...parts, raw: raw && { text: () => redactor.text(raw.text()) } };
  }
}

/**
 * Makes a function that removes credentials from every part of a span and lists the fields that held them in its `redacted`
 * attribute. A span with none is returned as it is. Keep the function: it counts a resource that spans share only once.
 */
export function spanRedactor(redactor: Redactor): (span: Span, removed?: Removed) => Span {
  const redaction = new SpanRedaction(redactor);
  return (span, removed) => {
    const known = redactor.remembered.size;
    const redacted = redaction.once(span, removed);
    return redactor.remembered.size > known ? redaction.once(redacted, removed) : redacted;
  };
}

/** Redacts a run, so that a value learned in its last span is gone from its first too. Yields between spans. */
export function* redactSpans(spans: readonly Span[], redactor: Redactor, removed?: Removed): Generator<void, Span[]> {
  const redact = spanRedactor(redactor);
  const redacted: Span[] = [];
  let lastToTeach = 0;
  for (const span of spans) {
    const known = redactor.remembered.size;
    redacted.push(redact(span, removed));
    if (redactor.remembered.size > known) lastToTeach = redacted.length - 1;
    yield;
  }
  for (let position = 0; position < lastToTeach; position++) {
    redacted[position] = redact(redacted[position]!, removed);
    yield;
  }
  return redacted;
}

/** `redactSpans` without pauses. */
export function redactedSpans(spans: readonly Span[], redactor: Redactor, removed?: Removed): Span[] {
  const steps = redactSpans(spans, redactor, removed);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
