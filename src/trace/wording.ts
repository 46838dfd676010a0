import type { Micros } from './time';

/** A whole number with thousands separators. `Intl` would cost 20 ms at start-up. */
export const grouped = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${grouped(count)} ${count === 1 ? noun : nouns}`;

export function compact(count: number): string {
  if (count < 1000) return String(Math.round(count));
  const [divisor, suffix] = count < 999_950 ? [1e3, 'k'] : count < 999_950_000 ? [1e6, 'M'] : [1e9, 'B'];
  return `${Number((count / divisor).toFixed(1))}${suffix}`;
}

export function duration(micros: Micros): string {
  if (Number.isNaN(micros)) return '–';
  if (micros < 0) return `-${duration(-micros)}`;
  if (micros < 1000) return micros === 0 ? '0 ms' : `${Math.round(micros)} µs`;
  if (micros < 999_500) return `${Number((micros / 1000).toFixed(micros < 10_000 ? 1 : 0))} ms`;
  if (micros < 59_950_000) return `${(micros / 1e6).toFixed(1)} s`;
  const seconds = Math.round(micros / 1e6);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function byteSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${Math.round(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Less than a dollar is given to three figures, and never with an exponent. */
export function dollars(usd: number): string {
  if (usd >= 1 || usd === 0) return `$${usd.toFixed(2)}`;
  const digits = Number(usd.toPrecision(3)).toFixed(14);
  return `$${digits.replace(/\.?0+$/, '')}`;
}

/** The first line's worth of a text. */
export function excerpt(text: string, length = 160): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length || text.length > length * 4 ? `${line.slice(0, length - 1)}…` : line;
}

/** An excerpt of text that has not been redacted yet. It ends between words, since half a credential would not be recognised. */
export function wholeWordExcerpt(text: string, length = 160): string {
  const line = excerpt(text, length);
  return line.endsWith('…') ? line.replace(/[!#-+\--z|~]+…$/, '…') : line;
}

const MAX_LISTED = 4;

/** `a, b and c`, or the first few and how many more. */
export function listed(items: readonly string[], most = MAX_LISTED): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} others`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : (shown[0] ?? '');
}
