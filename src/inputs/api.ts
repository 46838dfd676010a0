// The entry of `hopscope/api`, which the command uses too.
import { parsePrices } from '../analysis/usage/price-overrides';
import { redactedRuns } from '../api/redacted-runs';
import { plain, Run } from '../api/run';
import type { DiffReport } from '../compare/diff-report';
import type { Note } from '../notes/note';
import { redactedNote, withSafeIds } from '../notes/redacted-notes';
import { Redactor } from '../redact/redactor';
import { withoutTags } from '../redact/tags';
import type { ReadOptions } from '../session/run-builder';
import { Session } from '../session/session';
import { InputError } from '../trace/input-error';
import { resolveInputs } from './inputs';
import { notesOf } from './notes';
import type { DiffOptions, Input, OpenOptions, ReadingOptions } from './options';

export type { OriginReport } from '../api/origin-report';
export type { Report, RunReport } from '../api/report';
export type { ScoreReport } from '../api/scores';
export type { NoteReport } from '../notes/note';
export type { LocatedPayload, SpanRecordReport, SpanReport, SpanRow } from '../api/span-report';
export type { Summary } from '../api/summary';
export type { TranscriptReport } from '../api/transcript';
export type { TranscriptEntry } from '../api/transcript-entry';
export { InputError };
export type { DiffOptions, DiffReport, Input, OpenOptions, Run };

function redactorOf({ redact = [] }: ReadingOptions): Redactor {
  try {
    return new Redactor([redact].flat(), { distinguishes: true });
  } catch (error) {
    throw new InputError(`A pattern to redact cannot be used: ${(error as Error).message}.`, 'Give regular expressions.');
  }
}

/** Reads each group of inputs into a session of its own. */
async function read(groups: Input[][], options: ReadingOptions, reading?: ReadOptions) {
  const { signal = new AbortController().signal, redactor = redactorOf(options) } = options;
  const sessions = groups.map(() => new Session(reading));
  try {
    signal.throwIfAborted();
    for (const [at, inputs] of groups.entries())
      await sessions[at]!.read(await resolveInputs(inputs, { ...options, ...reading }), signal, { progress: options.onProgress });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The message may quote the input.
    throw new InputError(withoutTags(redactor.text(error.failure.cause)), error.failure.nextStep);
  }
  return { sessions, redactor };
}

/** The runs that the inputs hold, in order of their start, with credentials redacted. Throws an `InputError` that names the cause. */
export async function open(inputs: Input | Input[], options: OpenOptions = {}): Promise<Run[]> {
  const { agentAttribute: agentKey, conversation, prices } = options;
  const overrides = parsePrices(typeof prices === 'object' ? JSON.stringify(prices) : prices);
  const reading = { agentKey, conversation };
  const { sessions, redactor } = await read([[inputs].flat()], options, reading);
  const { kept, carried } = await notesOf(sessions[0]!, options);
  const { runs, notices } = (await redactedRuns(sessions, redactor, reading)).inputs[0]!;
  // A redacted run keeps the key that it had.
  const redact = (note: Note) => ({ ...withSafeIds(redactedNote(note, redactor), redactor), traceId: note.traceId });
  const notes = { kept: kept.map(redact), carried: carried.map(redact) };
  return runs().map(({ analysis }) => new Run(analysis, notices, overrides, notes));
}

/** What `hopscope diff --json` prints for two inputs. */
export async function diff(a: Input | Input[], b: Input | Input[], options: DiffOptions = {}): Promise<DiffReport> {
  const { runA, runB, spanA, spanB } = options;
  if (!spanA !== !spanB) throw new InputError('A span can only be compared with a span.', 'Name a span for both sides.');
  const [{ diffReport }, { chooseScopes }] = await Promise.all([import('../compare/diff-report'), import('../compare/scopes')]);
  const { sessions, redactor } = await read(
    (a === b ? [a] : [a, b]).map((side) => [side].flat()),
    options,
  );
  const { inputs, disguise } = await redactedRuns(sessions, redactor);
  for (const { message } of inputs.flatMap(({ notices }) => notices)) options.onNotice?.(withoutTags(message));
  const scopesA = chooseScopes(typeof a === 'string' ? a : 'The first input', inputs[0]!.runs(), runA, spanA);
  const scopesB = chooseScopes(typeof b === 'string' ? b : 'The second input', inputs.at(-1)!.runs(), runB, spanB);
  return plain(await diffReport(scopesA, scopesB, disguise));
}
