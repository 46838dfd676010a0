import type { PayloadStore } from './config';
import type { Connection } from './connection';
import { get } from './http';

export const CATALOG_PATH = 'api/sources';

/** The configured backends and payload stores. */
export interface Catalog {
  sources: Connection[];
  payloads: PayloadStore[];
}

export const EMPTY_CATALOG: Catalog = { sources: [], payloads: [] };

/** What our server was configured with, all reached through it. */
export async function servedCatalog(base: string, signal: AbortSignal): Promise<Catalog> {
  const { sources, payloads } = (await (await get(new URL(CATALOG_PATH, base), signal)).json()) as Catalog;
  return {
    sources: sources.map((source) => ({ ...source, proxy: base + source.proxy })),
    payloads: payloads.map((store) => ({ ...store, url: base + store.url })),
  };
}
