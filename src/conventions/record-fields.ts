import { field } from './fields';

/** A run-record attribute. It may be written with `_` for `.`, and a merge's fields without their prefix. */
export function recordField(...names: string[]) {
  const spellings = names.flatMap((name) => (name.startsWith('merge.') ? [name, name.slice('merge.'.length)] : [name]));
  return field(...spellings.flatMap((name) => [name, name.replaceAll('.', '_')]));
}
