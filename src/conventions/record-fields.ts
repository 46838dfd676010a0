import { structured } from '../json/embedded';
import { asText, type Json } from '../json/value';
import { field } from './fields';

/** A run-record attribute. It may be written with `_` for `.`, and a merge's fields without their prefix. */
export function recordField(...names: string[]) {
  const spellings = names.flatMap((name) => (name.startsWith('merge.') ? [name, name.slice('merge.'.length)] : [name]));
  return field(...spellings.flatMap((name) => [name, name.replaceAll('.', '_')]));
}

/** A list of names or ids: a real list, JSON text, or text with commas. */
export function textList(recorded: Json | undefined): string[] {
  const value = structured(recorded);
  const items = Array.isArray(value) ? value.map(asText) : (asText(value)?.split(',') ?? []);
  return items.map((item) => item?.trim() ?? '').filter(Boolean);
}
