import { FailureNote } from '../app/FailureNote';
import type { useConnectionTest } from './use-connection-test';

interface Props {
  test: ReturnType<typeof useConnectionTest>;
}

export const TestButton = ({ test }: Props) => (
  <button type="button" className="control" disabled={test.isPending} onClick={() => test.mutate()}>
    {test.isPending ? 'Testing…' : 'Test connection'}
  </button>
);

export function TestResult({ test: { data, error } }: Props) {
  if (error) return <FailureNote error={error} />;
  return (
    data && (
      <p role="status" className="text-good">
        {data}
      </p>
    )
  );
}
