import { agentFramework } from './agent-framework';
import { agentOps } from './agentops';
import { autoGen } from './autogen';
import { beeAi } from './beeai';
import { claude } from './claude';
import type { Convention } from './convention';
import { conversation } from './conversation';
import { crewAi } from './crewai';
import { genAiEvents } from './genai-events';
import { genAiPrompts } from './genai-prompts';
import { googleAdk } from './google-adk';
import { homeMade } from './home-made';
import { langfuse } from './langfuse';
import { langGraph } from './langgraph';
import { flatLangGraph } from './langgraph-flat';
import { langSmith } from './langsmith';
import { logfire } from './logfire';
import { mastra } from './mastra';
import { mcp } from './mcp';
import { mlflow } from './mlflow';
import { monocle } from './monocle';
import { neighbours } from './neighbours';
import { openInference } from './openinference';
import { openLlmetry } from './openllmetry';
import { otelCore } from './otel-core';
import { otelGenAi } from './otel-genai';
import { placeholders } from './placeholders';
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
  logfire,
  claude,
  crewAi,
  autoGen,
  agentFramework,
  beeAi,
  // Instrumentations.
  openInference,
  openLlmetry,
  langSmith,
  mlflow,
  monocle,
  agentOps,
  mcp,
  genAiPrompts,
  otelGenAi,
  genAiEvents,
  // A backend's types are its guesses about the original attributes.
  langfuse,
  // Rules that build on all of the above.
  langGraph,
  flatLangGraph,
  homeMade,
  conversation,
  neighbours,
  transferTools,
  placeholders,
  otelCore,
];
