import { payloadText } from '../../trace/content';
import { CLAIMS_SUCCESS, effectOf, hasReservation, isAllEnglish, speaksOfFailure, subjectOf } from '../../trace/lexicon';
import type { Analysis } from '../analyse';
import { statementsIn } from '../text/fields';
import { NgramIndex } from '../text/ngram-index';
import { hasDigit, keywords } from '../text/vocabulary';
import { timelineOf } from '../turns/timeline';
import { briefOf, replyOf, resultOf, spokenText, type Quote } from '../turns/turn-text';
import type { FailedStep } from './failures';

/** How many of the replies that follow a failure are read, besides the last. */
const REPLIES_READ = 6;
const QUOTED = 0.3;
/** One word of an error may turn up in an answer by chance. */
const ECHOED_WORDS = 2;

/**
 * The result of the turn in which a failure lay, if that is known to have said nothing of it. There are too many ways
 * to own up for a list of words, so the result must also stand in for what failed: it claims success or, after
 * a look-up, gives a figure of its own or makes a statement about what the call asked.
 */
export function silentResult(analysis: Analysis, { span, text: error }: FailedStep): Quote | undefined {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const turn = turns.turnOf[span];
  if (!turn || run.facts[turn.span]!.error) return undefined;
  const result = resultOf(analysis, turn);
  if (!result || result.span === span || timeline.end(result.span) < timeline.end(span)) return undefined;

  const tool = run.facts[span]!.tool ?? '';
  const subject = subjectOf(tool);
  const input = turns.kinds[span] === 'tool' ? payloadText(run.content(span).input) : '';
  const errand = keywords(`${subject} ${input} ${briefOf(analysis, turn) ?? ''}`);
  const about = keywords(`${subject} ${error}`);
  const asked = keywords(statementsIn(input).join(' '));
  const standsIn =
    CLAIMS_SUCCESS.test(result.text) ||
    (effectOf(tool) !== 'writes' &&
      [...keywords(result.text)].some((word) => (hasDigit(word) ? !errand.has(word) : asked.has(word))));
  if (!standsIn || !isAllEnglish(result.text) || hasReservation(result.text)) return undefined;

  const admits = (text: string) =>
    speaksOfFailure(text) ||
    new NgramIndex(text).share([error]) > QUOTED ||
    [...keywords(text)].filter((word) => about.has(word) && !errand.has(word)).length >= ECHOED_WORDS;
  const replies = timeline.next(timeline.modelCalls(turn), span, REPLIES_READ).map((call) => spokenText(replyOf(analysis, call)));
  const mayAdmit = (reply: string) => admits(reply) || hasReservation(reply) || (reply.trim() !== '' && !isAllEnglish(reply));
  return admits(result.text) || replies.some(mayAdmit) ? undefined : result;
}
