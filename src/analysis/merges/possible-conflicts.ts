import { objectIn } from '../../json/embedded';
import type { RecordedConflict } from '../../trace/content';
import { excerpt } from '../../trace/wording';
import { INCIDENTAL_KEY, spaced, SUBJECT_KEY, VERDICT_KEY } from '../../trace/lexicon';
import type { Analysis } from '../analyse';
import { fieldsOf, type Field } from '../text/fields';
import { isSameText, wordCount } from '../text/ngram-index';
import { timelineOf } from '../turns/timeline';
import { agentName, briefOf, type Quote } from '../turns/turn-text';
import type { Turn } from '../turns/turns';
import type { Work } from '../work';

/** Longer values are prose, and two wordings may mean the same. */
const MAX_VALUE_WORDS = 5;
/** Each result is compared with this many before it, which keeps the work linear. */
const RIVALS = 8;

interface Answer {
  turn: Turn;
  brief: string | undefined;
  fields: Map<string, Field>;
}

const isEqual = (a: Field, b: Field) =>
  Number(a.text) === Number(b.text) || a.text.trim().toLowerCase() === b.text.trim().toLowerCase();

function disagreements(a: Answer, b: Answer): [Field, Field][] {
  const pairs = [...a.fields.values()].flatMap((field): [Field, Field][] =>
    b.fields.has(field.path) ? [[field, b.fields.get(field.path)!]] : [],
  );
  const isOf = (pattern: RegExp) => (pair: [Field, Field]) => pattern.test(spaced(pair[0].key));
  const subjects = pairs.filter(isOf(SUBJECT_KEY));
  if (subjects.some((pair) => !isEqual(...pair))) return [];
  const differing = pairs.filter(
    (pair) =>
      !isEqual(...pair) &&
      !isOf(INCIDENTAL_KEY)(pair) &&
      pair.every(({ value, text }) => !Array.isArray(value) && wordCount(text) <= MAX_VALUE_WORDS),
  );
  if (subjects.length > 0 || (a.brief && b.brief && isSameText(a.brief, b.brief))) return differing;
  // Instances of one worker with different briefs were asked different questions.
  return a.turn.agent === b.turn.agent ? [] : differing.filter(isOf(VERDICT_KEY));
}

/** Pairs of parallel workers whose structured results give different values for the same question. */
export function* possibleConflicts(
  analysis: Analysis,
  results: readonly { turn: Turn; result: Quote | undefined }[],
): Work<RecordedConflict[]> {
  const timeline = timelineOf(analysis);
  const answers: Answer[] = [];
  const conflicts: RecordedConflict[] = [];
  const says = ({ turn }: Answer, { text }: Field) => `${agentName(analysis, turn.span)} says ${excerpt(text, 60)}`;
  const idOf = ({ turn }: Answer) => analysis.run.spans[turn.span]!.spanId;
  for (const { turn, result } of results) {
    const object = objectIn(result?.text);
    if (!object) continue;
    yield;
    const answer = {
      turn,
      brief: briefOf(analysis, turn),
      fields: new Map(fieldsOf(object).map((field) => [field.path, field])),
    };
    for (const rival of answers.slice(-RIVALS)) {
      const pairs = timeline.follows(turn.span, rival.turn) ? [] : disagreements(rival, answer);
      if (pairs.length === 0) continue;
      const description = pairs.map(([a, b]) => `${a.path}: ${says(rival, a)}, ${says(answer, b)}.`).join(' ');
      conflicts.push({ a: idOf(rival), b: idOf(answer), description, resolution: null });
      break;
    }
    answers.push(answer);
  }
  return conflicts;
}
