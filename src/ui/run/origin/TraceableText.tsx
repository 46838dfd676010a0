import { Fragment, useMemo, useState, type KeyboardEvent, type MouseEvent } from 'react';
import { valuesIn } from '../../../analysis/values/values';
import { Highlight } from '../../kit/Highlight';
import { LongText } from '../../kit/LongText';
import { marksWithin, useFindMarks } from '../../kit/marks';
import { endsSelection, selectionOf } from './text-selection';
import { useTrace } from './use-origin';

interface Stretch {
  from: number;
  to: number;
}

/** Beyond this a text is folded, and its values are traced by selecting them. */
const MAX_LENGTH = 20_000;
/** The number of a list's item came from nowhere. */
const ITEM_NUMBER = /(?:^|\n)[ \t#*]*\d{1,2}$/;
const SHORT_STRING = /(?<=[:=[,(]\s*(["']))[^"'\\\n]{1,60}(?=\1\s*(?:[,}\])]|$))/g;

function traceableIn(text: string, hasFields: boolean): Stretch[] {
  const isItemNumber = ({ to }: Stretch) =>
    /^[.)]\s/.test(text.slice(to, to + 2)) && ITEM_NUMBER.test(text.slice(Math.max(0, to - 12), to));
  const values = valuesIn(text).filter((value) => !isItemNumber(value));
  const fields = hasFields
    ? [...text.matchAll(SHORT_STRING)].map(({ 0: found, index }) => ({ from: index, to: index + found.length }))
    : [];
  const wordy = fields.filter(({ from, to }) => !values.some((value) => value.from < to && from < value.to));
  return [...values, ...wordy].sort((a, b) => a.from - b.from);
}

/** Chromium begins no selection inside an inline element that takes the focus, so a value declines it for this one press. */
function letSelectionBegin({ currentTarget: value }: MouseEvent<HTMLElement>): void {
  const { tabIndex } = value;
  value.removeAttribute('tabindex');
  setTimeout(() => value.hasAttribute('tabindex') || (value.tabIndex = tabIndex));
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

interface Props {
  text: string;
  /** The span at which a trace of this text starts. */
  spanKey: string | undefined;
  /** It is a call's arguments, whose short strings are values too. */
  hasFields?: boolean;
  /** The run that holds the span, where that is not the one on show. */
  run?: string;
}

/** Plain text whose numbers, ids and dates are traced by a click. It is one tab stop, and the arrows move among its values. */
export function TraceableText({ text, spanKey, hasFields = false, run }: Props) {
  const trace = useTrace();
  const findMarks = useFindMarks();
  const marks = useMemo(() => findMarks(text), [findMarks, text]);
  const values = useMemo(() => {
    const all = traceableIn(text.slice(0, MAX_LENGTH), hasFields);
    // The last one may be cut in two.
    return text.length > MAX_LENGTH ? all.slice(0, -1) : all;
  }, [text, hasFields]);
  const [focused, setFocused] = useState(0);
  const piece = (from: number, to: number) => <Highlight text={text.slice(from, to)} marks={marksWithin(marks, from, to)} />;
  const rest = values.at(-1)?.to ?? 0;

  function onKeyDown(event: KeyboardEvent<HTMLElement>, position: number) {
    const { key, currentTarget: value } = event;
    if (key === 'Enter' || key === ' ') value.click();
    else if (!Object.hasOwn(STEPS, key)) return;
    else if (event.shiftKey) {
      // From here on, the browser extends the selection as it does anywhere.
      const selection = selectionOf(value);
      if (selection?.toString()) return;
      selection?.selectAllChildren(value);
    } else {
      const next = Math.max(0, Math.min(values.length - 1, position + STEPS[key]!));
      value.parentElement!.querySelectorAll<HTMLElement>('[role=button]')[next]!.focus();
    }
    event.preventDefault();
  }

  return (
    <span data-text-span={spanKey} className="whitespace-pre-wrap wrap-anywhere">
      {values.map(({ from, to }, position) => (
        <Fragment key={from}>
          {piece(values[position - 1]?.to ?? 0, from)}
          {/* A real button would not wrap with the text, nor let a selection begin inside it. */}
          <span
            role="button"
            tabIndex={position === Math.min(focused, values.length - 1) ? 0 : -1}
            title="Where did this come from?"
            className="cursor-pointer rounded-xs bg-chip box-decoration-clone outline-offset-1! hover:bg-accent-line"
            onMouseDown={letSelectionBegin}
            onFocus={() => setFocused(position)}
            onClick={(event) => endsSelection(event) || trace(text.slice(from, to), spanKey, run)}
            onKeyDown={(event) => onKeyDown(event, position)}
          >
            {piece(from, to)}
          </span>
        </Fragment>
      ))}
      <LongText text={text.slice(rest)} marks={marksWithin(marks, rest, text.length)} />
    </span>
  );
}
