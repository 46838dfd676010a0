import { context, propagation, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { getBooleanFromEnv, W3CTraceContextPropagator } from '@opentelemetry/core';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider } from '@opentelemetry/sdk-trace-base';
import type { Labels } from './labels';
import { configure, warn, type Policy } from './policy';
import { agentProcessor, hopscopeProcessor } from './processors';

export interface SetupOptions extends Policy, Labels {
  /** The receiver's address. The default is `OTEL_EXPORTER_OTLP_ENDPOINT`, else `http://localhost:4318`. */
  endpoint?: string;
  /** The default is `OTEL_SERVICE_NAME`. */
  service?: string;
}

/** Sets up OpenTelemetry for a program that has none. Spans are flushed when it exits; `flush` is for hosts that freeze it instead. */
export function setup({ endpoint, service, tenant, workflow, ...policy }: SetupOptions = {}): { flush(): Promise<void> } {
  configure(policy);
  if (getBooleanFromEnv('OTEL_SDK_DISABLED')) return { flush: agentProcessor().forceFlush };

  const processor = hopscopeProcessor({ endpoint, tenant, workflow });
  const resource = defaultResource()
    .merge(detectResources({ detectors: [envDetector] }))
    .merge(resourceFromAttributes({ 'service.name': service }));
  if (trace.setGlobalTracerProvider(new BasicTracerProvider({ resource, spanProcessors: [processor] }))) {
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  } else {
    warn('OpenTelemetry is already set up. Add hopscopeProcessor() to its span processors instead of calling setup().');
    void processor.shutdown();
  }
  return { flush: processor.forceFlush };
}
