// How the page and the command say where a text came from.
import type { OriginDetail } from './origin';
import type { OriginPath, OriginStep } from './origin-steps';

type Source = OriginDetail['source'];

/** Who took a step. What the user said is recorded on the first span that got it, whose agent did not say it. */
export const actorOf = ({ act, agent, span }: OriginStep): string =>
  act === 'said' ? 'The user' : act === 'stored' || act === 'kept' ? span.label : (agent ?? span.label);

/** What a step did with the text, after its actor's name. */
export function deedOf({ act, by, agent, span }: OriginStep, isFirst: boolean): string {
  return {
    said: 'said it',
    wrote: isFirst ? 'wrote it' : 'repeated it',
    called: `passed it to ${by ?? 'a tool'}`,
    returned: `got it from ${by ?? 'a tool'}`,
    instructions: 'had it in its instructions',
    tools: 'had it in a tool’s definition',
    stored: by ? `wrote it to the state, as ${by}` : 'returned it',
    kept: `ran again, and left ${by} as it was`,
    passed: 'was given it',
    held: `had it in ${span.label === agent ? 'its turn' : span.label}`,
  }[act];
}

/** The rest of a sentence that begins with the traced text. A path with an inferred step is no proof. */
export function sourceOf({ source, steps }: OriginPath): string {
  const step = steps[0]!;
  const probably = steps.some(({ isInferred }) => isInferred) ? 'probably ' : '';
  const { act, by, agent, span } = step;
  const actor = actorOf(step);
  const place = act === 'instructions' ? 'the instructions of' : act === 'tools' ? 'a tool definition of' : undefined;
  return {
    user: `${probably}came from the user`,
    tool: `${probably}came from the tool ${by ?? span.label}${agent ? `, called by ${agent}` : ''}`,
    model: `was ${probably}first written by ${actor}`,
    program: place ? `${probably}came from ${place} ${actor}` : `${probably}came from the program, and first appears at ${actor}`,
    unknown: `first appears at ${actor}, but its source is unknown`,
  }[source];
}

/** Why the search ended there. An unknown source brings its own reason. */
export const REASONS: Record<Source, string | undefined> = {
  user: undefined,
  tool: 'It is in the tool’s result, and not in its arguments.',
  model: 'It is in nothing that this model call was given.',
  program: 'No earlier step is seen to have supplied it.',
  unknown: undefined,
};

/** The label of the origin's node on the graph. */
export const NODE_TAGS: Record<Source, string> = {
  user: 'origin: user',
  tool: 'origin: tool',
  model: 'origin',
  program: 'origin: program',
  unknown: 'first seen',
};

/** A phrase, unlike a value or a name, can be said in other words. */
export const isPhrase = (text: string): boolean => /\p{L}\s\p{Ll}/u.test(text);

export const nearestLead = (text: string): string => `The nearest ${isPhrase(text) ? 'passage' : 'value'} there is`;
