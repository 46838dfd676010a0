import { memoized } from '../../json/collections';
import { partText, type Message, type Payload } from '../../trace/content';
import type { Convention } from '../convention';

/** What emitters write in place of text that they removed. The command's own mark has a tag, which stands for the value. */
const REMOVED =
  /__REDACTED__|<REDACTED>|\[redacted\](?![\ue000-\uf8ff])|\[SECRET_DETECTED\]|\[Scrubbed due to |<fully masked due to |\[encrypted in the log\]/;
/** What they write where they cut text short. */
// Each alternative starts at the shared word, which lets the search skip through ordinary text.
const CUT =
  /truncated(?:(?<=\.\.\. \[truncated)\]|(?<=has been truncated) to stay below|(?<="_truncated)":\s*true)|^<persisted-output>|\[(?:TRUNCATED\b|tool-result: [\w-]+\]$)/;

/** The messages of a longer list will be sent again, so what is known of them is kept. */
const SHORT_LIST = 4;

function markerTest(marker: RegExp): (payload: Payload) => boolean {
  const inMessage = ({ parts }: Message) =>
    parts.some((part) => marker.test(part.type === 'media' ? (part.uri ?? '') : partText(part)));
  const inResent = memoized(inMessage);
  return ({ messages, text }) =>
    messages ? messages.some(messages.length > SHORT_LIST ? (one) => inResent(one) : inMessage) : marker.test(text);
}

const [holdsRemoved, holdsCut] = [markerTest(REMOVED), markerTest(CUT)];

export const placeholders: Convention = {
  name: 'Placeholders for removed text',
  content(_span, content) {
    for (const side of ['input', 'output'] as const) {
      const payload = content[side];
      if (payload && holdsRemoved(payload) && !content.redacted?.includes(side))
        content.redacted = [...(content.redacted ?? []), side];
      if (payload && holdsCut(payload)) content[side] = { ...payload, cut: true };
    }
  },
};
