import type { Analysis } from '../../analysis/analyse';
import { agentDetail } from './agent';
import { agentKeys } from './agent-keys';
import { snapshot } from './snapshot';
import { graph } from './graph';
import { edgeHandoffs, handoffDetail } from './handoffs';
import { merges } from './merges';
import { spanRecord } from './record';
import { search } from './search';
import { spanDetail } from './span';

/** What the page can ask about an open run. Each answer is plain data that can cross from the worker. */
export const QUESTIONS = {
  snapshot,
  graph,
  spanDetail,
  spanRecord,
  handoffDetail,
  edgeHandoffs,
  agentDetail,
  merges,
  search,
  agentKeys,
};

export type Question = keyof typeof QUESTIONS;
export type Arguments<Name extends Question> =
  Parameters<(typeof QUESTIONS)[Name]> extends [Analysis, ...infer Rest] ? Rest : never;
export type Answer<Name extends Question> = Awaited<ReturnType<(typeof QUESTIONS)[Name]>>;
