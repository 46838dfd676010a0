import { originOf, OTLP_HTTP_PORT } from '../server/addresses';
import { ABOUT_PATH, aboutOf, announcedIn, type About, type Announcement } from '../server/announcement';
import { isLoopback } from '../server/guard';
import { displayAddress, parseAddress } from '../sources/http';
import { InputError } from '../trace/input-error';

export const USUAL_ORIGIN = originOf('127.0.0.1', OTLP_HTTP_PORT);

const ANSWER_WAIT_MS = 3000;

/** A Hopscope that is running, and how to ask it. */
export interface Running {
  origin: string;
  ask(path: string, init?: RequestInit): Promise<Response>;
}

function reach({ origin, token = process.env.HOPSCOPE_TOKEN?.trim() }: Announcement): Running {
  const access: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  return {
    origin,
    ask: (path, init) => fetch(origin + path, { ...init, redirect: 'error', headers: { ...init?.headers, ...access } }),
  };
}

async function aboutServer({ ask }: Running): Promise<About | undefined> {
  try {
    const about = (await (await ask(ABOUT_PATH, { signal: AbortSignal.timeout(ANSWER_WAIT_MS) })).json()) as About;
    return about.name === 'hopscope' ? about : undefined;
  } catch {
    return undefined;
  }
}

export async function runningAt(address: string): Promise<Running> {
  const running = reach({ origin: displayAddress(parseAddress(address)).replace(/\/$/, '') });
  if (await aboutServer(running)) return running;
  throw new InputError(
    `No Hopscope answers at ${running.origin}.`,
    'Check the address after --to. If that Hopscope has an access token, set HOPSCOPE_TOKEN to it.',
  );
}

/** An address on another machine is the user's own backend, which is not ours to call. */
function exportersOrigin(): string | undefined {
  const address = process.env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || process.env.OTEL_EXPORTER_OTLP_ENDPOINT || '';
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url && isLoopback(url.host) ? url.origin : undefined;
}

/** The Hopscope that serves this data folder. If the folder is not a must, any that is where exporters would look will do. */
export async function findRunning(folder: string, isFolderAMust: boolean): Promise<Running | undefined> {
  const noted = announcedIn(folder);
  const usual = isFolderAMust ? [] : [exportersOrigin(), USUAL_ORIGIN];
  for (const place of [noted, ...usual.map((origin) => (origin ? { origin } : undefined))]) {
    const running = place && reach(place);
    const about = running && (await aboutServer(running));
    if (about && (place !== noted || about.store === aboutOf(folder).store)) return running;
  }
  return undefined;
}
