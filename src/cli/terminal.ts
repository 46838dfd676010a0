// Control characters, and the marks that reorder or hide text on a line.
// oxlint-disable-next-line no-control-regex
const UNSAFE = /[\u0000-\u0009\u000b-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

/** Writes each character that a terminal would act on as its JSON escape, so JSON stays valid and keeps its meaning. */
export const terminalSafe = (text: string): string =>
  text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Everything that the command prints goes through these two, since any of it may quote a trace. */
export const print = (text: string): void => void process.stdout.write(`${terminalSafe(text)}\n`);
export const printError = (text: string): void => void process.stderr.write(`${terminalSafe(text)}\n`);
