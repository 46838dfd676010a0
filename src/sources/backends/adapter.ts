import type { Notice } from '../../trace/notice';
import type { Connection } from '../connection';
import type { RunPage, RunQuery } from '../source';
import type { Client } from './client';
import type { Backend } from './failures';

export type Environment = Record<string, string | undefined>;

/** A query with its defaults filled in. */
export type ListQuery = RunQuery & Required<Pick<RunQuery, 'from' | 'to' | 'limit'>> & { status?: 'ok' | 'error' };

/** What a link from a backend's own UI says. */
export interface ParsedLink {
  /** The API's base address, where the link tells it. */
  url?: string;
  id: string;
  spanId?: string;
}

/** How to talk to one kind of backend. It knows requests and paging; what is in a span is for the formats. */
export interface Adapter extends Backend {
  /** What it groups runs by, if anything. */
  groupedBy?: 'service' | 'project' | 'experiment';
  /** It can list only one group at a time. */
  needsGroup?: true;
  /** Every request that it makes, such as `GET /api/traces/{id}`. The proxy passes on no other. With a `?`, the query is fixed too. */
  reads(connection: Connection): string[];
  /** The environment variables that the backend's own SDK reads. */
  keys?: {
    names: string;
    headers(environment: Environment): Record<string, string | undefined>;
    /** Where that SDK would send them. */
    home(environment: Environment): string | undefined;
  };
  parseLink?(link: URL): ParsedLink | undefined;
  services(client: Client): Promise<string[]>;
  /** It applies the filters that the backend has. The caller applies status and text to what comes back. */
  list(client: Client, query: ListQuery): Promise<RunPage>;
  /** The bytes of a whole run, as one or more JSON documents. None means that there is no such run. */
  read(client: Client, id: string, note: (notice: Notice) => void): AsyncIterable<Uint8Array>;
}

export const bearer = (token: string | undefined) => token && `Bearer ${token}`;

export const basic = (user: string | undefined, password: string | undefined) =>
  user && password && `Basic ${btoa(String.fromCodePoint(...new TextEncoder().encode(`${user}:${password}`)))}`;

/** Splits a link where `route` begins: the address before it, then the route's groups. */
export function splitLink(link: URL, route: RegExp): [base: string, ...groups: string[]] | undefined {
  const match = route.exec(link.pathname);
  if (!match) return undefined;
  const groups = match
    .slice(1)
    .map((group = '') => new URLSearchParams(`v=${group.replace(/[+&]/g, encodeURIComponent)}`).get('v')!);
  return [link.origin + link.pathname.slice(0, match.index), ...groups];
}

/** Some backends find a trace only within its project, so a run's id may be `project/trace`. */
export function splitRunId(id: string): { project?: string; traceId: string } {
  const slash = id.lastIndexOf('/');
  return { project: slash > 0 ? id.slice(0, slash) : undefined, traceId: id.slice(slash + 1) };
}

/** A trace id in hex, without MLflow's prefix or a UUID's dashes. */
export const hexId = (id: string): string | undefined =>
  /^(?:tr)?([\da-f]{1,32})$/.exec(id.toLowerCase().replaceAll('-', ''))?.[1];
