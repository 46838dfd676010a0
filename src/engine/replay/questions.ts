import { later } from '../questions/later';
import { replayOrigin } from './origin';

/** Those named `run…` call a model, through the client that they are given. The rest send nothing. */
export const REPLAY_QUESTIONS = {
  replayOrigin,
  replayForm: later(async () => (await import('./replays')).replayForm),
  replayForecast: later(async () => (await import('./replays')).replayForecast),
  runReplay: later(async () => (await import('./replays')).runReplay),
  substitutionForm: later(async () => (await import('./replays')).substitutionForm),
  runSubstitution: later(async () => (await import('./replays')).runSubstitution),
  judgeForecast: later(async () => (await import('./judging')).judgeForecast),
  runJudge: later(async () => (await import('./judging')).runJudge),
  evalForm: later(async () => (await import('./eval-cases')).evalForm),
  evalCases: later(async () => (await import('./eval-cases')).evalCases),
};
