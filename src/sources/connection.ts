export const BACKEND_TYPES = ['jaeger', 'tempo', 'zipkin', 'phoenix', 'langfuse', 'langsmith', 'mlflow', 'generic'] as const;
export type BackendType = (typeof BACKEND_TYPES)[number];

/** A backend and the way to it, as data that the page can send to the worker. Most of it comes from the config file. */
export interface Connection {
  type: BackendType;
  url: string;
  ui?: string;
  project?: string;
  headers?: Record<string, string>;
  timeoutSeconds?: number;
  /** The templates and field names of a generic source. */
  trace?: string;
  list?: string;
  link?: string;
  fields?: Partial<Record<string, string>>;
  id: string;
  /** Where our own server passes requests on. It holds the keys, so a page's connection has none. */
  proxy?: string;
}

/** The runs that our own server has received. */
interface StoreConnection {
  type: 'store';
  id: typeof STORE_ID;
  /** The app's address. */
  url: string;
}

export type AnyConnection = Connection | StoreConnection;

export const STORE_ID = 'local';
export const STORE_RUNS_PATH = 'api/store/runs';
export const STORE_FACETS_PATH = 'api/store/facets';
export const STORE_SPANS_PATH = 'api/store/spans';
export const STORE_DIGESTS_PATH = 'api/store/digests';

export const storeConnection = (base: string): StoreConnection => ({ type: 'store', id: STORE_ID, url: base });
export const storedRunPath = (id: string): string => `${STORE_RUNS_PATH}/${encodeURIComponent(id)}`;
export const storedConversationPath = (id: string): string => `${STORE_RUNS_PATH}/conversations/${encodeURIComponent(id)}`;

/** What to open, as data that the page can send to the worker. */
export type Target =
  | { type: 'urls'; addresses: string[]; base: string }
  | { type: 'served'; id: string; base: string }
  | { type: 'backend'; connection: Connection; id: string }
  | { type: 'blobs'; blobs: { name: string; blob: Blob }[] }
  /** From a source that lives on the page. The stream is transferred, so it can be opened once. */
  | { type: 'stream'; name: string; stream: ReadableStream<Uint8Array> };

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
