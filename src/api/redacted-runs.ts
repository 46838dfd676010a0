import type { Disguise } from '../compare/compare';
import { inSlices } from '../analysis/work';
import { REDACTED } from '../redact/finding';
import type { Redactor } from '../redact/redactor';
import { redactWithIds } from '../redact/run-redactor';
import { MARK, tagOf } from '../redact/tags';
import { SpanLog } from '../trace/span-log';
import { RunBuilder, type ReadOptions } from '../session/run-builder';
import type { Session } from '../session/session';

/** As much of a session as a report needs. */
export type ReadRuns = Pick<Session, 'runs' | 'notices'>;

export interface RedactedRuns {
  /** One for each session. */
  inputs: ReadRuns[];
  /** For comparing them. It is missing when nothing was removed. */
  disguise?: Disguise;
}

/**
 * The sessions' runs, built from redacted spans, so that no excerpt can hold part of a credential. What one
 * session gives away is removed from the others too. The redactor should be one that distinguishes: equal
 * values then stay equal and different ones different, and the analysis finds what it would have found.
 */
export async function redactedRuns(
  sessions: readonly Session[],
  redactor: Redactor,
  options: ReadOptions = {},
): Promise<RedactedRuns> {
  const spans = sessions.flatMap(({ log }) => [...log.traces.values()].flatMap((trace) => trace.spans));
  const redacted = await inSlices(redactWithIds(spans, redactor));
  const isUnchanged = redacted.every((span, at) => span === spans[at]);
  const [agentKey, conversation] = [options.agentKey, options.conversation].map((text) => text && redactor.text(text));
  let next = 0;
  const inputs = sessions.map((session): ReadRuns => {
    const notices = session.notices.map((notice) => ({ ...notice, message: redactor.text(notice.message) }));
    if (isUnchanged) return { notices, runs: () => session.runs() };
    const log = new SpanLog();
    for (const trace of session.log.traces.values()) {
      for (const end = next + trace.spans.length; next < end; next++) log.append(redacted[next]!, trace.inputName);
      log.traces.get(redacted[next - 1]!.traceId)!.original = trace;
    }
    const builder = new RunBuilder(log, { agentKey, conversation });
    return { notices, runs: () => session.withStatuses(builder.runs()) };
  });
  return { inputs, disguise: isUnchanged ? undefined : disguiseOf(redactor) };
}

/** Lets a comparison mask a removed value as it would have masked the value itself: a fresh UUID is no difference. */
function disguiseOf(redactor: Redactor): Disguise {
  const values = new Map(Array.from(redactor.remembered.keys(), (value) => [REDACTED + tagOf(value), value]));
  if (values.size === 0) return (mask) => mask;
  return (mask) => (text) =>
    mask(text).replace(MARK, (mark) => (values.has(mark) ? REDACTED + tagOf(mask(values.get(mark)!)) : mark));
}
