import type { Attributes as OtelAttributes } from '@opentelemetry/api';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import { resourceFromAttributes, type Resource } from '@opentelemetry/resources';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import type { JsonObject } from '../json/value.js';
import { spanRedactor } from '../redact/redact-span.js';
import { Attributes } from '../trace/attributes.js';
import { createSpan } from '../trace/span.js';
import type { Destination } from './destination.js';
import { policy } from './policy.js';
import { Sender } from './sender.js';

const BATCH_SPANS = 512;
const BATCH_CHARACTERS = 4_000_000;
const BATCH_DELAY_MS = 100;

const fromOtel = (attributes: OtelAttributes = {}) => Attributes.of(attributes as JsonObject);
const toOtel = (attributes: Attributes) => Object.fromEntries(attributes.entries()) as OtelAttributes;

/** Gathers spans into requests. Other libraries' spans lose their credentials here. */
export class Outbox {
  readonly sender: Sender;
  private spans: ReadableSpan[] = [];
  private characters = 0;
  private timer: NodeJS.Timeout | undefined;
  private redaction = { by: policy.redactor, apply: spanRedactor(policy.redactor) };
  private readonly resources = new WeakMap<Resource, Resource>();

  constructor(private readonly destination: Destination) {
    this.sender = new Sender(destination);
  }

  /** A span that has not ended goes out as a start record, with an end time of zero. */
  add(span: ReadableSpan): void {
    this.spans.push(this.redactedCopy(span));
    for (const value of Object.values(span.attributes)) if (typeof value === 'string') this.characters += value.length;
    if (this.spans.length >= BATCH_SPANS || this.characters >= BATCH_CHARACTERS) this.send();
    else this.timer ??= setTimeout(() => this.send(), BATCH_DELAY_MS).unref();
  }

  send(): void {
    clearTimeout(this.timer);
    const { spans } = this;
    [this.spans, this.characters, this.timer] = [[], 0, undefined];
    const serializer = this.destination.isJson ? JsonTraceSerializer : ProtobufTraceSerializer;
    if (spans.length > 0) this.sender.send(serializer.serializeRequest(spans)!);
  }

  private redactedResource(resource: Resource): Resource {
    let copy = this.resources.get(resource);
    if (!copy) {
      copy = resourceFromAttributes(policy.redactor.value(resource.attributes as JsonObject) as OtelAttributes);
      if (!resource.asyncAttributesPending) this.resources.set(resource, copy);
    }
    return copy;
  }

  private redactedCopy(span: ReadableSpan): ReadableSpan {
    if (this.redaction.by !== policy.redactor) this.redaction = { by: policy.redactor, apply: spanRedactor(policy.redactor) };
    const ids = span.spanContext();
    const { name, statusMessage, attributes, events, links } = this.redaction.apply({
      ...createSpan(ids.traceId, ids.spanId, span.name),
      statusMessage: span.status.message,
      attributes: fromOtel(span.attributes),
      events: span.events.map((event) => ({ name: event.name, time: 0, attributes: fromOtel(event.attributes) })),
      links: span.links.map((link) => ({ ...link.context, attributes: fromOtel(link.attributes) })),
    });
    return {
      name,
      kind: span.kind,
      spanContext: () => ids,
      parentSpanContext: span.parentSpanContext,
      startTime: span.startTime,
      endTime: span.ended ? span.endTime : [0, 0],
      duration: span.duration,
      ended: span.ended,
      status: { code: span.status.code, message: statusMessage },
      attributes: toOtel(attributes),
      events: span.events.map((event, at) => ({ ...event, name: events[at]!.name, attributes: toOtel(events[at]!.attributes) })),
      links: span.links.map((link, at) => ({ ...link, attributes: toOtel(links[at]!.attributes) })),
      resource: this.redactedResource(span.resource),
      instrumentationScope: span.instrumentationScope,
      droppedAttributesCount: span.droppedAttributesCount,
      droppedEventsCount: span.droppedEventsCount,
      droppedLinksCount: span.droppedLinksCount,
    };
  }
}
