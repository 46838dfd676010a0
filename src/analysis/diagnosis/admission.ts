import { payloadText } from '../../trace/content';
import { isEnglish, NEGATION, speaksOfFailure, subjectOf } from '../../trace/lexicon';
import type { Analysis } from '../analyse';
import { NgramIndex } from '../text/ngram-index';
import { keywords } from '../text/vocabulary';
import { timelineOf } from '../turns/timeline';
import { briefOf, replyOf, resultOf, spokenText, type Quote } from '../turns/turn-text';
import type { FailedStep } from './failures';

/** How many of the replies that follow a failure are read, besides the last. */
const REPLIES_READ = 6;
const QUOTED = 0.3;
/** One word of an error may turn up in an answer by chance. */
const ECHOED_WORDS = 2;

/** The result of the turn in which a failure lay, if that ended well and is known to have said nothing of it. */
export function silentResult(analysis: Analysis, { span, text: error }: FailedStep): Quote | undefined {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const turn = turns.turnOf[span];
  if (!turn || run.facts[turn.span]!.error) return undefined;
  const result = resultOf(analysis, turn);
  if (!result || result.span === span || timeline.end(result.span) < timeline.end(span) || !isEnglish(result.text))
    return undefined;

  const subject = subjectOf(run.facts[span]!.tool ?? '');
  const input = turns.kinds[span] === 'tool' ? payloadText(run.content(span).input) : '';
  const errand = keywords(`${subject} ${input} ${briefOf(analysis, turn) ?? ''}`);
  const about = keywords(`${subject} ${error}`);
  const shared = (text: string) => [...keywords(text)].filter((word) => about.has(word));
  const admits = (text: string) =>
    speaksOfFailure(text) ||
    new NgramIndex(text).share([error]) > QUOTED ||
    shared(text).filter((word) => !errand.has(word)).length >= ECHOED_WORDS ||
    text.split(/[.,;!?]\s/).some((clause) => NEGATION.test(clause) && shared(clause).length > 0);
  const replies = timeline.next(timeline.modelCalls(turn), span, REPLIES_READ).map((call) => spokenText(replyOf(analysis, call)));
  return [result.text, ...replies].some(admits) ? undefined : result;
}
