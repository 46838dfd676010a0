import { asText, type Json } from '../json/value';
import type { SpanRef } from './span';

const LOWER_HEX_NOT_ZERO = /^0*[1-9a-f][\da-f]*$/;
const HEX = /^(?:0x)?([\da-f]+)$/i;
const BASE64_ID = /^(?:[\w+/-]{11}=|[\w+/-]{22}==)$/;

const BYTE_AS_HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

export function toHex(bytes: Iterable<number>): string {
  let hex = '';
  for (const byte of bytes) hex += BYTE_AS_HEX[byte];
  return hex;
}

/**
 * An id in its one spelling: OTel ids become lower-case hex from hex, `0x` hex or base64, and any
 * other id stays as written. An empty or all-zero id means "none".
 */
export function normalId(value: Json | undefined): string | undefined {
  const text = asText(value);
  if (text === undefined || LOWER_HEX_NOT_ZERO.test(text)) return text;
  const hex = BASE64_ID.test(text)
    ? toHex(Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (char) => char.charCodeAt(0)))
    : HEX.exec(text)?.[1]?.toLowerCase();
  if (hex === undefined) return text;
  return /^0{8,}$/.test(hex) ? undefined : hex;
}

/** The span that a W3C `traceparent` names. */
export function parseTraceparent(text: string | undefined): SpanRef | undefined {
  const parts = /^[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-[\da-f]{2}/.exec(text?.trim().toLowerCase() ?? '');
  return parts ? { traceId: parts[1]!, spanId: parts[2]! } : undefined;
}

/** `tracestate` forbids commas, equals signs and all but ASCII, so values are percent-encoded. */
export const encodeStateValue = (value: string): string => encodeURIComponent(value.replace(/\p{Cs}/gu, '\ufffd'));

/** A value that is no percent-encoding, such as `100%`, is read as it was written. */
function decodeStateValue(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

/** Changes the values of a `tracestate` that are encoded, as a reader would see them. */
export const mapEncodedState = (text: string, change: (value: string) => string): string =>
  text.replace(/=([^,]*)/g, (entry, written: string) => {
    const value = decodeStateValue(written);
    const changed = value === written ? value : change(value);
    return changed === value ? entry : `=${encodeStateValue(changed)}`;
  });

/** The entries of a W3C `tracestate`, decoded. */
export function parseTraceState(text: string | undefined): Map<string, string> {
  const entries = (text ?? '').split(',').map((entry) => /^\s*([^=\s]+)=(.*?)\s*$/.exec(entry));
  return new Map(entries.filter((entry) => entry !== null).map((entry) => [entry[1]!, decodeStateValue(entry[2]!)]));
}

/** Equal for spellings of one name, such as `Billing Agent` and the `billing_agent` in a tool's name. Private-use characters count, since they tell redacted values apart. */
export const nameKey = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}\p{Co}]+/gu, '') || name;

/** A stable id of `digits` hex digits for something that has none of that form. It is no secure hash. */
export function derivedId(text: string, digits: 16 | 32): string {
  let id = '';
  for (let lane = 1; id.length < digits; lane++) {
    let hash = Math.imul(lane, 0x9e3779b1);
    for (let at = 0; at < text.length; at++) {
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x85ebca6b);
      hash ^= hash >>> 15;
    }
    id += (hash >>> 0).toString(16).padStart(8, '0');
  }
  return id;
}

/** 53 bits of a text's hash, and 0 for no text. */
export type Digest = number;

export function digest(text: string): Digest {
  if (text === '') return 0;
  let [low, high] = [0x9e3779b1, 0x7f4a7c15];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x85ebca6b);
    high = Math.imul(high ^ code, 0xc2b2ae35);
    low ^= high >>> 15;
    high ^= low >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
