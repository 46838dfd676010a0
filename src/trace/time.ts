import { asNumber, type Json } from '../json/value';

/** Microseconds. Since the epoch they are exact in a double, which nanoseconds are not. */
export type Micros = number;

export interface Instant {
  micros: Micros;
  nanos: number;
}

/** Epoch nanoseconds, as text or a number. Zero means "not set", as in OTLP. */
export function fromNanos(value: Json | undefined): Instant | undefined {
  const digits = typeof value === 'bigint' ? String(value) : value;
  if (typeof digits === 'string') {
    let micros = 0;
    let nanos = 0;
    let at = 0;
    for (let digit; at < digits.length && (digit = digits.charCodeAt(at) - 0x30) >= 0 && digit <= 9; at++) {
      if (at < digits.length - 3) micros = micros * 10 + digit;
      else nanos = nanos * 10 + digit;
    }
    if (at === digits.length) return micros || nanos ? { micros, nanos } : undefined;
  }
  const rounded = asNumber(value);
  return rounded ? { micros: Math.floor(rounded / 1000), nanos: Math.floor(rounded % 1000) } : undefined;
}

export function fromMicros(value: Json | undefined): Instant | undefined {
  const micros = asNumber(value);
  return micros === undefined ? undefined : { micros: Math.floor(micros), nanos: 0 };
}
