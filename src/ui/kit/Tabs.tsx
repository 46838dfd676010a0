import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { useHost, useView } from '../state/hooks';
import type { ViewKey } from '../state/view-store';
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
  return (
    <Radix.Root
      value={current.id}
      onValueChange={(id) => view.set({ [viewKey]: id === tabs[0]!.id ? undefined : id })}
      className={fills ? 'flex h-full flex-col' : ''}
    >
      <div
        className={`flex shrink-0 flex-wrap items-center justify-between gap-x-4 shadow-[inset_0_-1px_var(--color-line)] ${fills ? 'pr-3 pl-4' : ''}`}
      >
        <Radix.List aria-label={label} className="flex gap-4 overflow-x-auto">
          {tabs.map(({ id, title, badge }) => (
            <Radix.Trigger
              key={id}
              value={id}
              className="flex h-9 items-center gap-1.5 border-b-2 border-transparent pt-0.5 whitespace-nowrap text-muted hover:text-ink aria-selected:border-ink aria-selected:font-semibold aria-selected:text-ink"
            >
              {title} {badge}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {actions}
      </div>
      <Radix.Content key={current.id} value={current.id} className={fills ? 'relative min-h-0 flex-1 overflow-auto' : 'pt-3'}>
        <Guarded name={`${current.title} panel`}>{current.panel}</Guarded>
      </Radix.Content>
    </Radix.Root>
  );
}
