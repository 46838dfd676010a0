import type { Convention } from './convention';
import { conversation } from './conversation';
import { genAiEvents } from './genai-events';
import { googleAdk } from './google-adk';
import { homeMade } from './home-made';
import { langfuse } from './langfuse';
import { langGraph } from './langgraph';
import { mastra } from './mastra';
import { openInference } from './openinference';
import { openLlmetry } from './openllmetry';
import { otelCore } from './otel-core';
import { otelGenAi } from './otel-genai';
import { runRecord } from './run-record';
import { spanNames } from './span-names';
import { strands } from './strands';
import { transferTools } from './transfer-tools';
import { vercelAi } from './vercel-ai';

/** Most specific first: most emitters write `gen_ai.*` beside their own keys, and the earlier answer stands. */
export const CONVENTIONS: readonly Convention[] = [
  runRecord,
  spanNames,
  // Frameworks' own attributes.
  vercelAi,
  googleAdk,
  strands,
  mastra,
  // Instrumentations.
  openInference,
  openLlmetry,
  otelGenAi,
  genAiEvents,
  // A backend's types are its guesses about the original attributes.
  langfuse,
  // Rules that build on all of the above.
  langGraph,
  homeMade,
  conversation,
  transferTools,
  otelCore,
];
