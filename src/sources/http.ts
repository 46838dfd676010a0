import { InputError } from '../trace/input-error';

/** An address as messages show it: without credentials or a query, which may hold a token. */
export function displayAddress(url: URL): string {
  return `${url.origin}${url.pathname}`;
}

export const OPEN_LOCAL_FILE = 'Drop the file or folder on this page, or run hopscope with its path.';
/** Paths that cannot be an address: in a home folder, on a Windows drive or share, or spelt with `file:`. */
const LOCAL_PATH = /^(?:~[\\/]|[a-z]:[\\/]|\\\\|file:)/i;

/** The host answered, and has nothing at that address. */
export class NotFound extends InputError {}

export function parseAddress(address: string, base?: string): URL {
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  if (LOCAL_PATH.test(address) || url?.protocol === 'file:')
    throw new InputError(`${address.slice(0, 200)} is a path on your computer, which a web page cannot read.`, OPEN_LOCAL_FILE);
  if (!url || !['http:', 'https:', 'blob:', 'data:'].includes(url.protocol)) {
    throw new InputError(
      `"${address.slice(0, 200)}" is not a web address.`,
      'Give an address that starts with http:// or https://.',
    );
  }
  if (url.username || url.password)
    throw new InputError(
      'The address holds a user name or password, which a link would pass on.',
      'Download the trace and open the file instead.',
    );
  return url;
}

const SIGN_IN = 'Sign in there, download the trace, and open the file here.';

function statusError(name: string, { status, statusText, headers }: Response): InputError {
  const answer = `${status}${statusText ? ` ${statusText}` : ''}`;
  if (status === 404 || status === 410)
    return new NotFound(
      `${name} was not found (${answer}).`,
      'Check the address. The trace may also have expired or been moved.',
    );
  if (status === 401 || status === 407) return new InputError(`${name} asks for a login (${answer}).`, SIGN_IN);
  if (status === 403)
    return new InputError(`Access to ${name} was refused (${answer}).`, `A signed link may have expired. ${SIGN_IN}`);
  if (status === 429) {
    const seconds = Number(headers.get('retry-after'));
    return new InputError(
      `${name} is limiting requests (${answer}).`,
      seconds ? `Try again in ${seconds} s.` : 'Try again in a moment.',
    );
  }
  return new InputError(
    `${name} answered with an error (${answer}).`,
    status >= 500 ? 'Try again, or check that server’s logs.' : 'Check the address.',
  );
}

/** Why a request failed, where Node says so. A browser never does. */
export const networkCode = (error: unknown) => ((error as Error).cause as { code?: string } | undefined)?.code;

/** A browser reports a refused cross-origin read and a dead host alike. A request whose reply we may not read tells them apart. */
export const isCorsRefusal = async (url: URL, signal: AbortSignal, error: unknown): Promise<boolean> =>
  networkCode(error) === undefined && (await fetch(url, { method: 'HEAD', mode: 'no-cors', signal }).then(Boolean, () => false));

async function networkError(url: URL, signal: AbortSignal, error: unknown): Promise<InputError> {
  const name = displayAddress(url);
  const code = networkCode(error);
  return (await isCorsRefusal(url, signal, error))
    ? new InputError(
        `${url.origin} refused a cross-origin request (CORS), so this page may not read ${name}.`,
        'Run hopscope with that address as its argument, download the file and drop it here, or have the server send Access-Control-Allow-Origin.',
      )
    : new InputError(
        `${name} could not be reached${code ? ` (${code})` : ''}.`,
        'Check the address, your network, and that the server is running.',
      );
}

/** Our own server passes on a failure that it met on the page's behalf. */
export const FAILURE_TYPE = 'application/vnd.hopscope.failure+json';

/** What was being followed has been deleted, so there is no point in asking again. */
export class Gone extends InputError {}

export async function passedFailure(response: Response): Promise<InputError | undefined> {
  if (response.headers.get('content-type') !== FAILURE_TYPE) return undefined;
  const { cause, nextStep } = (await response.json()) as Record<string, unknown>;
  return new (response.status === 410 ? Gone : InputError)(String(cause), String(nextStep));
}

/** Fetches an address. Throws an `InputError` for anything but a success. */
export async function get(url: URL, signal: AbortSignal, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, signal }).catch(async (error: unknown) => {
    throw signal.aborted ? error : await networkError(url, signal, error);
  });
  if (response.ok) return response;
  const passed = await passedFailure(response);
  if (passed) throw passed;
  void response.body?.cancel();
  throw statusError(displayAddress(url), response);
}
