import { readFileSync } from 'node:fs';
import { analysisOf } from './open-trace';
import { otlp, span } from './otlp-builder.mjs';

/** The facts and content read from one span with these attributes. Objects among them are written as JSON text. */
export async function describedSpan(name, attributes, fields = {}) {
  const { run } = await analysisOf(otlp(span('only', name, [0, 1], asAttributes(attributes), [], fields)));
  return { ...run.facts[0], ...run.content(0) };
}

export const asAttributes = (values) =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, typeof value === 'object' ? JSON.stringify(value) : value]),
  );

export const agentsOf = (run) => run.agents.map(({ name }) => name);
export const said = (role, text) => ({ role, parts: [{ type: 'text', text }] });

/** A real framework's trace of a scripted run. Every model call in it used 100 tokens in and 10 out, except Mastra's. */
export const recording = (name) => readFileSync(new URL(`../conventions/fixtures/${name}.json.gz`, import.meta.url));

/** The spans of a recording that failed or were cut off, as `agent: what happened`. */
export function troubleIn({ run, turns }) {
  return run.facts.flatMap(({ error, stopReason, tool }, index) => {
    const what = stopReason === 'truncated' ? 'truncated' : error && `${tool ?? turns.kinds[index]} failed`;
    return what ? [`${turns.agents.names[turns.turnOf[index]?.agent]}: ${what}`] : [];
  });
}
