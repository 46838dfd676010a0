import { failureOf, InputError } from '../trace/input-error';
import { excerpt } from '../trace/wording';
import { backendSource } from './backends/backend-source';
import type { AnyConnection } from './connection';
import type { RunSource } from './source';
import { storeSource } from './store';

export const runSource = (connection: AnyConnection): RunSource =>
  connection.type === 'store' ? storeSource(connection.url) : backendSource(connection);

/** The first of `connections` to answer that it has the run. A lone one is not asked, since opening the run will tell. */
export async function sourceWith<Found extends AnyConnection>(
  id: string,
  connections: readonly Found[],
  signal: AbortSignal,
): Promise<Found> {
  if (connections.length === 0)
    throw new InputError(
      `There is no source in which to look for trace ${excerpt(id, 80)}.`,
      'Name one, for example with --source jaeger=http://localhost:16686.',
    );
  if (connections.length === 1) return connections[0]!;
  const search = new AbortController();
  signal.addEventListener('abort', () => search.abort());
  const asked = connections.map((connection) =>
    runSource(connection)
      .download(id)
      .open(search.signal)
      .then(() => connection),
  );
  try {
    return await Promise.any(asked);
  } catch (error) {
    signal.throwIfAborted();
    const causes = (error as AggregateError).errors.map((each) => failureOf(each).cause);
    throw new InputError(`No source gave this trace. ${causes.join(' ')}`, 'Check the id, or add the source that holds it.');
  } finally {
    search.abort();
  }
}
