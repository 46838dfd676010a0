// How the page and the command say where a text came from.
import type { Source } from '../analysis/origin/sources';
import type { Act } from './origin';

type Name = string | null | undefined;

const who = (agent: Name) => agent ?? 'The run';

/** What a step did, given its agent and its model or tool. */
export const ACTS: Record<Act, (agent: Name, by: Name) => string> = {
  said: () => 'The user said it',
  wrote: (agent) => `${agent ?? 'A model'} wrote it`,
  called: (agent, tool) => `${who(agent)} passed it to ${tool ?? 'a tool'}`,
  returned: (agent, tool) => `${tool ?? agent ?? 'A tool'} returned it${agent && tool ? ` to ${agent}` : ''}`,
  instructions: (agent) => `It is in the instructions${agent ? ` of ${agent}` : ''}`,
  tools: (agent) => `It is in the definitions of the tools${agent ? ` of ${agent}` : ''}`,
  stored: (agent, key) => (key ? `${who(agent)} wrote it to the state, as ${key}` : 'Code returned it'),
  passed: (agent) => `Code passed it ${agent ? `to ${agent}` : 'on'}`,
  held: (agent) => (agent ? `${agent} had it` : 'This span holds it'),
};

/** The rest of a sentence that begins with the text. */
export function originHeadline(source: Source, { agent, act, by }: { agent: Name; act: Act; by?: Name }): string {
  if (source === 'user') return 'came from the user.';
  if (source === 'model') return `was first written by ${agent ?? by ?? 'a model'}.`;
  if (source === 'tool') return `came from ${by ? `the tool ${by}` : 'a tool'}${agent ? `, called by ${agent}` : ''}.`;
  if (source === 'unknown') return `has no known source. It is first seen ${agent ? `with ${agent}` : 'in this step'}.`;
  const place = act === 'instructions' ? 'instructions' : act === 'tools' ? 'tool definitions' : undefined;
  return place
    ? `came from the program, in the ${place}${agent ? ` of ${agent}` : ''}.`
    : 'came from the program: no user, tool or model before this step has it.';
}
