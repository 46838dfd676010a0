const said = new Set<string>();

/** A fault in tracing never stops the program. It is told once. */
export function warn(message: string): void {
  if (!said.has(message)) console.warn(`hopscope: ${message}`);
  said.add(message);
}
