import { perAnalysis, type Analysis } from '../../analysis/analyse';
import type { FileRequest } from './export-file';
import type { SharedRuns } from './shared-runs';

const cleanedOnce = perAnalysis(() => new Map<boolean, Promise<SharedRuns>>());

/** The file is made from the same cleaned spans that the dialog has described. */
function shared(analysis: Analysis, keepsPayloads: boolean): Promise<SharedRuns> {
  const known = cleanedOnce(analysis);
  if (!known.has(keepsPayloads)) {
    const cleaning = import('./shared-runs').then(({ SharedRuns }) => SharedRuns.of([analysis], keepsPayloads));
    known.set(keepsPayloads, cleaning);
  }
  return known.get(keepsPayloads)!;
}

/** Their code loads when the first of them is asked. */
export const EXPORT_QUESTIONS = {
  removals: async (analysis: Analysis, keepsPayloads: boolean) =>
    (await import('./removals')).removalsOf((await shared(analysis, keepsPayloads)).cleaned),
  exportFile: async (analysis: Analysis, keepsPayloads: boolean, request: FileRequest) =>
    (await import('./export-file')).exportFile(await shared(analysis, keepsPayloads), request),
};
