import { agentFramework } from './vendors/agent-framework';
import { agentLog } from './vendors/agent-log';
import { agentOps } from './vendors/agentops';
import { agntcy } from './vendors/agntcy';
import { agno } from './vendors/agno';
import { autoGen } from './vendors/autogen';
import { beeAi } from './vendors/beeai';
import { claude } from './vendors/claude';
import type { Convention } from './convention';
import { conversation } from './inference/conversation';
import { crewAi } from './vendors/crewai';
import { datadog } from './vendors/datadog';
import { genAiEvents } from './vendors/genai-events';
import { genAiPrompts } from './vendors/genai-prompts';
import { googleAdk } from './vendors/google-adk';
import { homeMade, homeMadeCalls } from './inference/home-made';
import { homeMadeContent } from './inference/home-made-content';
import { langfuse } from './vendors/langfuse';
import { langGraph } from './vendors/langgraph';
import { flatLangGraph } from './vendors/langgraph-flat';
import { langSmith } from './vendors/langsmith';
import { llamaIndex } from './vendors/llamaindex';
import { logfire } from './vendors/logfire';
import { mastra } from './vendors/mastra';
import { mcp } from './vendors/mcp';
import { mlflow } from './vendors/mlflow';
import { monocle } from './vendors/monocle';
import { nemo } from './vendors/nemo';
import { neighbours } from './inference/neighbours';
import { openInference } from './vendors/openinference';
import { openLlmetry } from './vendors/openllmetry';
import { otelCore } from './vendors/otel-core';
import { otelGenAi } from './vendors/otel-genai';
import { placeholders } from './inference/placeholders';
import { promptFlow } from './vendors/prompt-flow';
import { runRecord } from './run-record';
import { scores } from './scores';
import { smolagents } from './vendors/smolagents';
import { spanNames } from './inference/span-names';
import { strands } from './vendors/strands';
import { tokenCounts } from './inference/token-counts';
import { transferTools } from './inference/transfer-tools';
import { vercelAi } from './vendors/vercel-ai';

/** Most specific first: most emitters write `gen_ai.*` beside their own keys, and the earlier answer stands. */
export const CONVENTIONS: readonly Convention[] = [
  runRecord,
  agentLog,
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
  nemo,
  promptFlow,
  // Instrumentations.
  openInference,
  openLlmetry,
  agntcy,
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
  datadog,
  // Rules that build on all of the above.
  langGraph,
  flatLangGraph,
  llamaIndex,
  smolagents,
  agno,
  homeMade,
  homeMadeCalls,
  tokenCounts,
  homeMadeContent,
  conversation,
  neighbours,
  transferTools,
  placeholders,
  scores,
  otelCore,
];
