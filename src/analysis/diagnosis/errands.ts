import { groupBy } from '../../json/collections';
import { payloadText } from '../../trace/content';
import { spaced } from '../../trace/lexicon';
import type { Analysis } from '../analyse';
import { statementsIn } from '../text/fields';
import { keywords } from '../text/vocabulary';
import { timelineOf } from '../turns/timeline';
import { briefOf, resultOf } from '../turns/turn-text';
import type { Turn } from '../turns/turns';
import type { Work } from '../work';
import { namesAndNumbers } from './news';
import type { ToolCall } from './tool-calls';

interface Errand {
  first: Turn;
  /** The keys of its calls. */
  work: string;
  /** The keywords of its briefs, its answers and its calls. */
  known?: Set<string>;
}

/**
 * Gives the turn in which a worker was first sent on the errand of a later one. It is the same errand, however it is
 * worded, if the worker makes the very same calls and nothing new in the brief comes back in a result or the answer.
 */
export function* errandsOf(analysis: Analysis, toolCalls: readonly ToolCall[]): Work<(turn: Turn) => Turn> {
  const { run, turns } = analysis;
  const callsOf = groupBy(toolCalls, ({ span }) => turns.turnOf[span]);
  const textsOf = (turn: Turn) =>
    [briefOf(analysis, turn), resultOf(analysis, turn)?.text].map((text) => statementsIn(text ?? '').join('\n'));

  function continues(errand: Errand, turn: Turn, calls: ToolCall[]): boolean {
    const asked = calls.map(({ span, tool }) => `${spaced(tool)} ${payloadText(run.content(span).input)}`);
    const known = (errand.known ??= keywords([...textsOf(errand.first), ...asked].join(' ')));
    const [brief = '', answer = ''] = textsOf(turn);
    if (!brief || !answer || namesAndNumbers(`${brief}\n${answer}`).some((word) => !known.has(word))) return false;
    const returned = keywords(calls.map(({ span }) => payloadText(run.content(span).output)).join(' '));
    const [told, said] = [keywords(brief), keywords(answer)];
    const isNew = (word: string) => !known.has(word);
    const echoed = [...told].filter((word) => isNew(word) && said.has(word));
    // One word of a rewording may come back in the answer, as "search" does in "the search found nothing".
    if (echoed.length > 1 || [...told, ...said].some((word) => isNew(word) && returned.has(word))) return false;
    const isAboutTheCall = [...keywords(asked.join(' '))].some((word) => told.has(word));
    if (!isAboutTheCall && [...told].some(isNew)) return false;
    for (const word of [...told, ...said]) known.add(word);
    return true;
  }

  const firsts = new Map<Turn, Turn>();
  const latest = new Map<number, Errand>();
  for (const turn of timelineOf(analysis).turns) {
    yield;
    const calls = callsOf.get(turn)?.filter(({ isTransfer }) => !isTransfer) ?? [];
    const work = calls.every(({ key }) => key) ? String([...new Set(calls.map(({ key }) => key))].sort()) : '';
    const errand = latest.get(turn.agent);
    if (work && errand?.work === work && continues(errand, turn, calls)) firsts.set(turn, errand.first);
    else latest.set(turn.agent, { first: turn, work });
  }
  return (turn) => firsts.get(turn) ?? turn;
}
