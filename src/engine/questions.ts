import type { Analysis } from '../analysis/analyse';
import { agentKeys } from '../api/agent-keys';
import { edgeHandoffs, handoffArrows, handoffDetail, handoffGist } from '../api/handoffs';
import { search } from '../api/search';
import { spanDetail, spanRecord } from '../api/span';
import { replayOrigin } from '../replay/origin';
import { snapshot } from './snapshot';

/** A question whose code loads when it is first asked, so that it adds nothing to the wait for the first rows. */
const later =
  <Rest extends unknown[], Answer>(load: () => Promise<(analysis: Analysis, ...rest: Rest) => Answer>) =>
  async (analysis: Analysis, ...rest: Rest): Promise<Awaited<Answer>> =>
    await (
      await load()
    )(analysis, ...rest);

/** What the page can ask about an open run. Each answer is plain data that can cross from the worker. */
export const QUESTIONS = {
  removals: later(async () => (await import('../export/sharing')).removals),
  exportFile: later(async () => (await import('../export/sharing')).sharedFile),
  snapshot,
  graph: later(async () => (await import('../graph/graph')).graph),
  spanDetail,
  spanRecord,
  handoffDetail,
  edgeHandoffs,
  agentDetail: later(async () => (await import('../api/agent')).agentDetail),
  agentLines: later(async () => (await import('../api/agent')).agentLines),
  handoffArrows,
  handoffGist,
  answer: later(async () => (await import('../api/answer')).answer),
  unsourced: later(async () => (await import('../api/unsourced')).unsourced),
  origin: later(async () => (await import('../api/origin')).origin),
  transcriptIndex: later(async () => (await import('../api/transcript-window')).transcriptIndex),
  shownEntry: later(async () => (await import('../api/transcript-window')).shownEntry),
  transcriptPlace: later(async () => (await import('../api/transcript-window')).transcriptPlace),
  findings: later(async () => (await import('./findings')).findings),
  previews: later(async () => (await import('../api/previews')).previews),
  mergeList: later(async () => (await import('../api/merges')).mergeList),
  mergeDetail: later(async () => (await import('../api/merges')).mergeDetail),
  handoffComparison: later(async () => (await import('../api/handoff-comparison')).handoffComparison),
  agentTable: later(async () => (await import('../analysis/usage/agent-rows')).agentTable),
  criticalStretches: later(async () => (await import('./critical-stretches')).criticalStretches),
  noteKeys: later(async () => (await import('../api/notes')).noteKeys),
  runNotes: later(async () => (await import('../api/notes')).runNotes),
  newNote: later(async () => (await import('../api/note-writing')).newNote),
  redactedChange: later(async () => (await import('../api/note-writing')).redactedChange),
  keptRuling: later(async () => (await import('../judge/kept-rulings')).keptRuling),
  restoredRulings: later(async () => (await import('../judge/kept-rulings')).restoredRulings),
  scores: later(async () => (await import('../api/scores')).scores),
  audit: later(async () => (await import('../api/audit')).audit),
  search: async (analysis: Analysis, query: string, inRecords: boolean) => {
    const found = search(analysis, query, inRecords);
    return found.rows.length > 0 ? found : (await import('../api/previews')).searchShown(analysis, query);
  },
  agentKeys,
  // Those named `run…` call a model, through the client that they are given. The rest send nothing.
  replayOrigin,
  replayForm: later(async () => (await import('../replay/replays')).replayForm),
  replayForecast: later(async () => (await import('../replay/replays')).replayForecast),
  runReplay: later(async () => (await import('../replay/replays')).runReplay),
  substitutionForm: later(async () => (await import('../replay/replays')).substitutionForm),
  runSubstitution: later(async () => (await import('../replay/replays')).runSubstitution),
  judgeForecast: later(async () => (await import('../judge/judging')).judgeForecast),
  runJudge: later(async () => (await import('../judge/judging')).runJudge),
  evalForm: later(async () => (await import('../export/eval-cases')).evalForm),
  evalCases: later(async () => (await import('../export/eval-cases')).evalCases),
};

export type Question = keyof typeof QUESTIONS;
export type Arguments<Name extends Question> =
  Parameters<(typeof QUESTIONS)[Name]> extends [Analysis, ...infer Rest] ? Rest : never;
type Answers = { [Name in Question]: Awaited<ReturnType<(typeof QUESTIONS)[Name]>> };
export type Answer<Name extends Question> = Answers[Name];
