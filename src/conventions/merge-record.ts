import { parseEmbedded, structured, textList, wasCut } from '../json/embedded';
import { asList, asObject, asText, isObject, plainText, type Json } from '../json/value';
import { RECORD, spellingsOf } from '../record/attributes';
import type { Attributes } from '../trace/attributes';
import type { RecordedConflict, RecordedMerge } from '../trace/content';
import { normalId } from '../trace/ids';
import { field, recordField } from './fields';

const selected = recordField(RECORD.mergeSelected);
const excluded = recordField(RECORD.mergeExcluded);
const exclusionReason = recordField(RECORD.mergeExclusionReason);
const conflicts = recordField(RECORD.mergeConflicts);
const humanReview = recordField(RECORD.mergeHumanReview);
// A bare `conflicts` is too common a word to make a span a merge.
const marksMerge = recordField(RECORD.mergeSelected, RECORD.mergeExcluded, RECORD.mergeExclusionReason);

const prefixedConflicts = field(...spellingsOf(RECORD.mergeConflicts).filter((name) => name.startsWith('merge')));

export const isMerge = (attributes: Attributes): boolean =>
  marksMerge(attributes) !== undefined || prefixedConflicts(attributes) !== undefined;

const id = (value: Json | undefined) => normalId(value) ?? '';

const STARTS_LIKE_RECORD = /^\s*(?:\[\s*["[{]|\{\s*")/;

/** A list or an object, as far as a length limit has left it. */
function salvaged(recorded: Json | undefined): { value: Json | undefined; cut?: true } {
  const value = structured(recorded);
  if (wasCut(value)) return { value, cut: true };
  // Cut text is taken for JSON only once it has a key, which a list of ids never has.
  const part =
    typeof value === 'string' && STARTS_LIKE_RECORD.test(value) ? asObject(parseEmbedded(`{"part":${value}`)).part : undefined;
  return part === undefined ? { value } : { value: part, cut: true };
}

/** Of a cut list, the last id counts only if its closing quote is there. */
function readIds(recorded: Json | undefined): { ids: string[]; cut?: true } {
  const { value, cut } = salvaged(recorded);
  const ids = textList(value);
  if (cut && !asText(recorded)!.includes(`"${ids.at(-1)}"`)) ids.pop();
  return { ids: ids.map(id), cut };
}

/** One reason for all, a list in the same order, or a map from span id to reason. */
function reasonFor({ value: reasons, cut }: ReturnType<typeof salvaged>, spanId: string, position: number): string | null {
  if (Array.isArray(reasons)) return plainText(reasons[reasons.length === 1 && !cut ? 0 : position]) ?? null;
  if (isObject(reasons)) return plainText(Object.entries(reasons).find(([key]) => id(key) === spanId)?.[1]) ?? null;
  return plainText(reasons) || null;
}

function readConflict(recorded: Json): RecordedConflict {
  const { value: entry, cut } = salvaged(recorded);
  const fields = asObject(entry);
  const pair = Array.isArray(entry) ? entry : asList(structured(fields.spans));
  return {
    a: id(fields.a ?? pair[0]),
    b: id(fields.b ?? pair[1]),
    description: plainText(fields.description ?? pair[2]) ?? asText(entry) ?? '',
    resolution: plainText(fields.resolution ?? pair[3]) ?? null,
    ...(cut && { cut }),
  };
}

function readConflicts(recorded: Json | undefined): RecordedConflict[] {
  const { value, cut } = salvaged(recorded);
  if (!value) return [];
  const isOnePair = Array.isArray(value) && value.length === 2 && value.every((item) => /^[\w-]+$/.test(asText(item) ?? ''));
  const list = (Array.isArray(value) && !isOnePair ? value : [value]).map(readConflict);
  return list.map((conflict, at) => (cut && at === list.length - 1 ? { ...conflict, cut } : conflict));
}

export function readMerge(attributes: Attributes): RecordedMerge {
  const reasons = salvaged(exclusionReason(attributes));
  const used = readIds(selected(attributes));
  const dropped = readIds(excluded(attributes) ?? Object.keys(asObject(reasons.value)));
  const cut = used.cut ?? dropped.cut ?? reasons.cut;
  return {
    selected: used.ids,
    excluded: dropped.ids.map((spanId, position) => ({ spanId, reason: reasonFor(reasons, spanId, position) })),
    ...(cut && { cut }),
    conflicts: readConflicts(conflicts(attributes)),
    humanReview: asText(humanReview(attributes)),
  };
}
