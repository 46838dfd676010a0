import type { Work } from '../analysis/work';
import { totalOf } from '../json/collections';
import type { CredentialKind } from '../redact/finding';
import { redactSpans } from '../redact/redact-span';
import { count, Redactor, type Patterns, type Removed } from '../redact/redactor';
import { redactWithIds } from '../redact/run-redactor';
import { LEFT_OUT, redactedFields } from '../trace/payload-markers';
import { replacePayloads, TEXT_FIELDS, type PayloadReplacer } from '../trace/payloads';
import { isPlaceholder, type Span } from '../trace/span';

/** Spans that are fit to leave this machine, and what was taken out of them. */
export interface Cleaned {
  spans: Span[];
  /** Each value counts once, however often the run repeats it. */
  credentials: Removed;
  /** How many places held one. A resource that spans share is one place. */
  places: number;
  /** The spans that held a credential, by the id under which the reader knows them, with the fields that held one. */
  redacted: { spanId: string; fields: string[] }[];
  /** How many payloads were left out, by attribute. The entries of a list count under one name. */
  payloads: Map<string, number>;
  isUnchanged: boolean;
  /** It knows every credential of the spans. */
  redactor: Redactor;
}

export interface Cleaning {
  keepsPayloads: boolean;
  patterns?: Patterns;
  /** The attribute that the reader has chosen to name the agents. */
  agentKey?: string;
}

function* withoutPayloads(spans: readonly Span[], counts: Cleaned['payloads'], agentKey: string | undefined): Work<Span[]> {
  const leaveOut: PayloadReplacer = (_, remains, key) => {
    // A key that was cut short is counted with its value, and a marker removes nothing.
    if (key !== TEXT_FIELDS.attributeKey && key !== TEXT_FIELDS.marker) {
      const name = key.replace(/\.\d+(?:\..*)?$/, '');
      counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    return remains ?? LEFT_OUT;
  };
  const bare: Span[] = [];
  for (const span of spans) {
    bare.push(replacePayloads(span, leaveOut, agentKey));
    yield;
  }
  return bare;
}

/** A span may list fields from which something was removed long before this export. */
function newlyRedacted(before: Span, after: Span): string[] {
  const earlier = new Set(redactedFields(before.attributes));
  return redactedFields(after.attributes).filter(
    (field) => !earlier.has(field) || before.attributes.get(field) !== after.attributes.get(field),
  );
}

/** Removes credentials and, unless they are kept, payloads. */
export function* clean(all: readonly Span[], { keepsPayloads, patterns, agentKey }: Cleaning): Work<Cleaned> {
  const recorded = all.filter((span) => !isPlaceholder(span));
  const [credentials, found, payloads]: [Removed, Removed, Cleaned['payloads']] = [new Map(), new Map(), new Map()];
  const values = new Map<string, CredentialKind>();
  const redactor = new Redactor(patterns, { onRemoval: (value, kind) => void (values.has(value) || values.set(value, kind)) });
  // A payload that is left out may be all that shows a name or an id to be a credential.
  if (!keepsPayloads) yield* redactSpans(recorded, redactor);
  const kept = keepsPayloads ? recorded : yield* withoutPayloads(recorded, payloads, agentKey);
  values.clear();
  const spans = yield* redactWithIds(kept, redactor, found);
  for (const kind of values.values()) count(credentials, kind);
  const places = totalOf(found);
  const redacted = kept.flatMap((span, at) =>
    span === spans[at] ? [] : { spanId: span.spanId, fields: newlyRedacted(span, spans[at]!) },
  );
  return {
    spans,
    credentials,
    places,
    redacted,
    payloads,
    redactor,
    isUnchanged: spans.every((span, at) => span === recorded[at]),
  };
}
