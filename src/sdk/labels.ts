import type { Span } from '@opentelemetry/api';
import { TraceState } from '@opentelemetry/core';
import { encodeStateValue } from '../trace/ids';
import { warn } from './policy';
import { redactionOf } from './redaction';

/** What a run belongs to. These are entries of `tracestate`, so every span below inherits them, in any process. */
export interface Labels {
  tenant?: string;
  workflow?: string;
}

/**
 * Labels a span that has just started. A default applies only where the span has inherited nothing. OpenTelemetry lets only a
 * sampler set `tracestate`, and the sampler is the program's own, so the span's context is changed in place.
 */
export function label(span: Span, given: Labels = {}, defaults: Labels = {}): void {
  if (!span.isRecording()) return;
  const ids = span.spanContext();
  for (const key of ['tenant', 'workflow'] as const) {
    const value = given[key] || (ids.traceState?.get(key) ? undefined : defaults[key]);
    if (!value) continue;
    const encoded = encodeStateValue(redactionOf(ids.traceId).redactor.text(value));
    // Without the `unset`, a value that is refused would leave the span with its parent's.
    ids.traceState = (ids.traceState ?? new TraceState()).unset(key).set(key, encoded);
    if (ids.traceState.get(key) !== encoded)
      warn(`a ${key} is too long for tracestate, so it is not recorded. Use a shorter name.`);
  }
}
