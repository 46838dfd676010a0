// How `hopscope run` finds a running server, whatever its port: a note in the data folder, and a route that confirms it.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Hono } from 'hono';
import { asObject, asText, type Json } from '../json/value';

export const ABOUT_PATH = '/api/about';

export interface About {
  name: 'hopscope';
  /** Tells whether two processes share a data folder, without giving its path away. */
  store: string;
}

export interface Announcement {
  origin: string;
  /** One that the server made up. A token that the user chose is never written down. */
  token?: string;
}

export const aboutOf = (folder: string): About => ({ name: 'hopscope', store: hash('sha256', folder) });

export const aboutRoute = (folder: string): Hono => new Hono().get(ABOUT_PATH, (context) => context.json(aboutOf(folder)));

const notePath = (folder: string) => join(folder, 'server.json');

/** A note outlives a server that was killed, so it only says where to ask. */
export function announcedIn(folder: string): Announcement | undefined {
  try {
    const { origin, token } = asObject(JSON.parse(readFileSync(notePath(folder), 'utf8')) as Json);
    return typeof origin === 'string' ? { origin, token: asText(token) } : undefined;
  } catch {
    return undefined;
  }
}

/** Gives the function that takes the note away. */
export function announce(folder: string, announcement: Announcement): () => void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(notePath(folder), JSON.stringify(announcement), { mode: 0o600 });
  } catch {
    // A server that cannot write there cannot store a run either.
    return () => {};
  }
  return () => {
    if (announcedIn(folder)?.origin === announcement.origin) rmSync(notePath(folder), { force: true });
  };
}
