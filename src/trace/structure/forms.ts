import { structured, textList } from '../../json/embedded';
import { textOf } from '../../json/text';
import { isObject, isText, stringify, type Json, type JsonObject } from '../../json/value';
import type { Attributes } from '../attributes';
import { derivedId } from '../ids';
import { FINISHING_CLASSES } from '../lexicon';

/**
 * Gives the part of a value that is structure: the very same value when all of it is, a stand-in when
 * some of it is, and `undefined` when none is. A form gives its own stand-ins back unchanged.
 */
export type Form = (value: Json, beside: Attributes) => Json | undefined;

export const matching =
  (pattern: RegExp): Form =>
  (value) =>
    isText(value) && pattern.test(textOf(value)) ? value : undefined;

export const either =
  (first: Form, second: Form): Form =>
  (value, beside) =>
    first(value, beside) ?? second(value, beside);

const numeral = matching(/^-?\d{1,20}(?:\.\d{1,24})?(?:e[+-]?\d{1,3})?$/i);
export const number: Form = (value, beside) =>
  typeof value === 'number' || typeof value === 'bigint' ? value : numeral(value, beside);

export const flag: Form = either((value) => (typeof value === 'boolean' ? value : undefined), matching(/^(?:true|false)$/i));

// MLflow encodes every value as JSON, so its words have quotes around them.
/** One of a set of terms that a program chooses from, such as a kind or a status. */
export const term = matching(/^"?[a-z][\w./-]{0,63}"?$/i);
export const version = either(number, matching(/^v?\d[\w.+-]{0,63}$|^[\da-f]{7,40}$/));
export const id = either(number, matching(/^"?[\w.:/+=|-]{1,200}"?$/));
export const modelName = matching(/^"?(?:[\w.:/@+-]{1,200}|(?=.*\d)[\w.-]{1,20}(?: [\w.()-]{1,20}){1,3})"?$/);
export const hash = matching(/^(?:[a-z\d-]{1,12}:)?[\w+/-]{8,128}=*$/i);
/** Where a payload is kept: a path, or an address with no query. */
export const reference = matching(/^(?:[a-z][\w+.-]*:\/\/)?[\w./:=%~+-]{1,500}$/i);

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const CODE_NAME = /^@?[a-z_][\w.:/<>,[\]()-]{0,159}$/i;

/** A name as a programmer writes one. A long number or an address in it was put there by the run, and is data. */
export const isCodeName = (text: string): boolean =>
  CODE_NAME.test(text) && !text.includes('//') && !(/\d{5}/.test(text) && /\d{5}/.test(text.replace(UUID, '')));

export const codeName: Form = (value) => (isText(value) && isCodeName(textOf(value)) ? value : undefined);

const MAX_NAME_LENGTH = 120;
const MAX_NAME_WORDS = 12;
const ENDS_SENTENCE = /[\n。！？；，]|[!?](?:\s|$)|\p{L}{4}\.(?:\s|$)/u;
/** These scripts put no space between words, and take about two characters for one. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{1,2}/gu;

export const wordsOf = (text: string): string[] => text.replace(UNSPACED, ' $& ').trim().split(/\s+/);

/** What an agent or a tool may be called, in any script: a few words that make no sentence. */
export const isName = (text: string): boolean =>
  text.length <= MAX_NAME_LENGTH &&
  (CODE_NAME.test(text) || (!ENDS_SENTENCE.test(text.trim()) && wordsOf(text).length <= MAX_NAME_WORDS));

/** Digits would make a stand-in look like data. */
const asLetter = (digit: string) => 'ghjkmnpqrs'[Number(digit)]!;

/** Equal texts get equal stand-ins, so that what they tied together stays tied. */
export const standIn = (text: string): string => `unnamed_${derivedId(text.trim(), 16).slice(0, 8).replace(/\d/g, asLetter)}`;

export const orStandIn = (form: Form): Form => either(form, (value) => (isText(value) ? standIn(textOf(value)) : undefined));

export const name: Form = orStandIn((value, beside) => (isText(value) && isName(textOf(value)) ? value : number(value, beside)));

/** A list in any of its spellings, when each item has the form. */
export const listOf =
  (form: Form): Form =>
  (value, beside) => {
    const parsed = structured(value);
    const items = Array.isArray(parsed) ? parsed : isText(parsed) ? textList(parsed) : [parsed!];
    return items.every((item) => form(item, beside) === item) ? value : undefined;
  };

/** The value itself if nothing was taken from it, else what is left of it as JSON text. */
export function reduced(value: Json, parsed: Json, left: Json): Json {
  const text = stringify(left);
  return text === (isText(value) ? textOf(value) : stringify(parsed)) ? value : text;
}

export type FormOfField = (field: string) => Form | undefined;

export function keptFields(object: JsonObject, formOf: FormOfField, beside: Attributes): JsonObject {
  const kept: JsonObject = {};
  for (const [field, value] of Object.entries(object)) {
    const left = value === undefined ? undefined : formOf(field)?.(value, beside);
    if (left !== undefined) kept[field] = isObject(value) ? structured(left) : left;
  }
  return kept;
}

/** An object, of which the known fields stay. */
export const fields =
  (formOf: FormOfField): Form =>
  (value, beside) => {
    const parsed = structured(value);
    if (!isObject(parsed)) return undefined;
    const kept = keptFields(parsed, formOf, beside);
    return Object.keys(kept).length > 0 ? reduced(value, parsed, kept) : undefined;
  };

const STEERS = `(?:Graph|Node)Interrupt|ParentCommand|GeneratorExit|CallDeferred|ApprovalRequired|MaxTokensReached|${FINISHING_CLASSES}`;
const startingWith = (classes: string) => new RegExp(String.raw`^ *(?:[\w.]{1,100}\.)?(${classes})\b`, 'm');
const [STARTS_WITH_CLASS, STARTS_WITH_STEERING] = [
  startingWith(`[A-Z][A-Za-z]{0,60}(?:Error|Exception)|${STEERS}`),
  startingWith(STEERS),
];

/** Of an error's text only the class stays, which also tells a pause or a cut-off reply from a failure. */
export const errorClassIn = (text: string): string | undefined =>
  (STARTS_WITH_STEERING.exec(text) ?? STARTS_WITH_CLASS.exec(text))?.[1];

export const errorText: Form = (value) => (isText(value) ? errorClassIn(textOf(value)) : undefined);

/** Monocle writes what was raised in the place of the output, and an exception that only steers the run is no failure. */
export const steering: Form = (value) => (isText(value) ? STARTS_WITH_STEERING.exec(textOf(value))?.[1] : undefined);
