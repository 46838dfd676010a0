import { messageText } from '../../../trace/content';
import { append } from '../../../json/collections';
import { ASKS_TO_CONTINUE } from '../../../trace/lexicon';
import { NO_SPAN, type IndexIntoSpans } from '../../../trace/tree';
import { grouped, plural } from '../../../trace/wording';
import type { Analysis } from '../../analyse';
import { isSameText, NgramIndex } from '../../text/ngram-index';
import { timelineOf } from '../../turns/timeline';
import { agentName, answerIn, briefOf } from '../../turns/turn-text';
import type { Turn } from '../../turns/turns';
import type { Work } from '../../work';
import { droppedSpans } from '../divergence';
import type { Detector, DraftDetection, Observations } from './detector';

const CUT_SHORT = new Set<string | undefined>(['truncated', 'content_filter']);
/** A reply that is allowed no more tokens than this is a label, and is meant to end there. */
const CLASSIFIER_TOKENS = 5;
const QUOTED_END = 80;

const tokenLimit = ({ run }: Analysis, span: IndexIntoSpans) => Number(run.content(span).settings.max_tokens);

const givenTo = ({ run }: Analysis, span: IndexIntoSpans) =>
  (run.content(span).input?.messages ?? []).filter(({ role }) => role !== 'assistant').map(messageText);

/** Whether the turn's next model call carried the reply on or asked for it again, as opposed to taking it as an input. */
function isContinued(analysis: Analysis, span: IndexIntoSpans): boolean {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const [next] = timeline.next(timeline.modelCalls(turns.turnOf[span]), span, 1);
  if (next === undefined) return false;
  const reply = answerIn(run.content(span).output);
  const given = givenTo(analysis, next);
  const last = given.at(-1);
  if (last === undefined || ASKS_TO_CONTINUE.test(last.replace(reply, ''))) return true;
  // Outside any agent, the next call may serve another request, so only the same question shows a retry.
  if (!turns.turnOf[span]) return isSameText(last, givenTo(analysis, span).at(-1) ?? last);
  return !(new NgramIndex(...given).share([reply]) > 0.5);
}

function isRedone(analysis: Analysis, turn: Turn, later: IndexIntoSpans[]): boolean {
  const [next] = timelineOf(analysis).next(later, turn, 1);
  const brief = next === undefined ? undefined : briefOf(analysis, analysis.turns.turnOf[next]!);
  return brief !== undefined && (ASKS_TO_CONTINUE.test(brief) || isSameText(brief, briefOf(analysis, turn) ?? ''));
}

function describe(analysis: Analysis, spans: IndexIntoSpans[]): DraftDetection {
  const { run } = analysis;
  const first = spans[0]!;
  const limit = tokenLimit(analysis, first);
  const cause =
    run.facts[first]!.stopReason === 'content_filter'
      ? 'was stopped by a content filter'
      : `hit its ${limit > 0 ? `${grouped(limit)}-token` : 'token'} limit`;
  const reply = answerIn(run.content(first).output).trimEnd();
  const ending = run.facts[first]!.error ? 'the call failed' : 'the cut text was passed on as it was';
  return {
    type: 'truncated',
    title: 'Truncated output',
    message: `${agentName(analysis, first)} ${cause}${spans.length > 1 ? ` ${plural(spans.length, 'time')}` : ''}, and ${ending}.`,
    mast: null,
    evidence: 'recorded',
    spans,
    quotes: [
      {
        span: first,
        text:
          reply.length > QUOTED_END
            ? `…${reply.slice(-QUOTED_END).replace(/^\S{1,20}\s/, '')}`
            : reply || `Stop reason: ${run.facts[first]!.stopReason}`,
      },
    ],
    affected: spans,
  };
}

function* find({ analysis }: Observations): Work<DraftDetection[]> {
  const { run, turns } = analysis;
  const timeline = timelineOf(analysis);
  const turnsOf = new Map<number, IndexIntoSpans[]>();
  for (const { agent, span } of timeline.turns) append(turnsOf, agent, span);
  const repeatsChild = new Uint8Array(run.spans.length);
  const byAgent = new Map<number | undefined, IndexIntoSpans[]>();
  for (let span = run.spans.length - 1; span >= 0; span--) {
    const { stopReason, tokens } = run.facts[span]!;
    const isCut = CUT_SHORT.has(stopReason);
    if ((isCut || repeatsChild[span]) && run.parent[span] !== NO_SPAN) repeatsChild[run.parent[span]!] = 1;
    if (!isCut || repeatsChild[span] || droppedSpans(analysis)[span]) continue;
    yield;
    const turn = turns.turnOf[span];
    const isLabel = stopReason === 'truncated' && (tokenLimit(analysis, span) || tokens?.output || Infinity) <= CLASSIFIER_TOKENS;
    if (isLabel || isContinued(analysis, span) || (turn && isRedone(analysis, turn, turnsOf.get(turn.agent)!))) continue;
    append(byAgent, turn?.agent, span);
  }
  return [...byAgent.values()].map((spans) => describe(analysis, spans.sort(timeline.byStart)));
}

/** A reply stops at a length limit or a content filter, and is used with no continuation or retry. */
export const truncated: Detector = { waitsForEnd: true, find };
