import type { SourceConfig } from './config';
import type { Target } from './target';

/** A backend and the way to it, as data that the page can send to the worker. */
export interface Connection extends SourceConfig {
  id: string;
  /** Where our own server passes requests on. It holds the keys, so a page's connection has none. */
  proxy?: string;
}

/** The runs that our own server has received. */
export interface StoreConnection {
  type: 'store';
  id: typeof STORE_ID;
  /** The app's address. */
  url: string;
}

export type AnyConnection = Connection | StoreConnection;

export const STORE_ID = 'local';
export const STORE_RUNS_PATH = 'api/store/runs';

export const storeConnection = (base: string): StoreConnection => ({ type: 'store', id: STORE_ID, url: base });
export const storedRunPath = (id: string): string => `${STORE_RUNS_PATH}/${encodeURIComponent(id)}`;
export const storedConversationPath = (id: string): string => `${STORE_RUNS_PATH}/conversations/${encodeURIComponent(id)}`;

/** What opens one of a source's runs. */
export const runTarget = (connection: AnyConnection, id: string): Target =>
  connection.type === 'store'
    ? { type: 'urls', addresses: [storedRunPath(id)], base: connection.url }
    : { type: 'backend', connection, id };

/** An OpenTelemetry trace id, also as Jaeger, Tempo and MLflow spell it, or a UUID. */
export const isTraceId = (text: string): boolean =>
  /^(?:(?:tr-)?[\da-f]{15,32}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i.test(text);

/** `wanted`, numbered if it is taken. */
export function freeId(wanted: string, taken: readonly { id: string }[]): string {
  let id = wanted;
  for (let number = 2; taken.some((other) => other.id === id); number++) id = `${wanted}-${number}`;
  return id;
}
