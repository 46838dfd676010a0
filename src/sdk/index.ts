// Imports in this folder end in `.js`, which the type declarations need under Node's module resolution.
export { setAgent, type Agent } from './agent.js';
export { withModelCall, withToolCall, type ModelCall, type ModelRequest, type ToolRequest } from './calls.js';
export { extract, inject, type Received } from './carrier.js';
export { withMerge, type Conflict, type Merge } from './merge.js';
export { configure, hashOf, type PayloadStore, type Policy } from './policy.js';
export { agentProcessor, hopscopeProcessor, type Processor } from './processors.js';
export { setup, type SetupOptions } from './setup.js';
export type { Step, StopReason } from './step.js';
export { handOff, withAgent, withTask, type Task, type Turn } from './turns.js';
