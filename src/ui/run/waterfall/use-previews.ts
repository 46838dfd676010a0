import { useState } from 'react';
import { useLateAnswer } from '../../state/late-answer';

/** Previews are asked for in whole pages of this many rows, so that a small scroll finds them already there. */
const PAGE = 16;

/** By span key, the previews of the rows at these positions and of those just around them. */
export function usePreviews(rows: Int32Array, inView: number[]): ReadonlyMap<string, string> | undefined {
  const [first, last] = [Math.floor((inView[0] ?? 0) / PAGE - 0.5), Math.ceil((inView.at(-1) ?? 0) / PAGE + 0.5)];
  const { data } = useLateAnswer('previews', [[...rows.subarray(Math.max(0, first) * PAGE, last * PAGE)]]);
  // The last answer stays until the next is there, so that rows which remain in view do not flicker.
  const [known, setKnown] = useState(data);
  if (data && data !== known) setKnown(data);
  return data ?? known;
}
