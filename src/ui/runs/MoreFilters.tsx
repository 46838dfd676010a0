import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import type { RunFacets } from '../../sources/source';
import { FailureNote } from '../app/FailureNote';
import { Select } from '../kit/controls';
import { useHost } from '../state/hooks';
import type { Filters } from '../state/session-query';
import { TypedInput } from './filter-inputs';
import { cleared, queryOf } from './filters';

const SCORE_BOUNDS = ['scoreMin', 'scoreMax', 'scoreIs'];
const FIELD = 'control w-full min-w-0 shrink!';

const Field = ({ label, isWide, children }: { label: string; isWide?: boolean; children: ReactNode }) => (
  <div className={isWide ? 'col-span-2' : ''}>
    <div aria-hidden className="mb-1 text-xs text-muted">
      {label}
    </div>
    <div className="flex gap-1.5">{children}</div>
  </div>
);

const choices = (any: string, names: string[] = [], chosen?: string) => [
  ['', any] as const,
  ...[...new Set([...names, ...(chosen ? [chosen] : [])])]
    .sort((a, b) => a.localeCompare(b))
    .map((name) => [name, name] as const),
];

function AttributeForm({ filters, keys = [] }: { filters: Filters; keys?: string[] }) {
  const { view } = useHost();
  const listId = useId();
  function add(form: FormData) {
    const key = `attr.${(form.get('key') as string).trim()}` as const;
    view.set({ [key]: [...new Set([...(filters[key] ?? []), (form.get('value') as string).trim()])] });
  }
  return (
    <form className="flex w-full gap-1.5" action={add}>
      <input
        name="key"
        required
        list={listId}
        autoComplete="off"
        aria-label="Attribute"
        placeholder="user.id"
        className={FIELD}
      />
      <input name="value" required autoComplete="off" aria-label="Its value" placeholder="Value" className={FIELD} />
      <button className="control">Add</button>
      <datalist id={listId}>
        {keys.toSorted().map((key) => (
          <option key={key}>{key}</option>
        ))}
      </datalist>
    </form>
  );
}

/** The filters that need more than a backend's own list tells. Their choices are renewed once the runs have been read. */
export function MoreFilters({
  filters,
  facets,
  isReading,
}: {
  filters: Filters;
  facets(): Promise<RunFacets>;
  isReading: boolean;
}) {
  const { view } = useHost();
  const { data, error, refetch } = useQuery({
    queryKey: ['facets', useId(), isReading],
    queryFn: facets,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const named = (key: 'agent' | 'tool' | 'model', label: string) => (
    <Field label={label}>
      <Select
        label={label}
        className={FIELD}
        options={choices(`Any ${key}`, data?.[`${key}s`], filters[key])}
        value={filters[key] ?? ''}
        choose={(name) => view.set({ [key]: name })}
      />
    </Field>
  );
  const typed = (key: 'minTokens' | 'minCostUsd' | 'scoreMin' | 'scoreMax' | 'scoreIs', label: string, placeholder?: string) => (
    <TypedInput
      aria-label={label}
      inputMode={key === 'scoreIs' ? 'text' : 'decimal'}
      placeholder={placeholder}
      className={FIELD}
      value={filters[key]}
      apply={(value) => view.set({ [key]: value })}
    />
  );
  return (
    <div role="group" aria-label="More filters" className="order-last w-full space-y-2 rounded-lg border bg-sunken p-3">
      <div className="grid grid-cols-2 gap-3 md:grid-cols-4 xl:grid-cols-5">
        {named('agent', 'Agent')}
        {named('tool', 'Tool')}
        {named('model', 'Model')}
        <Field label="Tokens, at least">{typed('minTokens', 'Tokens, at least')}</Field>
        <Field label="Cost in dollars, at least">{typed('minCostUsd', 'Cost in dollars, at least')}</Field>
        <Field label="Attribute of any span" isWide>
          <AttributeForm filters={filters} keys={data?.attributeKeys} />
        </Field>
        {(filters.score || data?.scores[0]) && (
          <Field label="Score" isWide>
            <Select
              label="Score"
              className={`${FIELD} basis-[200%]`}
              options={choices('Any score', data?.scores, filters.score)}
              value={filters.score ?? ''}
              choose={(score) => view.set({ score, ...cleared(SCORE_BOUNDS) })}
            />
            {filters.score && typed('scoreMin', 'Lowest value', 'From')}
            {filters.score && typed('scoreMax', 'Highest value', 'To')}
            {filters.score && typed('scoreIs', 'Exact value', 'Exactly')}
          </Field>
        )}
      </div>
      {error && <FailureNote error={error} retry={refetch} />}
    </div>
  );
}

function chipsOf(filters: Filters): [text: string, removal: Filters][] {
  const { agent, tool, model, conversation, minTokens, minCostUsd, score, attributes = [] } = queryOf(filters);
  const chip = (value: unknown, text: string, ...keys: string[]): [string, Filters][] =>
    value === undefined ? [] : [[text, cleared(keys)]];
  const bounds = Object.entries({ '≥': score?.min, '≤': score?.max, '=': score?.value }).filter(
    ([, bound]) => bound !== undefined,
  );
  return [
    ...chip(agent, `agent ${agent}`, 'agent'),
    ...chip(tool, `tool ${tool}`, 'tool'),
    ...chip(model, `model ${model}`, 'model'),
    ...chip(conversation, `conversation ${conversation}`, 'inConversation'),
    ...chip(minTokens, `tokens ≥ ${minTokens}`, 'minTokens'),
    ...chip(minCostUsd, `cost ≥ $${minCostUsd}`, 'minCostUsd'),
    ...chip(score, ['score', score?.name, ...bounds.flat()].join(' '), 'score', ...SCORE_BOUNDS),
    ...attributes.map(([key, value]): [string, Filters] => [
      `${key} = ${value}`,
      { [`attr.${key}`]: filters[`attr.${key}`]!.filter((other) => other !== value) },
    ]),
  ];
}

/** Those of these filters that are in force, so that none narrows the list unseen. */
export function FilterChips({ filters }: { filters: Filters }) {
  const { view } = useHost();
  const chips = chipsOf(filters);
  if (chips.length === 0) return null;
  return (
    <div role="group" aria-label="Filters in force" className="order-last flex w-full flex-wrap gap-1.5">
      {chips.map(([text, removal]) => (
        <button
          key={text}
          aria-label={`Remove the filter ${text}`}
          className="flex h-6 max-w-80 items-center gap-1 rounded-md bg-accent-soft pr-1 pl-2 text-xs text-accent hover:bg-accent-line"
          onClick={() => view.set(removal)}
        >
          <span className="truncate">{text}</span>
          <X aria-hidden className="size-3 shrink-0" />
        </button>
      ))}
    </div>
  );
}
