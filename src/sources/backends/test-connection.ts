import { plural } from '../../trace/wording';
import type { Connection } from '../connection';
import { ADAPTERS } from './adapters';
import { backendSource } from './backend-source';
import { Client } from './client';
import { ifAbsent } from './failures';
import { tracePath } from './generic';

const NO_SUCH_TRACE = '1'.padStart(32, '0');

/** Makes a real read, and says what it found. Throws an `InputError` that says what is wrong. */
export async function testConnection(connection: Connection, signal: AbortSignal): Promise<string> {
  const adapter = ADAPTERS[connection.type];
  const source = backendSource(connection);
  if (adapter.groupedBy)
    return `Connected. ${adapter.title} has ${plural((await source.services(signal)).length, adapter.groupedBy)}.`;
  if (connection.type === 'generic' && !connection.list) {
    await new Client(connection, adapter, signal).json(tracePath(connection, NO_SUCH_TRACE)).catch(ifAbsent);
    return 'The server answers. It has no list, so open a run by its id to check the path.';
  }
  const { runs } = await source.list({ limit: 1 }, signal);
  return `Connected. It has ${runs.length > 0 ? 'runs' : 'no runs'} from the last 24 hours.`;
}
