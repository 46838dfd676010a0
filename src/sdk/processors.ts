import { SpanStatusCode, TraceFlags, type Context, type Span } from '@opentelemetry/api';
import type { ReadableSpan, Span as SdkSpan } from '@opentelemetry/sdk-trace-base';
import { RECORD } from '../record/attributes';
import { claimScope, scopeAttributes } from './agent';
import { destinationOf } from './destination';
import { label, type Labels } from './labels';
import { Outbox } from './outbox';
import { TRACER_NAME } from './step';

/** OpenTelemetry's `SpanProcessor`, spelled with the API's types alone. */
export interface Processor {
  onStart(span: Span, parentContext: Context): void;
  onEnd(span: object): void;
  forceFlush(): Promise<void>;
  shutdown(): Promise<void>;
}

const START_WAIT_MS = 1000;

const deliveries = new WeakMap<Span, Promise<void>>();

/** Settles when a task's start record has been delivered, or has had its chance. */
export const startDelivered = (task: Span): Promise<void> | undefined => deliveries.get(task);

function addAgentFields(span: SdkSpan, parentContext: Context, defaults: Labels): void {
  const scope = claimScope(span, parentContext, span.attributes['gen_ai.agent.name']);
  label(span, scope.labels, defaults);
  for (const [key, value] of Object.entries(scopeAttributes(scope)))
    if (!(key in span.attributes)) span.setAttribute(key, value!);
}

/** Puts the current task's and agent's fields on other libraries' spans. It exports nothing. */
export const agentProcessor = (defaults: Labels = {}): Processor => ({
  onStart: (span: SdkSpan, parentContext) => addAgentFields(span, parentContext, defaults),
  onEnd() {},
  async forceFlush() {},
  async shutdown() {},
});

const isSampled = (span: ReadableSpan) => (span.spanContext().traceFlags & TraceFlags.SAMPLED) !== 0;

/** Does what `agentProcessor` does, and sends every span to Hopscope: tasks and turns also when they start. */
export function hopscopeProcessor({ endpoint, ...defaults }: { endpoint?: string } & Labels = {}): Processor {
  const destination = destinationOf(endpoint);
  const outbox = new Outbox(destination);
  const announced = new Set<SdkSpan>();

  async function flush(limitMs: number, isEnding?: boolean): Promise<void> {
    outbox.send();
    await outbox.sender.settled(limitMs, isEnding);
  }

  async function deliverStart(): Promise<void> {
    // Tasks that start in one go share a request.
    await Promise.resolve();
    outbox.send();
    if (outbox.sender.isAnswering) await outbox.sender.settled(START_WAIT_MS);
  }

  function onExit(code: number): void {
    // Otherwise they would seem to run for ever.
    for (const span of [...announced].toReversed()) {
      if (code) span.setStatus({ code: SpanStatusCode.ERROR, message: `The process exited with code ${code}.` });
      span.setAttribute(RECORD.stopReason, code ? 'error' : 'cancelled').end();
    }
    outbox.send();
    outbox.sender.blockUntilSettled();
  }
  process.on('exit', onExit);

  return {
    onStart(span: SdkSpan, parentContext) {
      addAgentFields(span, parentContext, defaults);
      if (span.instrumentationScope.name !== TRACER_NAME || !isSampled(span)) return;
      const isTask = RECORD.taskGoal in span.attributes;
      if (!isTask && span.attributes['gen_ai.operation.name'] !== 'invoke_agent') return;
      announced.add(span);
      outbox.add(span);
      if (isTask) deliveries.set(span, deliverStart());
    },
    onEnd(span: SdkSpan) {
      announced.delete(span);
      if (isSampled(span)) outbox.add(span);
    },
    forceFlush: () => flush(destination.timeoutMs),
    async shutdown() {
      process.off('exit', onExit);
      await flush(outbox.sender.exitWaitMs, true);
      outbox.sender.warnOfUnanswered();
    },
  };
}
