import { flatSpans } from './readers/flat-spans';
import type { JsonFormat } from './format';
import { jaeger } from './readers/jaeger';
import { langfuse } from './readers/langfuse';
import { langsmith } from './readers/langsmith';
import { mastra } from './readers/mastra';
import { mlflow } from './readers/mlflow';
import { openAiAgents } from './readers/openai-agents';
import { otlpJson } from './otlp/otlp';
import { otlpLogs } from './otlp/logs';
import { retrace } from './readers/retrace';
import { scoreRecords } from './readers/scores';
import { zipkin } from './readers/zipkin';

/** The first format that recognises a record reads it, so the loosest comes last. */
export const JSON_FORMATS: readonly JsonFormat[] = [
  otlpJson,
  otlpLogs,
  jaeger,
  openAiAgents,
  langfuse,
  langsmith,
  mlflow,
  mastra,
  retrace,
  zipkin,
  scoreRecords,
  flatSpans,
];

export const ENVELOPE_KEYS: ReadonlySet<string> = new Set(JSON_FORMATS.flatMap((format) => format.envelopeKeys));
