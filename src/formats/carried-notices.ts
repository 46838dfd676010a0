import { asList, asText, type Json } from '../json/value';
import type { Notice } from '../trace/notice';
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
