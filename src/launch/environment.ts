import { delimiter } from 'node:path';

type Environment = Record<string, string | undefined>;

/** A variable for one signal wins over the general one, so those that the user has set are taken away. */
const exportingTo = (origin: string): Environment => ({
  OTEL_EXPORTER_OTLP_ENDPOINT: origin,
  OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: undefined,
  OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: undefined,
});

/** These are set only where the user has not set them. */
const DEFAULTS: Environment = {
  OTEL_TRACES_EXPORTER: 'otlp',
  OTEL_METRICS_EXPORTER: 'none',
  OTEL_BSP_SCHEDULE_DELAY: '200',
  OTEL_BLRP_SCHEDULE_DELAY: '200',
  OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT: '1000000',
  OTEL_SPAN_EVENT_COUNT_LIMIT: '1000000',
  OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true',
};

/**
 * The variables under which a program sends its spans to `origin`. A command such as `make` or `uv` does not show its language, so
 * it gets those for both kinds: Python runs the `sitecustomize.py` in `bootFolder`, which puts OpenTelemetry's back as they were.
 */
export function launchEnvironment(user: Environment, origin: string, bootFolder: string): Environment {
  const unset = Object.entries(DEFAULTS).filter(([name]) => !user[name]);
  const ours = { ...Object.fromEntries(unset), ...exportingTo(origin) };
  const replaced = Object.entries(ours).map(([name, value]) => [name, [value ?? null, user[name] ?? null]]);
  return {
    ...user,
    ...ours,
    HOPSCOPE_LAUNCHER: origin,
    HOPSCOPE_REPLACED: JSON.stringify(Object.fromEntries(replaced)),
    PYTHONPATH: user.PYTHONPATH ? bootFolder + delimiter + user.PYTHONPATH : bootFolder,
  };
}
