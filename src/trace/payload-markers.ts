import { textList } from '../json/embedded';
import { textOf } from '../json/text';
import { isText, type Json } from '../json/value';
import { RECORD } from '../record/attributes';
import { Attributes } from './attributes';
import type { Span } from './span';

/** What stands in a span for a payload that is gone. Such a value is no content: nothing may be read into it. */
export const EXPIRED = '[payload expired]';
export const LEFT_OUT = '[payload left out]';
export const isGone = (value: Json | undefined): boolean => value === EXPIRED || value === LEFT_OUT;

/** An outline stands for a payload that is gone, and holds the facts that nothing else records, such as how a call ended. */
export const OUTLINE_START = '{"payload":"gone"';
export const isOutline = (value: Json): boolean => isText(value) && textOf(value).startsWith(OUTLINE_START);

/** Holds the marker of a span whose payloads all became outlines, and so has none elsewhere. */
export const MARKER_KEY = 'hopscope.payloads';

const goneIn = ({ attributes }: { attributes: Attributes }) => attributes.values.find(isGone);

/** Why a span's payloads are gone, if they are. */
export function payloadsGone(span: Span): 'expired' | 'left out' | undefined {
  const marker = goneIn(span) ?? (span.events.length > 0 ? span.events.map(goneIn).find(Boolean) : undefined);
  return marker === undefined ? undefined : marker === EXPIRED ? 'expired' : 'left out';
}

function without(span: Span, isUnwanted: (value: Json) => boolean): Span {
  const inItem = <Item extends { attributes: Attributes }>(item: Item): Item => {
    const { layout, values } = item.attributes;
    const kept = values.map((value) => (isUnwanted(value) ? null : value));
    return { ...item, attributes: new Attributes(layout, kept) };
  };
  return { ...inItem(span), events: span.events.map(inItem), links: span.links.map(inItem) };
}

/** The span with `null` for each payload that is gone, which is how conventions must see it. */
export const withoutMarkers = (span: Span): Span => without(span, isGone);

/** Facts may be read from an outline, but it must never pass for what was said. */
export const withoutOutlines = (span: Span): Span => without(span, isOutline);

/** The fields that a span says were redacted. */
export const redactedFields = (attributes: Attributes): string[] =>
  textList(attributes.get(RECORD.redacted)).filter((name) => name !== 'false');
