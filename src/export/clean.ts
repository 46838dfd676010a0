import type { Work } from '../analysis/work';
import { spanRedactor } from '../redact/redact-span';
import { Redactor, type Removed } from '../redact/redactor';
import { LEFT_OUT, replacePayloads } from '../trace/payloads';
import { isPlaceholder, type Origin, type Span } from '../trace/span';

/** Spans that are fit to leave this machine, and what was taken out of them. */
export interface Cleaned {
  spans: Span[];
  credentials: Removed;
  /** The spans that held a credential, as they now are. */
  redacted: Span[];
  /** How many payloads were left out, by attribute. The entries of a list count under one name. */
  payloads: Map<string, number>;
}

const MAX_EVENT_NAME = 80;

function payloadRemover(counts: Cleaned['payloads']): (span: Span) => Span {
  const leftOut = (key: string) => {
    const name = key.replace(/\.\d+(?:\..*)?$/, '');
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return LEFT_OUT;
  };
  const inAttributes = (span: Span) => replacePayloads(span, (_, remains, key) => [leftOut(key), remains].findLast(Boolean)!);
  const origins = new Map<Origin, Origin>();
  return (span) => {
    const { origin, statusMessage } = span;
    // A resource may hold the command line, and with it the prompt.
    if (!origins.has(origin)) {
      const { attributes } = inAttributes({ ...span, attributes: origin.resource, events: [], links: [] });
      origins.set(origin, { ...origin, resource: attributes });
    }
    const bare = inAttributes(span);
    // Errors quote their input, and logging bridges write the whole message as an event's name.
    return {
      ...bare,
      origin: origins.get(origin)!,
      statusMessage: statusMessage && leftOut('status message'),
      events: bare.events.map((event) =>
        event.name.length > MAX_EVENT_NAME || /\s/.test(event.name) ? { ...event, name: leftOut('event text') } : event,
      ),
    };
  };
}

/** Removes credentials and, unless they are kept, payloads. */
export function* clean(spans: readonly Span[], keepsPayloads: boolean): Work<Cleaned> {
  const cleaned: Cleaned = { spans: [], credentials: new Map(), redacted: [], payloads: new Map() };
  const redact = spanRedactor(new Redactor());
  const withoutPayloads = payloadRemover(cleaned.payloads);
  for (const span of spans) {
    if (isPlaceholder(span)) continue;
    const kept = keepsPayloads ? span : withoutPayloads(span);
    const safe = redact(kept, cleaned.credentials);
    if (safe !== kept) cleaned.redacted.push(safe);
    cleaned.spans.push(safe);
    yield;
  }
  return cleaned;
}
