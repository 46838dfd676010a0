import type { Analysis } from '../analysis/analyse';
import { diagnose } from '../analysis/diagnosis/diagnose';
import { agentsThatRecovered } from '../analysis/diagnosis/failures';
import { otlpJsonPieces } from '../formats/otlp/writer';
import { graph } from '../graph/graph';
import type { Note } from '../notes/note';
import type { Patterns } from '../redact/redactor';
import { InputError } from '../trace/input-error';
import type { Notice } from '../trace/notice';
import { excerpt, plural } from '../trace/wording';
import { agentTableCsv } from './agent-table';
import type { FileType } from './file-types';
import { graphSvg } from './graph-svg';
import { mermaidGraph } from './mermaid';
import { offlinePage } from './offline-page';
import type { SharedRuns } from './shared-runs';

const LOSES_SPANS: Partial<Record<Notice['type'], string>> = {
  'partial-trace': 'its source gave only part of it',
  'unreadable-line': 'some lines could not be read',
  'unreadable-file': 'some files could not be read',
  'missing-parent': 'some spans’ parents are missing',
};

/** What a graph or a table must say if the run may lack spans. `inputFaults` are those of the input that it came from. */
function partialNote({ run, task }: Analysis, inputFaults: readonly Notice['type'][]): string | undefined {
  const types = new Set([...inputFaults, ...run.notices.map(({ type }) => type)]);
  const reasons = [...types].flatMap((type) => LOSES_SPANS[type] ?? []);
  if (run.isGrowing || task.status === 'running') reasons.push('the run had not ended');
  return reasons.length > 0 ? `Partial trace: ${reasons.join('; ')}.` : undefined;
}

export interface FileRequest {
  type: FileType;
  /** As the query of an address. */
  view: string;
  /** The faults of the input, which the recipient must hear of too. */
  notices: Notice['type'][];
  /** The notes and verdicts that go with the spans. */
  notes?: readonly Note[];
  /** For a page: the built viewer that goes into it. */
  viewer?: string;
  /** Whatever they match is left out of the view and the notes. */
  typedPatterns?: Patterns;
}

const CHUNK_CHARS = 1 << 18;

function otlpStream(
  shared: SharedRuns,
  { notices, notes = [], typedPatterns }: FileRequest,
): ReadableStream<Uint8Array<ArrayBuffer>> {
  const pieces = otlpJsonPieces(shared.cleaned.spans, { notices, notes: shared.notes(notes, typedPatterns) });
  const encoder = new TextEncoder();
  return new ReadableStream({
    pull(controller) {
      let text = '';
      for (let next; text.length < CHUNK_CHARS && !(next = pieces.next()).done;) text += next.value;
      if (text) return controller.enqueue(encoder.encode(text));
      controller.enqueue(encoder.encode('\n'));
      controller.close();
    },
  });
}

function onlyRun(shared: SharedRuns, view: URLSearchParams) {
  const [analysis, ...others] = shared.analyses(view);
  if (others.length > 0)
    throw new InputError(`A graph or table shows one run, and there are ${others.length + 1}.`, 'Choose one with --run.');
  if (!analysis?.turns.agents.names.length)
    throw new InputError('This run has no agents to draw or list.', 'Export it as a page or as OTLP/JSON.');
  return analysis;
}

export async function exportFile(shared: SharedRuns, request: FileRequest): Promise<Blob> {
  const { spans } = shared.cleaned;
  const view = new URLSearchParams(request.view);
  const note = partialNote(shared.originals[0]!, request.notices);
  switch (request.type) {
    case 'html':
      return offlinePage(request.viewer!, {
        title: `${excerpt(spans[0]!.name, 60)}, ${plural(spans.length, 'span')}`,
        view: shared.view(view, request.typedPatterns).toString(),
        trace: otlpStream(shared, request),
      });
    case 'json':
      return new Response(otlpStream(shared, request), { headers: { 'content-type': 'application/json' } }).blob();
    case 'svg': {
      const analysis = onlyRun(shared, view);
      const recovered = agentsThatRecovered(analysis, (await diagnose(analysis)).handledErrors);
      const scene = await graph(analysis);
      const nodes = scene.nodes.map((node) => (recovered.has(node.name) ? { ...node, mark: undefined } : node));
      return new Blob([graphSvg({ ...scene, nodes }, note)], { type: 'image/svg+xml' });
    }
    case 'mmd':
      return new Blob([mermaidGraph(onlyRun(shared, view), note)], { type: 'text/vnd.mermaid' });
    case 'csv':
      return new Blob([await agentTableCsv(onlyRun(shared, view), view.get('prices') ?? undefined, note)], { type: 'text/csv' });
  }
}
