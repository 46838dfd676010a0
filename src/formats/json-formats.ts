import { flatSpans } from './flat-spans';
import type { JsonFormat } from './format';
import { jaeger } from './jaeger';
import { langfuse } from './langfuse';
import { langsmith } from './langsmith';
import { mlflow } from './mlflow';
import { openAiAgents } from './openai-agents';
import { otlpJson } from './otlp';
import { otlpLogs } from './otlp-logs';
import { retrace } from './retrace';
import { zipkin } from './zipkin';

/** The first format that recognises a record reads it, so the loosest comes last. */
export const JSON_FORMATS: readonly JsonFormat[] = [
  otlpJson,
  otlpLogs,
  jaeger,
  openAiAgents,
  langfuse,
  langsmith,
  mlflow,
  retrace,
  zipkin,
  flatSpans,
];

export const ENVELOPE_KEYS: ReadonlySet<string> = new Set(JSON_FORMATS.flatMap((format) => format.envelopeKeys));
