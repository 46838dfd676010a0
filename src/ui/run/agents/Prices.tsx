import { useMutation } from '@tanstack/react-query';
import type { FormEvent } from 'react';
import type { ModelPrice } from '../../../analysis/usage/cost';
import { pricesInAddress, RATE_NAMES, type RateName } from '../../../analysis/usage/price-overrides';
import { pricing, type NoteChange } from '../../../notes/changes';
import { failureOf } from '../../../trace/input-error';
import { Badge } from '../../kit/Badge';
import { Section } from '../../kit/Fields';
import { changeNote } from '../../notes/kept-notes';
import { useHost } from '../../state/hooks';

const LABELS: Record<RateName, string> = {
  input: 'Input',
  cacheRead: 'Cached',
  cacheWrite: 'Cache write',
  cacheWriteHour: '1-hour write',
  inputAudio: 'Audio in',
  output: 'Output',
  outputAudio: 'Audio out',
};
const ALWAYS_SHOWN: RateName[] = ['input', 'cacheRead', 'output'];
const SOURCES = { override: 'your price', library: 'list price', unknown: 'no price known' };

/** The prices behind estimated costs, which the reader can change. They are kept with the notes, and go into the address. */
export function Prices({ models, fault }: { models: ModelPrice[]; fault: string | undefined }) {
  const host = useHost();
  const { view } = host;
  const { mutate: keep, error } = useMutation({ mutationFn: (change: NoteChange) => changeNote(host, change) });
  function override(model: string, rates: object | undefined) {
    keep(pricing(model, rates));
    // The address may hold prices of models that only other runs call.
    const others = [...pricesInAddress(view.get().get('prices')).prices].filter(([other]) => other !== model.toLowerCase());
    const entries = [...others, ...(rates ? [[model, rates]] : [])];
    view.set({ prices: entries.length > 0 ? JSON.stringify(Object.fromEntries(entries)) : undefined });
  }
  function submit(event: FormEvent<HTMLFormElement>, { model, rates }: ModelPrice) {
    event.preventDefault();
    const given = [...new FormData(event.currentTarget)].filter(([, value]) => value !== '');
    const typed = Object.fromEntries(given.map(([name, value]) => [name, Number(value)]));
    // A list price may have tiers and a charge per call, which these fields would lose.
    if (RATE_NAMES.some((name) => typed[name] !== rates?.[name])) override(model, typed);
  }
  return (
    <Section title="Prices, in US dollars per million tokens">
      {fault && <p className="text-warning">The prices in the address are not used. {fault}</p>}
      {error && (
        <p role="alert" className="text-warning">
          The change is only in this page’s address. {failureOf(error).cause}
        </p>
      )}
      {models.map(({ model, source, rates, used }) => (
        <form
          key={`${model} ${JSON.stringify(rates)}`}
          aria-label={`Price of ${model}`}
          className="flex items-start gap-x-3 gap-y-1 max-sm:flex-col"
          onSubmit={(event) => submit(event, { model, source, rates, used })}
        >
          <span className="flex h-7 w-1/3 max-w-72 shrink-0 items-center gap-2 overflow-hidden max-sm:w-full">
            <span className="truncate font-medium" title={model}>
              {model}
            </span>
            <span className="flex shrink-0">
              <Badge tone={source === 'unknown' ? 'warning' : source === 'override' ? 'accent' : 'neutral'}>
                {SOURCES[source]}
              </Badge>
            </span>
          </span>
          <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
            {/* A rate that this run does not use is hidden, and still applied, since other runs may. */}
            {RATE_NAMES.map((name) => (
              <label
                key={name}
                hidden={!ALWAYS_SHOWN.includes(name) && !used.includes(name)}
                className="flex items-center gap-1.5 text-xs text-muted"
              >
                {LABELS[name]}
                <input
                  name={name}
                  type="number"
                  min={0}
                  step="any"
                  required={name === 'input' || name === 'output'}
                  defaultValue={rates?.[name]}
                  className="control w-16 tabular-nums"
                />
              </label>
            ))}
            <button className="control">Apply</button>
            {source === 'override' && (
              <button type="button" className="link" onClick={() => override(model, undefined)}>
                Reset
              </button>
            )}
          </span>
        </form>
      ))}
      {models.some(({ source }) => source === 'override') && (
        <p className="text-xs text-muted">
          Prices that you apply hold for every run, and are kept {host.hasServer ? 'in Hopscope’s store' : 'in this browser'}.
        </p>
      )}
    </Section>
  );
}
