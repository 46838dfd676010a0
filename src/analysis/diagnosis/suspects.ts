import { payloadText } from '../../trace/content';
import { excerpt } from '../../trace/wording';
import type { Suspect } from './detection';
import type { Observations } from './detectors/detector';
import { authorOf, authorOfFailure } from './failed-code';
import { ASKS_FOR_STAND_IN, MAKES_UP, MENTIONS_STAND_IN } from '../../trace/lexicon';
import { NgramIndex } from '../text/ngram-index';
import { timelineOf } from '../turns/timeline';
import { agentName, resultOf } from '../turns/turn-text';
import type { Work } from '../work';

/** A later program with at least this much of a failed one is that program, corrected. */
const AMENDED = 0.8;

/** Code that failed and was then given up for other code, or made to run on made-up data. No error is left standing, but the run has left its plan. */
function* abandonedCode({ analysis, failures, toolCalls }: Observations, madeUp: Suspect | undefined): Work<Suspect[]> {
  const timeline = timelineOf(analysis);
  const successes = toolCalls.filter(({ returnsError }) => !returnsError).map(({ span }) => span);
  const codeOf = (span: number) => {
    const author = authorOf(analysis, span);
    return payloadText(author === undefined ? analysis.run.content(span).input : analysis.run.content(author).output);
  };
  const suspects = [];
  for (const failure of failures) {
    if (failure.outcome !== 'recovered' || !analysis.run.errorTexts.isFailedExecution(failure.text)) continue;
    yield;
    const author = authorOfFailure(analysis, failure);
    const [next] = timeline.next(successes, failure.span, 1);
    if (!author || next === undefined) continue;
    if (madeUp && madeUp.span === authorOf(analysis, next))
      suspects.push({ ...author, reason: `${author.reason} It ran only once it was given made-up data.` });
    else if (new NgramIndex(codeOf(next)).share([programIn(codeOf(failure.span))]) < AMENDED)
      suspects.push({ ...author, reason: `${author.reason} The run went on with other code.` });
  }
  return suspects;
}

/** The fenced code in a message, without the talk around it. */
const programIn = (text: string) =>
  text
    .split('```')
    .filter((_, at) => at % 2 === 1)
    .join('\n') || text;

/** The first turn that says it will use stand-in data, unless the task asks for some. */
function* madeUpData({ analysis, toolCalls }: Observations): Work<Suspect[]> {
  const goal = analysis.task.goal?.text;
  if (goal === undefined || ASKS_FOR_STAND_IN.test(goal)) return [];
  const [timeline, lastCall] = [timelineOf(analysis), toolCalls.at(-1)?.span];
  for (const turn of timeline.turns) {
    // An example in an answer harms nothing. Data that a tool then works on does.
    if (lastCall === undefined || !timeline.follows(lastCall, turn)) continue;
    yield;
    const result = resultOf(analysis, turn);
    const at = result && MENTIONS_STAND_IN.test(result.text) ? result.text.search(MAKES_UP) : -1;
    if (at < 0) continue;
    const words = excerpt(result!.text.slice(at).split('\n')[0]!, 120);
    return [{ span: result!.span, reason: `${agentName(analysis, turn.span)} turned to made-up data here: “${words}”` }];
  }
  return [];
}

/** Steps that did not end normally, though they prove no fault. They can be the first divergence, and are never detections. */
export function* findSuspects(observations: Observations): Work<Suspect[]> {
  const madeUp = yield* madeUpData(observations);
  return [...(yield* abandonedCode(observations, madeUp[0])), ...madeUp];
}
