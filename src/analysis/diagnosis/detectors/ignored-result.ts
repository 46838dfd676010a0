import { append } from '../../../json/collections';
import { payloadText } from '../../../trace/content';
import { listed } from '../../../trace/wording';
import type { Analysis } from '../../analyse';
import type { InferredMerge, MergedResult } from '../../merges/inferred-merges';
import { isSameText, wordCount } from '../../text/ngram-index';
import { timelineOf } from '../../turns/timeline';
import { agentName, briefOf } from '../../turns/turn-text';
import type { Turn } from '../../turns/turns';
import type { Work } from '../../work';
import type { ToolCall } from '../tool-calls';
import type { Detector, DraftDetection, Observations } from './detector';

const MAX_QUOTES = 3;
/** Arguments of up to this many words ask for something, and carry no result. */
const QUERY_WORDS = 8;

/** Whether a result gave way to another that was used: a later attempt by its agent, or a rival answer to the same brief. */
function isSuperseded(analysis: Analysis, { turn }: MergedResult, rival: Turn | undefined): boolean {
  if (!rival) return false;
  return (
    timelineOf(analysis).follows(rival.span, turn) || isSameText(briefOf(analysis, turn) ?? 'a', briefOf(analysis, rival) ?? 'b')
  );
}

/** Only the clocks suggest that the result was meant for the merging agent. It may as well belong to another branch. */
function isLinkGuessed(analysis: Analysis, { span }: InferredMerge, { turn }: MergedResult): boolean {
  const timeline = timelineOf(analysis);
  const consumer = analysis.turns.turnOf[span];
  const links = [...timeline.handoffsFrom(turn), ...timeline.handoffsTo(turn)].filter(
    ({ sender, receiver }) => sender === consumer || receiver === consumer,
  );
  return links.length > 0 && links.every(({ rule }) => rule === 'sequence' || rule === 'duringTool');
}

/** Whether a call may have put a worker's result somewhere. Where its name does not tell, it did if it gave more than it got. */
function mayDeliver({ run }: Analysis, { span, effect }: ToolCall): boolean {
  if (effect) return effect === 'writes';
  const { input, output } = run.content(span);
  return wordCount(payloadText(input)) > Math.max(QUERY_WORDS, wordCount(payloadText(output)));
}

function describe(analysis: Analysis, faults: { merge: InferredMerge; result: MergedResult }[]): DraftDetection {
  const [{ merge }, ignored] = [faults[0]!, faults.map(({ result }) => result)];
  const workers = listed([...new Set(ignored.map(({ turn }) => agentName(analysis, turn.span)))]);
  const [result, was] = ignored.length === 1 ? ['result', 'was'] : [`${ignored.length} results`, 'were'];
  const merger = agentName(analysis, merge.span);
  const message = ignored.every(({ reach }) => reach === 'late')
    ? `The ${result} of ${workers} came after ${merger} had begun its answer, and ${was} never used.`
    : `The ${result} of ${workers} never reached the prompt of ${merger}.`;
  return {
    type: 'ignored-result',
    title: 'Ignored result',
    message,
    mast: '2.5',
    evidence: 'inferred',
    spans: [...ignored.map(({ turn }) => turn.span), merge.span],
    quotes: ignored.slice(0, MAX_QUOTES).flatMap(({ result: quote }) => quote ?? []),
    blamed: merge.span,
    origin: { span: merge.span, reason: message },
    affected: ignored.flatMap(({ turn }) => turn.spans),
  };
}

function* find({ analysis, merges, toolCalls, failures }: Observations): Work<DraftDetection[]> {
  const { run, turns } = analysis;
  if (!merges.some(({ excluded }) => excluded.length > 0)) return [];
  // A worker that wrote somewhere may have delivered its result that way, and one that failed has none to deliver.
  const excused = new Set([
    ...toolCalls.filter((call) => mayDeliver(analysis, call)).map(({ span }) => turns.turnOf[span]),
    ...failures.filter(({ outcome }) => outcome !== 'recovered').map(({ span }) => turns.turnOf[span]),
  ]);
  const faults = new Map<string, { merge: InferredMerge; result: MergedResult }[]>();
  for (const merge of merges) {
    const lastUsed = new Map(merge.results.filter(({ isUsed }) => isUsed).map(({ turn }) => [turn.agent, turn]));
    for (const result of merge.results) {
      const { turn, reach } = result;
      if ((reach !== 'none' && reach !== 'late') || !result.result || excused.has(turn) || run.facts[turn.span]!.error) continue;
      yield;
      if (!isLinkGuessed(analysis, merge, result) && !isSuperseded(analysis, result, lastUsed.get(turn.agent)))
        append(faults, agentName(analysis, merge.span), { merge, result });
    }
  }
  return [...faults.values()].map((all) => describe(analysis, all));
}

/** A worker's result is in no later prompt, and no merge record says why. */
export const ignoredResult: Detector = { waitsForEnd: true, find };
