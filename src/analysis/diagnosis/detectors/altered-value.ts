import { groupBy } from '../../../json/collections';
import { ID_KEY } from '../../../trace/lexicon';
import type { Analysis } from '../../analyse';
import { tableOf } from '../../messages/table';
import type { Unsourced } from '../../origin/unsourced';
import { excerptAround } from '../../text/excerpts';
import { agentName } from '../../turns/turn-text';
import { finderOf } from '../../values/finder';
import { editDistance, isSwap } from '../../values/nearest';
import { bareId } from '../../values/values';
import type { Work } from '../../work';
import type { Detector, DraftDetection, Observations } from './detector';

/** Shorter ids, such as seats and versions, are one change away from many that are just as real. */
const MIN_LENGTH = 5;

const isIdentifier = ({ value, row }: Unsourced) =>
  /^\d+$/.test(value.text)
    ? ID_KEY.test(row.text.slice(Math.max(0, value.from - 24), value.from))
    : value.kind === 'id' || (value.kind === 'address' && value.text.includes('@'));

/** A year, a date, and a number of a digit or two, as in `Q4`, mean something. A model changes them on purpose. */
const HAS_MEANING = /^(?:\d\d?|(?:19|20)\d\d(?:[01]\d(?:[0-3]\d)?)?)$/;

/** The next page, file or version is counted on, and not misread. */
function isCountedOn(written: string, given: string): boolean {
  const [a, b] = [written, given].map((id) => id.split(/(\d+)/)) as [string[], string[]];
  return (
    a.length === b.length &&
    a.every(
      (piece, at) =>
        piece === b[at] ||
        Math.abs(Number(piece) - Number(b[at])) === 1 ||
        (!isSwap(written, given) && HAS_MEANING.test(piece) && HAS_MEANING.test(b[at]!)),
    )
  );
}

/** A colour, or a standard that a query names, is one digit away from others that a model knows by heart. */
function mayBeRecalled({ value: { from, to }, row: { text, part } }: Unsourced): boolean {
  const isWholeValue = /["':[]\s?#?$/.test(text.slice(from - 3, from)) && !/^\s\w/.test(text.slice(to));
  return /^#[\da-f]{6}"/i.test(text.slice(from - 1, to + 1)) || (part.type === 'tool-call' && !isWholeValue);
}

function isSlip(analysis: Analysis, entry: Unsourced): boolean {
  const { value, nearest, span, isPassedOn } = entry;
  if (!nearest || !isPassedOn || !isIdentifier(entry)) return false;
  const [written, given] = [bareId(value.text), bareId(nearest.text)];
  if (Math.min(written.length, given.length) < MIN_LENGTH || editDistance(written, given, 1) > 1 || isCountedOn(written, given))
    return false;
  if (written.length === given.length && !isSwap(written, given) && mayBeRecalled(entry)) return false;
  // A call that passes on the right id too has not mistaken it.
  const find = finderOf(nearest.text);
  const outputs = tableOf(analysis)
    .bySpan.get(span)!
    .wrote.filter(({ part }) => part.type === entry.row.part.type);
  return !outputs.some((row) => row === entry.row && find(row.text).length > 0);
}

function* find({ analysis, unsourced }: Observations): Work<DraftDetection[]> {
  yield;
  const slips = groupBy(
    unsourced.filter((entry) => isSlip(analysis, entry)),
    ({ value }) => bareId(value.text),
  );
  return Array.from(slips.values(), (entries): DraftDetection => {
    const { value, span, row, nearest } = entries[0]!;
    const where = row.part.type === 'tool-call' ? `in a call of ${row.part.name}` : 'and passed it on';
    const spans = entries.map((entry) => entry.span);
    return {
      type: 'altered-value',
      title: 'Altered value',
      message: `${agentName(analysis, span)} wrote “${value.text}” ${where}. It had been given “${nearest!.text}”, and never “${value.text}”.`,
      mast: null,
      evidence: 'inferred',
      spans,
      quotes: [
        { span: nearest!.row.span, text: excerptAround(nearest!.row.text, nearest!).join('') },
        { span, text: excerptAround(row.text, value).join('') },
      ],
      affected: spans,
    };
  });
}

/** A model passed on an identifier that it was never given, and that is one slip away from one that it was. */
export const alteredValue: Detector = { waitsForEnd: false, find };
