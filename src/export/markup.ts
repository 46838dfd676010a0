// XML allows neither these control characters nor half a surrogate pair, however they are written.
// oxlint-disable-next-line no-control-regex
const FORBIDDEN = /[\u0000-\u0008\u000b\u000c\u000e-\u001f\ufffe\uffff\p{Surrogate}]/gu;

/** Text that stays text in HTML or XML, whether in an element or in a quoted attribute. */
export const escapeMarkup = (text: string): string =>
  text.replace(FORBIDDEN, '\ufffd').replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
