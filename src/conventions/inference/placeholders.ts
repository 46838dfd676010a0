import { partText, type Payload } from '../../trace/content';
import type { Convention } from '../convention';

/** What emitters write in place of text that they removed. The command's own mark has a tag, which stands for the value. */
const REMOVED =
  /__REDACTED__|<REDACTED>|\[redacted\](?![\ue000-\uf8ff])|\[SECRET_DETECTED\]|\[Scrubbed due to |<fully masked due to /;
/** What they write where they cut text short. */
// Each alternative starts at the shared word, which lets the search skip through ordinary text.
const CUT =
  /truncated(?:(?<=\.\.\. \[truncated)\]|(?<=has been truncated) to stay below|(?<="_truncated)":\s*true)|\[(?:TRUNCATED\b|tool-result: [\w-]+\]$)/;

const holds = (payload: Payload, marker: RegExp) =>
  payload.messages?.some(({ parts }) =>
    parts.some((part) => marker.test(part.type === 'media' ? (part.uri ?? '') : partText(part))),
  ) ?? marker.test(payload.text ?? '');

export const placeholders: Convention = {
  name: 'Placeholders for removed text',
  content(_span, content) {
    for (const side of ['input', 'output'] as const) {
      const payload = content[side];
      if (payload && holds(payload, REMOVED) && !content.redacted?.includes(side))
        content.redacted = [...(content.redacted ?? []), side];
      if (payload && holds(payload, CUT)) content[side] = { ...payload, cut: true };
    }
  },
};
