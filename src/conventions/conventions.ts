import type { Convention } from './convention';
import { conversation } from './conversation';
import { homeMade } from './home-made';
import { openInference } from './openinference';
import { otelCore } from './otel-core';
import { otelGenAi } from './otel-genai';
import { runRecord } from './run-record';
import { transferTools } from './transfer-tools';

/** Most specific first: most emitters write `gen_ai.*` beside their own keys, and the earlier answer stands. */
export const CONVENTIONS: readonly Convention[] = [
  runRecord,
  openInference,
  otelGenAi,
  homeMade,
  conversation,
  transferTools,
  otelCore,
];
