import { partText } from '../../trace/content';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import type { MessageRow } from '../messages/rows';
import { tableOf, type MessageTable } from '../messages/table';
import { finderOf, type Finder, type Place } from '../values/finder';

/** A row that holds the text that is being traced. */
export interface Holder {
  analysis: Analysis;
  row: MessageRow;
  /** Where it stands there: the first exact place, if there is one. */
  place: Place;
  /** Its row is not in the table: it is what a step returned, or wrote to the state's key `row.name`. */
  isStored?: boolean;
  /** Of a key of the state: the later runs of the same node that did not write it again, the latest first. */
  keptBy?: { analysis: Analysis; span: IndexIntoSpans }[];
}

/** Tells which rows hold one text. Each row is searched at most once, and only when it is asked about. */
export class Holders {
  readonly find: Finder;
  private readonly known = new Map<MessageTable, (Holder | null | undefined)[]>();

  constructor(readonly text: string) {
    this.find = finderOf(text);
  }

  /** A number of a digit or two, or one short word, is in many texts by chance. */
  get isDistinctive(): boolean {
    return this.text.replace(/[^\p{L}\p{N}]/gu, '').length > (/\d/.test(this.text) ? 2 : 3);
  }

  /** Whether code that reads this data may have taken the text from it. A text that is not distinctive must be one whole value there. */
  isTakenFrom(data: string): boolean {
    const isWhole = ({ from, to }: Place) =>
      /(?:^|[:[,]\s?)["']?$/.test(data.slice(Math.max(0, from - 3), from)) &&
      /^["']?\s*(?:$|[,\]}])/.test(data.slice(to, to + 8));
    return this.find(data).some((place) => this.isDistinctive || isWhole(place));
  }

  placeIn(text: string): Place | undefined {
    const places = this.find(text);
    return places.find(({ isExact }) => isExact) ?? places[0];
  }

  /** A call is shown with its tool's name in front of its arguments, and may be selected so. */
  private placeInCall({ part, text }: MessageRow): Place | undefined {
    const isCall = part.type === 'tool-call' && this.text.includes(`${part.name}(`) && this.placeIn(partText(part));
    return isCall ? { from: 0, to: text.length, isExact: true } : undefined;
  }

  /** A test for the rows of one run. It gives the same object for a row each time. */
  in(analysis: Analysis): (row: MessageRow) => Holder | undefined {
    const table = tableOf(analysis);
    const known = this.known.get(table) ?? Array.from({ length: table.rows.length });
    this.known.set(table, known);
    return (row) => {
      if (known[row.index] === undefined) {
        const place = this.placeIn(row.text) ?? this.placeInCall(row);
        known[row.index] = place ? { analysis, row, place } : null;
      }
      return known[row.index] ?? undefined;
    };
  }

  /** Those of the rows that hold the text. Where some hold it exactly, the others only resemble it. */
  among(analysis: Analysis, rows: readonly MessageRow[]): Holder[] {
    const holderOf = this.in(analysis);
    const holders: Holder[] = [];
    for (const row of rows) if (holderOf(row)) holders.push(holderOf(row)!);
    return holders.some(({ place }) => place.isExact) ? holders.filter(({ place }) => place.isExact) : holders;
  }
}
