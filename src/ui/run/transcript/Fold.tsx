import { ChevronRight } from 'lucide-react';
import { createContext, use, type ReactNode } from 'react';
import { useFindMarks, type Mark } from '../../kit/marks';
import { useView } from '../../state/hooks';
import { useRemembered } from '../../state/memory';

export const EntryContext = createContext({ entryKey: '', loadRest() {} });

/** An underlined hint is no reason to open a fold. */
export const isSought = ({ tone }: Mark): boolean => tone !== 'unsourced';

/** Whether a fold is open. It opens by itself on a mark, and what the reader chose outlasts scrolling it away. */
export function useFold(name: string, hidesMark: boolean): [isOpen: boolean, toggle: () => void] {
  const sought = `${useView('q')} ${useView('origin')}`;
  const [choice, setChoice] = useRemembered(`fold ${use(EntryContext).entryKey} ${name}`, { isOpen: false, sought: '' });
  const isOpen = choice.isOpen || (hidesMark && choice.sought !== sought);
  return [isOpen, () => setChoice({ isOpen: !isOpen, sought })];
}

export function FoldButton({ isOpen, toggle, children }: { isOpen: boolean; toggle(): void; children: ReactNode }) {
  return (
    <button
      aria-expanded={isOpen}
      className="-ml-0.5 inline-flex items-center whitespace-nowrap gap-0.5 rounded-sm text-xs leading-[19px] text-muted select-none hover:text-ink"
      onClick={toggle}
    >
      <ChevronRight aria-hidden className={`size-3 shrink-0 ${isOpen ? 'rotate-90' : ''}`} />
      {children}
    </button>
  );
}

interface Props {
  name: string;
  label: ReactNode;
  /** All that it hides. */
  texts: string[];
  children: ReactNode;
}

export function Fold({ name, label, texts, children }: Props) {
  const findMarks = useFindMarks();
  const [isOpen, toggle] = useFold(
    name,
    texts.some((text) => findMarks(text).some(isSought)),
  );
  return (
    <div className={isOpen ? 'w-full min-w-0' : 'flex'}>
      <FoldButton isOpen={isOpen} toggle={toggle}>
        {label}
      </FoldButton>
      {isOpen && <div className="mb-1 ml-1 space-y-1 border-l pl-2.5">{children}</div>}
    </div>
  );
}
