import type { FoldedText, ShownValue, StateWrite } from '../../../api/transcript-entry';
import { messagesText } from '../../../api/transcript-wording';
import { Highlight } from '../../kit/Highlight';
import { FoldButton, useFold } from './Fold';
import { Pieces, useClip, WholeText } from './FoldedText';

const SHOWN = 90;

const hasText = (value: ShownValue | null): value is FoldedText => value !== null && value.messages === undefined;

function Value({ name, value, isOpen }: { name: string; value: ShownValue; isOpen: boolean }) {
  if (!hasText(value) || value.text === '')
    return <i className="font-sans">{hasText(value) ? 'empty' : messagesText(value.messages!)}</i>;
  return isOpen ? <WholeText name={name} value={value} /> : <Pieces name={name} value={value} limit={SHOWN} />;
}

function Write({ write: { key, old, new: written, isUnchanged } }: { write: StateWrite }) {
  const { isClipped, hidesMark } = useClip([old, written].filter(hasText), SHOWN);
  const [isAsked, toggle] = useFold(`state ${key}`, hidesMark);
  const isOpen = isAsked && isClipped;
  const Part = isOpen ? 'div' : 'span';
  return (
    <div className="font-mono wrap-anywhere">
      <b className="font-medium text-json-key">
        <Highlight text={key} />
      </b>{' '}
      {old && !isUnchanged && (
        <Part>
          <span className="font-sans select-none">{hasText(old) ? 'was ' : 'held '}</span>
          <Value name={`old ${key}`} value={old} isOpen={isOpen} />
          {isOpen || <span className="font-sans select-none">, </span>}
        </Part>
      )}
      <Part>
        <span className="font-sans select-none">{isUnchanged ? 'stays ' : 'wrote '}</span>
        <Part className="text-ink">
          <Value name={`new ${key}`} value={written} isOpen={isOpen} />
        </Part>
      </Part>{' '}
      {isClipped && (
        <FoldButton isOpen={isOpen} toggle={toggle}>
          <span className="font-sans">{isOpen ? 'Less' : 'All'}</span>
        </FoldButton>
      )}
    </div>
  );
}

/** The keys of the graph's state that a step wrote, each with the value that the step was given. */
export function StateWrites({ writes }: { writes: StateWrite[] }) {
  return (
    <div role="group" aria-label="State written" className="flex gap-2 text-xs leading-[19px] text-muted">
      <span className="shrink-0 font-medium select-none">State</span>
      <div className="min-w-0 flex-1">
        {writes.length === 0 ? <i>wrote nothing</i> : writes.map((write) => <Write key={write.key} write={write} />)}
      </div>
    </div>
  );
}
