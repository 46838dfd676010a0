import { perAnalysis, type Analysis } from '../analysis/analyse';
import { textsIn } from '../notes/redacted-notes';
import type { Patterns } from '../redact/redactor';
import { serverPatterns } from '../session/server-patterns';
import type { FileRequest } from './export-file';
import { removalsOf, type Removals } from './removals';
import { SharedRuns } from './shared-runs';

/** What the Share dialog has been told, and where the server is whose patterns apply. */
export interface Sharing {
  keepsPayloads: boolean;
  agentKey?: string;
  server?: string;
}

const cleanings = perAnalysis(() => new Map<boolean, { patterns: Patterns; runs: Promise<SharedRuns> }>());

/** The file is made from the same cleaned spans that the dialog has described, unless the server's patterns have changed. */
async function shared(analysis: Analysis, { keepsPayloads, agentKey, server }: Sharing): Promise<SharedRuns> {
  const patterns = await serverPatterns(analysis, server);
  const known = cleanings(analysis);
  if (known.get(keepsPayloads)?.patterns !== patterns)
    known.set(keepsPayloads, { patterns, runs: SharedRuns.of([analysis], keepsPayloads, { patterns, agentKey }) });
  return known.get(keepsPayloads)!.runs;
}

export const removals = async (analysis: Analysis, sharing: Sharing): Promise<Removals> =>
  removalsOf((await shared(analysis, sharing)).cleaned);

export async function sharedFile(
  analysis: Analysis,
  sharing: Sharing,
  request: FileRequest,
): Promise<{ name: string; content: Blob }> {
  const runs = await shared(analysis, sharing);
  const { exportFile } = await import('./export-file');
  // The reader may have typed something into the view or a note that the run does not hold.
  const typed = [...new URLSearchParams(request.view).values(), ...(request.notes ?? []).flatMap(textsIn)];
  const typedPatterns = await serverPatterns(analysis, sharing.server, typed);
  const id = runs.cleaned.spans[0]!.traceId.replace(/[^\w-]/g, '').slice(0, 16);
  return {
    name: `hopscope-${id}${sharing.keepsPayloads ? '' : '-no-payloads'}.${request.type}`,
    content: await exportFile(runs, { ...request, typedPatterns }),
  };
}
