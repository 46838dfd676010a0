import type { Analysis } from '../analyse';
import type { Exchange, MessageRow } from '../messages/rows';
import { timelineOf } from '../turns/timeline';

/** Why a source is unknown: a call's prompt, the model call behind a tool's arguments, or the writer of a history is not recorded. */
export type Gap = 'prompt' | 'picture' | 'request' | 'history';

/** Some emitters record a turn's first prompt, and then only a stub. */
function isStub(analysis: Analysis, { span, given }: Exchange): boolean {
  const { run, turns } = analysis;
  const [first] = timelineOf(analysis).modelCalls(turns.turnOf[span]);
  if (given.length > 1 || first === span || !turns.turnOf[span]) return false;
  return !run.content(span).input?.messages && run.content(first!).input?.messages !== undefined;
}

/** Why the record cannot show that a model call was not given a text, if it cannot. */
export function gapIn(analysis: Analysis, exchange: Exchange, inputs: readonly MessageRow[]): Gap | undefined {
  if (exchange.isPartial || exchange.kind !== 'model' || isStub(analysis, exchange)) return 'prompt';
  return inputs.some(({ part }) => part.type === 'media') ? 'picture' : undefined;
}
