import { replayOrigin } from './origin';

type Answering = (...args: never[]) => unknown;

/** Questions whose code loads when the first of them is asked. */
function lazily<Module extends Record<Name, Answering>, Name extends string>(load: () => Promise<Module>, ...names: Name[]) {
  const entries = names.map((name) => [name, async (...args: never[]) => (await load())[name](...args)]);
  return Object.fromEntries(entries) as {
    [Key in Name]: (...args: Parameters<Module[Key]>) => Promise<Awaited<ReturnType<Module[Key]>>>;
  };
}

/** Those named `run…` call a model, through the client that they are given. The rest send nothing. */
export const REPLAY_QUESTIONS = {
  replayOrigin,
  ...lazily(() => import('./replays'), 'replayForm', 'replayForecast', 'runReplay', 'substitutionForm', 'runSubstitution'),
  ...lazily(() => import('./judging'), 'judgeForecast', 'runJudge'),
  ...lazily(() => import('./eval-cases'), 'evalForm', 'flaggedTurnCount', 'evalCases'),
};
