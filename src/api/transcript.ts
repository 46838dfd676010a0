import type { Analysis } from '../analysis/analyse';
import { transcriptOf } from '../analysis/transcript/transcript';
import { transcriptEntry, type TranscriptEntry } from './transcript-entry';

/** One run of `hopscope transcript --json`. */
export interface TranscriptReport {
  traceIds: string[];
  name: string;
  /** In reading order. A run that records no message has none. */
  entries: TranscriptEntry[];
}

export async function transcriptReport(analysis: Analysis): Promise<TranscriptReport> {
  const transcript = await transcriptOf(analysis);
  const entries = transcript.entries.map((entry) => transcriptEntry(analysis, transcript, entry));
  return { traceIds: analysis.run.traceIds, name: analysis.task.name, entries };
}
