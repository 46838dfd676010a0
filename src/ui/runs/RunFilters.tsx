import { useEffect, useState } from 'react';
import { clock } from '../kit/clock';
import { useHost } from '../state/hooks';
import { PERIODS, type Filters } from './filters';

const TYPING_MS = 300;

interface Props {
  filters: Filters;
  /** What the source groups runs by, and the groups that it has. */
  group?: { kind: string; names: string[]; isNeeded: boolean };
}

function TimeInput({ name, label, value }: { name: 'after' | 'before'; label: string; value?: string }) {
  const { view } = useHost();
  return (
    <input
      type="datetime-local"
      aria-label={label}
      className="control"
      defaultValue={
        value &&
        clock(Date.parse(value) * 1000)
          .replace(' ', 'T')
          .slice(0, 16)
      }
      onChange={({ target }) => view.set({ [name]: new Date(target.value).toJSON() ?? undefined })}
    />
  );
}

function TextFilter({ text }: { text: string }) {
  const { view } = useHost();
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      view.set({ text: typed });
      setTyped(undefined);
    }, TYPING_MS);
    return () => clearTimeout(timer);
  }, [view, typed]);
  return (
    <input
      type="search"
      aria-label="Filter runs"
      placeholder="Filter by name, agent or id"
      className="control min-w-44 flex-1"
      value={typed ?? text}
      onChange={({ target }) => setTyped(target.value)}
    />
  );
}

export function RunFilters({ filters: { since, after, before, service, status, text = '' }, group }: Props) {
  const { view } = useHost();
  return (
    <>
      <TextFilter text={text} />
      {group && (
        <select
          aria-label={group.kind}
          className="control max-w-52"
          value={service ?? ''}
          onChange={({ target }) => view.set({ service: target.value })}
        >
          {!group.isNeeded && <option value="">Every {group.kind}</option>}
          {[...new Set([...group.names, ...(service ? [service] : [])])].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      <select
        aria-label="Status"
        className="control"
        value={status ?? ''}
        onChange={({ target }) => view.set({ status: target.value })}
      >
        <option value="">Any status</option>
        <option value="error">With errors</option>
        <option value="ok">Without errors</option>
      </select>
      <select
        aria-label="Period"
        className="control"
        value={since}
        onChange={({ target }) => view.set({ since: target.value, after: undefined, before: undefined })}
      >
        {Object.entries(PERIODS).map(([value, { label }]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      {since === 'custom' && (
        <div className="order-last flex w-full flex-wrap items-center justify-end gap-2 text-muted">
          Started between <TimeInput name="after" label="Started after" value={after} />
          and <TimeInput name="before" label="Started before" value={before} />
        </div>
      )}
    </>
  );
}
