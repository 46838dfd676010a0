import { useId, useRef, type KeyboardEvent, type ReactNode } from 'react';
import type { ViewKey } from '../../session/view-keys';
import { useHost, useView } from '../state/hooks';
import { useScrollMemory } from '../state/memory';
import { Guarded } from './Guarded';

export interface Tab {
  id: string;
  title: string;
  badge?: ReactNode;
  panel: ReactNode;
}

interface Props {
  /** The choice is kept in the view under this key. The first tab is the default. */
  viewKey: ViewKey;
  label: string;
  tabs: Tab[];
  /** The tabs fill their parent, and the panel scrolls. */
  fills?: boolean;
  /** Controls at the end of the row of tabs. */
  actions?: ReactNode;
}

export function Tabs({ viewKey, label, tabs, fills, actions }: Props) {
  const { view } = useHost();
  const chosen = useView(viewKey);
  const current = tabs.find(({ id }) => id === chosen) ?? tabs[0]!;
  const prefix = useId();
  const panel = useRef<HTMLDivElement>(null);
  useScrollMemory(panel, `${viewKey} ${current.id}`);
  const choose = ({ id }: Tab) => view.set({ [viewKey]: id === tabs[0]!.id ? undefined : id });

  function onKeyDown(event: KeyboardEvent) {
    const at = tabs.indexOf(current);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    const position = (next + tabs.length) % tabs.length;
    choose(tabs[position]!);
    (event.currentTarget.parentElement!.children[position] as HTMLElement).focus();
  }

  return (
    <div className={fills ? 'flex h-full flex-col' : ''}>
      <div
        className={`flex shrink-0 flex-wrap items-center justify-between gap-x-4 shadow-[inset_0_-1px_var(--color-line)] ${fills ? 'pr-3 pl-4' : ''}`}
      >
        <div role="tablist" aria-label={label} className="flex gap-4 overflow-x-auto">
          {tabs.map((tab) => (
            <button
              key={tab.id}
              id={prefix + tab.id}
              role="tab"
              aria-selected={tab === current}
              aria-controls={prefix}
              tabIndex={tab === current ? 0 : -1}
              className="flex h-9 items-center gap-1.5 border-b-2 border-transparent pt-0.5 whitespace-nowrap text-muted hover:text-ink aria-selected:border-ink aria-selected:font-semibold aria-selected:text-ink"
              onClick={() => choose(tab)}
              onKeyDown={onKeyDown}
            >
              {tab.title} {tab.badge}
            </button>
          ))}
        </div>
        {actions}
      </div>
      <div
        key={current.id}
        ref={panel}
        id={prefix}
        role="tabpanel"
        tabIndex={0}
        aria-labelledby={prefix + current.id}
        className={fills ? 'relative min-h-0 flex-1 overflow-auto' : 'pt-3'}
      >
        <Guarded name={`${current.title} panel`}>{current.panel}</Guarded>
      </div>
    </div>
  );
}
