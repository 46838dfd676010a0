import { ChevronRight, CornerDownRight } from 'lucide-react';
import type { TranscriptItem } from '../../../api/transcript-entry';
import { Highlight } from '../../kit/Highlight';
import { useFold } from './Fold';
import { Pieces, useClip, WholeText } from './FoldedText';

/** How much of its arguments and of its result a closed call shows. */
const SHOWN = 180;

interface Props {
  name: string;
  /** The tool, where neither item names it. */
  tool?: string;
  call?: TranscriptItem;
  result?: TranscriptItem;
}

/** A call with its result, each on a line or two until it is opened. */
export function ToolCall({ name, tool, call, result }: Props) {
  const items = [call, result].filter((item) => item !== undefined);
  const [isOpen, toggle] = useFold(name, useClip(items, SHOWN).hidesMark);
  const called = call?.name ?? result?.name ?? tool;
  const title = called !== undefined && (
    <b className="font-semibold text-ink">
      <Highlight text={called} />
    </b>
  );
  return (
    <div className="flex gap-1 rounded-md border bg-sunken py-0.5 pr-2 pl-1 font-mono text-xs leading-[19px] wrap-anywhere">
      <button
        aria-expanded={isOpen}
        aria-label={`${isOpen ? 'Close' : 'Open'} ${call || !result ? 'the call' : 'the result'}${called ? ` of ${called}` : ''}`}
        disabled={items.length === 0}
        className="grid h-[19px] w-4 shrink-0 place-items-center rounded-sm text-muted hover:bg-chip hover:text-ink disabled:invisible"
        onClick={toggle}
      >
        <ChevronRight aria-hidden className={`size-3 ${isOpen ? 'rotate-90' : ''}`} />
      </button>
      <div className="min-w-0 flex-1">
        {(call ?? !result) && (
          <div data-text-span={call?.spanId}>
            {title}
            {call &&
              (isOpen ? (
                <WholeText name={`${name} call`} value={call} />
              ) : (
                <>
                  (<Pieces name={`${name} call`} value={call} limit={SHOWN} />)
                </>
              ))}
          </div>
        )}
        {result && (
          <div
            data-text-span={result.spanId}
            className={`flex gap-1 ${result.isError ? 'text-error' : isOpen ? '' : 'text-muted'}`}
          >
            <CornerDownRight role="img" aria-label={result.isError ? 'Error' : 'Result'} className="mt-[3px] size-3 shrink-0" />
            <div className="min-w-0 flex-1">
              {!call && title && <span className="select-none">{title} returns </span>}
              {result.isError && <b className="font-sans font-semibold select-none">Error: </b>}
              {isOpen ? (
                <WholeText name={`${name} result`} value={result} />
              ) : (
                <Pieces name={`${name} result`} value={result} limit={SHOWN} />
              )}
            </div>
          </div>
        )}
      </div>
    </div>
  );
}
