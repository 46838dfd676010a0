import type { JsonFormat } from './format';
import { jaeger } from './jaeger';
import { otlpJson } from './otlp';

/** The first format that recognises a record reads it. */
export const JSON_FORMATS: readonly JsonFormat[] = [otlpJson, jaeger];
