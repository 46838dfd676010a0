// Stand-ins for a model and for tools, so that the example needs no API key. They take time, as real ones do.
import { setTimeout as pause } from 'node:timers/promises';
import { withModelCall, withToolCall } from 'hopscope/sdk';

const BEAT_MS = Number(process.env.EXAMPLE_BEAT_MS ?? 700);
const roughTokens = (text) => Math.ceil(text.length / 4);

export function askModel({ system, user, reply, beats = 1 }) {
  const messages = [
    { role: 'system', content: system },
    { role: 'user', content: user },
  ];
  return withModelCall({ model: 'scripted-1', messages, params: { temperature: 0, max_tokens: 400 } }, async (call) => {
    await pause(beats * BEAT_MS);
    call.usage({ input: roughTokens(system + user), output: roughTokens(reply) });
    return reply;
  });
}

export const callTool = (name, args, result) => withToolCall({ name, arguments: args }, () => pause(BEAT_MS, result));
