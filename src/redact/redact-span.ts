import type { Json } from '../json/value';
import { Attributes, perLayout } from '../trace/attributes';
import type { Origin, Span } from '../trace/span';
import { redactedFields } from '../trace/text-list';
import { credentialName } from './names';
import type { Redactor, Removed } from './redactor';

const listing = (attributes: Attributes, fields: string[]) =>
  Attributes.of(
    new Map<string, Json>(attributes.entries()).set('redacted', [...new Set([...redactedFields(attributes), ...fields])]),
  );

/**
 * Makes a function that removes credentials from every part of a span and lists the fields that held
 * them in its `redacted` attribute. A span with none is returned as it is. Keep the function: it
 * remembers the keys and resources that it has seen.
 */
export function spanRedactor(redactor: Redactor): (span: Span, removed?: Removed) => Span {
  const keysOf = perLayout((keys) =>
    keys.map((key) => ({ key, name: credentialName(key), isClean: redactor.text(key) === key })),
  );
  const cleanOrigins = new WeakSet<Origin>();

  return (span, removed) => {
    const fields: string[] = [];

    function inText(text: string, field: string): string {
      const redacted = redactor.text(text, removed);
      if (redacted !== text) fields.push(field);
      return redacted;
    }

    function inAttributes(attributes: Attributes, prefix: string): Attributes {
      let entries: [string, Json][] | undefined;
      keysOf(attributes).forEach(({ key, name, isClean }, position) => {
        const value = attributes.get(key)!;
        const newKey = isClean ? key : redactor.text(key, removed);
        const newValue = redactor.value(value, removed, name);
        if (isClean && Object.is(newValue, value)) return;
        fields.push(prefix + newKey);
        (entries ??= attributes.entries())[position] = [newKey, newValue];
      });
      return entries ? Attributes.of(entries) : attributes;
    }

    function inOrigin(origin: Origin): Origin {
      if (cleanOrigins.has(origin)) return origin;
      const resource = inAttributes(origin.resource, 'resource.');
      const scope = inText(origin.scope, 'scope');
      if (resource !== origin.resource || scope !== origin.scope) return { resource, scope };
      cleanOrigins.add(origin);
      return origin;
    }

    const parts = {
      name: inText(span.name, 'name'),
      statusMessage: span.statusMessage && inText(span.statusMessage, 'status.message'),
      traceState: span.traceState && inText(span.traceState, 'tracestate'),
      attributes: inAttributes(span.attributes, ''),
      events: span.events.map((event) => ({
        ...event,
        name: inText(event.name, 'events.name'),
        attributes: inAttributes(event.attributes, 'events.'),
      })),
      links: span.links.map((link) => ({ ...link, attributes: inAttributes(link.attributes, 'links.') })),
      origin: inOrigin(span.origin),
    };
    if (fields.length === 0) return span;

    // A log record is kept as an event, so the list must be on that.
    if (span.isFragment)
      parts.events = parts.events.map((event, position) =>
        event.attributes === span.events[position]!.attributes
          ? event
          : { ...event, attributes: listing(event.attributes, fields) },
      );
    const { raw } = span;
    return {
      ...span,
      ...parts,
      attributes: listing(parts.attributes, fields),
      raw: raw && { text: () => redactor.text(raw.text()) },
    };
  };
}
