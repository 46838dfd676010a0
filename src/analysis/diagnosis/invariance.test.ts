import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jittered, RECORDINGS, textOfRecording } from '../../testing/jitter';
import { sessionOf } from '../../testing/open-trace';
import type { Analysis } from '../analyse';
import { diagnose } from './diagnose';

async function detectionsIn(analyses: Analysis[]): Promise<string[]> {
  const found = [];
  for (const analysis of analyses)
    for (const { title, spans } of (await diagnose(analysis)).detections)
      found.push(`${title} ${spans.map((span) => analysis.run.spans[span]!.spanId).sort()}`);
  return found.sort();
}

const analysesOf = (session): Analysis[] => session.runs().map(({ analysis }) => analysis);

test.each(RECORDINGS)('jittered clocks change no detection in %s', async (path) => {
  const session = await sessionOf(readFileSync(path));
  const expected = await detectionsIn(analysesOf(session));
  for (const seed of [1, 2, 3]) expect(await detectionsIn(jittered(session, seed))).toEqual(expected);
});

const SYNONYMS = [
  ['get', 'fetch', 'obtain', 'procure'],
  ['search', 'find', 'lookup', 'locate', 'hunt'],
  ['check', 'verify', 'probe'],
  ['issue', 'send', 'grant'],
  ['create', 'make', 'mint'],
];

/** Another verb of the same meaning, which the lexicon may not know, or else the same words in another style. */
function renamed(tool: string, shift: number): string {
  const [verb, ...rest] = tool.split('_');
  const verbs = SYNONYMS.find((group) => group.includes(verb!));
  return verbs ? [verbs.at(verbs.indexOf(verb!) - shift), ...rest].join('_') : `${tool}_tool`;
}

test.each(RECORDINGS)('other names for its tools change no detection in %s', async (path) => {
  const text = await textOfRecording(path);
  const analyses = analysesOf(await sessionOf(text));
  // A tool that passes control is known by the framework's own name for it, and a single word is also prose.
  const tools = analyses.flatMap(({ run, handoffs }) => {
    const calls = new Set(handoffs.flatMap((handoff) => handoff.calls));
    return run.facts.flatMap(({ tool }, span) =>
      tool && /^[a-z]+(?:_[a-z]+)+$/.test(tool) && !calls.has(span) && !/transfer|handoff/.test(tool) ? tool : [],
    );
  });
  const expected = await detectionsIn(analyses);
  for (const shift of [1, 2]) {
    const edited = [...new Set(tools)].reduce(
      (all, tool) => all.replace(new RegExp(`\\b${tool}\\b`, 'g'), renamed(tool, shift)),
      text,
    );
    expect(await detectionsIn(analysesOf(await sessionOf(edited)))).toEqual(expected);
  }
});
