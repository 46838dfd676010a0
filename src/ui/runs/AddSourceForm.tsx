import { useMutation } from '@tanstack/react-query';
import { useId, useState, type ComponentProps } from 'react';
import { ADAPTERS } from '../../sources/backends/adapters';
import { BACKEND_TYPES, freeId, type BackendType, type Connection } from '../../sources/connection';
import { FailureNote } from '../app/FailureNote';
import { Select } from '../kit/controls';
import { Code } from '../kit/Empty';
import { saveSources, type PageCatalog } from '../state/catalog-query';
import { useHost } from '../state/hooks';
import { TestButton, TestResult, useConnectionTest } from './ConnectionTest';

const TYPES = BACKEND_TYPES.map((type) => [type, type === 'generic' ? 'Other service' : ADAPTERS[type].title] as const);

const TextField = ({ label, setValue, ...input }: { label: string; setValue(value: string): void } & ComponentProps<'input'>) => (
  <label>
    {label}
    <input className="control min-w-0" spellCheck={false} onChange={({ target }) => setValue(target.value)} {...input} />
  </label>
);

export function AddSourceForm({ catalog, added }: { catalog: PageCatalog; added?: () => void }) {
  const host = useHost();
  const typeId = useId();
  const [type, setType] = useState<BackendType>('jaeger');
  const [typedUrl, setUrl] = useState('');
  const [name, setName] = useState('');
  const url = typedUrl.trim() || ADAPTERS[type].usualUrl;
  const id = freeId(name.trim() || type, catalog.sources);

  async function connect(): Promise<Connection> {
    const { formSource } = await import('../../sources/config');
    return { ...formSource(id, type, url), id };
  }
  const test = useConnectionTest(connect);
  const add = useMutation({
    async mutationFn() {
      await saveSources(host, [...catalog.saved, await connect()]);
      host.view.go({ source: id });
      added?.();
    },
  });

  return (
    <form
      aria-label="Add a source"
      className="space-y-3"
      onChange={() => [test, add].forEach((outcome) => outcome.reset())}
      onSubmit={(event) => {
        event.preventDefault();
        test.reset();
        add.mutate();
      }}
    >
      <div className="grid gap-2 *:grid *:gap-1 *:text-xs *:text-muted sm:grid-cols-[8rem_minmax(0,1fr)_8rem]">
        <label htmlFor={typeId}>
          Type
          <Select id={typeId} options={TYPES} value={type} choose={(value) => setType(value as BackendType)} />
        </label>
        <TextField label="Address" placeholder={ADAPTERS[type].usualUrl} value={typedUrl} setValue={setUrl} />
        <TextField label="Name" placeholder={id} value={name} setValue={setName} />
      </div>
      <p className="text-muted wrap-anywhere">
        A source added here is kept in this browser and read from it, so it must allow cross-origin requests and need no key. For
        any other, start{' '}
        <Code>
          hopscope --source {type}={url}
        </Code>
      </p>
      <TestResult test={test} />
      {add.error && <FailureNote error={add.error} />}
      <div className="flex justify-end gap-2">
        <TestButton test={test} />
        <button className="h-7 rounded-md bg-ink px-3 font-medium text-page hover:opacity-85">Add source</button>
      </div>
    </form>
  );
}
