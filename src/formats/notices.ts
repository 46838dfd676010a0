import { structured } from '../json/embedded';
import { asList, asText, isObject, type Json } from '../json/value';
import type { Notice } from '../trace/notice';
import { fromAnyTime, type Instant, type Unit } from '../trace/time';
import { wholeWordExcerpt } from '../trace/wording';
import type { RecordContext } from './format';

/**
 * The faults of an input that its spans do not show, so that an export has to carry them. It carries
 * only their types: a message may name the input's path or address, or quote its text.
 */
const CARRIED: Partial<Record<Notice['type'], string>> = {
  'partial-trace': 'its source gave only part of the trace, so spans are missing',
  'unreadable-line': 'some lines could not be read, so spans may be missing',
  'unreadable-file': 'some files could not be read, so spans may be missing',
  'unreadable-time': 'some times could not be read',
  'missing-id': 'some spans had no id, and were given one',
};

export const carriedTypes = (types: readonly (string | undefined)[]) =>
  (Object.keys(CARRIED) as Notice['type'][]).filter((type) => types.includes(type));

export function noteCarried(context: RecordContext, written: Json | undefined): void {
  for (const type of carriedTypes(asList(written).map(asText)))
    context.notice(type, `When this run was exported, ${CARRIED[type]}.`);
}

export function notePartial(context: RecordContext, source: string, reason: string | undefined): void {
  context.notice(
    'partial-trace',
    `${source} gave only part of the trace, so spans are missing${reason ? `: "${wholeWordExcerpt(reason)}"` : ''}.`,
  );
}

/** Past its `max_trace_size`, Jaeger drops spans and says so among the first span's warnings. */
export function noteJaegerWarnings(context: RecordContext, warnings: Json | undefined): void {
  if (!warnings) return;
  const cut = [structured(warnings)]
    .flat()
    .map(asText)
    .find((warning) => /more than \d+ spans|truncated/i.test(warning ?? ''));
  if (cut) notePartial(context, 'Jaeger', cut);
}

/** Ways of writing that a time is not set. */
const isUnset = (time: Json | undefined): boolean => !isObject(time) && /^(?:0|None|null|NaT|0001-.*)$/.test(asText(time) ?? '0');

/** A span's start or end. A spelling such as 01/05/2026 is not guessed at, and gets a notice. */
export function spanTime(context: RecordContext, value: Json | undefined, unit?: Unit): Instant | undefined {
  const time = fromAnyTime(value, unit);
  if (!time && !isUnset(value))
    context.notice(
      'unreadable-time',
      'Some times are neither ISO 8601 nor epoch numbers, so their spans are shown without them.',
    );
  return time;
}
