import { conversationOf } from '../analysis/summary';
import { Run } from '../api/run';
import { chooseScopes } from '../compare/scopes';
import { open } from '../inputs/api';
import type { SourceOptions } from '../inputs/options';
import { groupBy } from '../json/collections';
import { runsOf } from '../session/run-builder';
import { isPlaceholder } from '../trace/span';
import { commandRedactor, onProgress, print } from './terminal';
import { transcriptMarkdown } from './transcript-markdown';

export interface TranscriptOptions extends SourceOptions {
  run?: string;
  json?: boolean;
}

/** The runs of one conversation become one, so that no turn repeats the history. */
function joined(runs: readonly Run[]): Run[] {
  const groups = groupBy(runs, (run) => conversationOf(run.analysis.run) ?? run);
  return [...groups].flatMap(([conversation, turns]) => {
    if (typeof conversation !== 'string' || turns.length === 1) return turns;
    const spans = turns.flatMap(({ analysis }) => analysis.run.spans.filter((span) => !isPlaceholder(span)));
    return runsOf(spans, { conversation }).map(({ analysis }) => new Run(analysis, []));
  });
}

export async function printTranscript(input: string, options: TranscriptOptions): Promise<void> {
  const runs = await open(input, { ...options, onProgress, redactor: commandRedactor() });
  const chosen = new Set(chooseScopes(input, runs, options.run).map(({ analysis }) => analysis));
  const reports = await Promise.all(joined(runs.filter(({ analysis }) => chosen.has(analysis))).map((run) => run.transcript()));
  if (options.json) return print(JSON.stringify({ runs: reports }, null, 2));
  // Runs with nothing to read, such as those that only create an agent, are named only when there is no other.
  const read = reports.filter(({ entries }) => entries.length > 0);
  for (const report of read.length > 0 ? read : reports) for (const block of transcriptMarkdown(report)) print(block);
}
