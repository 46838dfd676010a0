import { readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { NO_NOTES, runNotes, travelling } from '../api/notes';
import { chooseScopes } from '../compare/scopes';
import { exportFile } from '../export/export-file';
import { FILE_TYPES, OFFLINE_VIEWER, type FileType } from '../export/file-types';
import { removalsOf } from '../export/removals';
import { SharedRuns } from '../export/shared-runs';
import { resolveInputs } from '../inputs/inputs';
import { notesOf } from '../inputs/notes';
import type { SourceOptions } from '../inputs/options';
import { notesText } from '../notes/note';
import { Session } from '../session/session';
import type { Download } from '../sources/source';
import { InputError } from '../trace/input-error';
import { spanKey } from '../trace/run';
import { byteSize, plural } from '../trace/wording';
import { commandRedactor, onProgress, print, printError, redacted, showProgress } from './terminal';

export interface ExportOptions extends SourceOptions {
  output: string;
  payloads: boolean;
  notes: boolean;
  run?: string;
  span?: string;
  redact?: string[];
}

// Every chunk of the built command lies in dist/cli/, beside dist/app/.
const VIEWER_FILE = new URL(/* @vite-ignore */ `../app/${OFFLINE_VIEWER}`, import.meta.url);

function typeOf(output: string): FileType {
  const ending = extname(output).slice(1).toLowerCase();
  if (Object.hasOwn(FILE_TYPES, ending)) return ending as FileType;
  throw new InputError(`The name ${output} does not say what to write.`, `End it in .${Object.keys(FILE_TYPES).join(', .')}.`);
}

async function refuseToReplace(inputs: readonly Download[], output: string): Promise<void> {
  const existing = await stat(output, { bigint: true }).catch(() => undefined);
  if (!existing) return;
  for (const { path } of inputs) {
    const input = path && (await stat(path, { bigint: true }));
    if (input && input.ino === existing.ino && input.dev === existing.dev)
      throw new InputError(`${output} is one of the inputs, and would be replaced.`, 'Choose another name with -o.');
  }
}

/** A write that fails leaves an earlier file of that name as it was. */
async function save(content: Blob, output: string): Promise<void> {
  const draft = `${output}.${process.pid}.tmp`;
  try {
    await writeFile(draft, content.stream());
    await rename(draft, output);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw new InputError(
      `${output} could not be written (${(error as NodeJS.ErrnoException).code}).`,
      'Check that its folder exists and may be written to.',
    );
  }
}

export async function exportRuns(names: string[], options: ExportOptions): Promise<void> {
  const { output } = options;
  const type = typeOf(output);
  const inputs = await resolveInputs(names, options);
  await refuseToReplace(inputs, output);
  const session = new Session();
  await session.read(inputs, new AbortController().signal, { progress: onProgress });

  const { run, span } = options;
  const analyses = chooseScopes('The input', session.runs(), run).map(({ analysis }) => analysis);
  const [holder] = span ? chooseScopes('The input', session.runs(), run, span) : [];
  const view = holder
    ? `${new URLSearchParams({ run: holder.analysis.run.traceIds[0]!, span: spanKey(holder.analysis.run, holder.root) })}`
    : '';
  showProgress('Looking for credentials…');
  const shared = await SharedRuns.of(analyses, options.payloads, { patterns: options.redact });
  for (const [value, kind] of shared.cleaned.redactor.remembered) commandRedactor().remember(value, kind);
  const known = options.notes && (type === 'html' || type === 'json') ? await notesOf(session, options) : NO_NOTES;
  const notes = analyses.flatMap((analysis) => travelling(runNotes(analysis, known)));
  for (const { message } of session.notices) printError(message);
  const viewer = type === 'html' ? await readFile(VIEWER_FILE, 'utf8') : undefined;
  showProgress(`Writing ${output}…`);
  const content = await exportFile(shared, { type, view, viewer, notes, notices: session.notices.map((notice) => notice.type) });
  await save(content, output);

  const { spanCount, credentials, repeats, payloadCount } = removalsOf(shared.cleaned);
  print(
    `Wrote ${redacted(output)} (${byteSize(content.size)}) from ${plural(analyses.length, 'run')}, ${plural(spanCount, 'span')}.`,
  );
  print(credentials ? `Redacted ${credentials}${repeats}.` : 'Found no credentials.');
  if (notes.length > 0) print(`It holds ${notesText(notes)}. --no-notes leaves them out.`);
  if (!options.payloads) print(`Left out ${plural(payloadCount, 'payload')}.`);
}
