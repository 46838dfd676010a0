import type { Server } from 'node:http';
import { Hono } from 'hono';
import type { Download } from '../sources/source';
import type { IsAllowed } from './guard';

export interface ServiceOptions {
  host: string;
  inputs: readonly Download[];
  data?: string;
}

/** What runs beside the app for as long as the server does. */
export interface Services {
  routes: Hono;
  listening(server: Server, address: { host: string; port: number }, isAllowed: IsAllowed): void | Promise<void>;
  close(): void | Promise<void>;
}

export async function startServices(_options: ServiceOptions): Promise<Services> {
  return { routes: new Hono(), listening() {}, close() {} };
}
