import { useQuery } from '@tanstack/react-query';
import { Download, LoaderCircle } from 'lucide-react';
import { useId, useState } from 'react';
import { travelling } from '../../../api/notes';
import type { FileType } from '../../../export/file-types';
import { notesText } from '../../../notes/note';
import { failureOf } from '../../../trace/input-error';
import { byteSize } from '../../../trace/wording';
import { Dialog } from '../../kit/Dialog';
import { useHome, useHost, useRun, useView } from '../../state/hooks';
import { serverOf } from '../../state/host';
import { useSelect } from '../../state/selection';
import { questionQuery } from '../../state/session-query';
import { useNotes } from '../notes/notes-context';
import { RemovalList } from './RemovalList';
import { useDownload } from './use-download';

const CHOICES: { type: FileType; title: string; about: string; needsAgents?: true }[] = [
  { type: 'html', title: 'HTML page', about: 'The whole viewer in one file. Opens offline, on your selection.' },
  { type: 'json', title: 'OTLP/JSON', about: 'The spans, for Hopscope or any OpenTelemetry backend.' },
  { type: 'svg', title: 'Graph as SVG', about: 'A picture for a slide or a report.', needsAgents: true },
  { type: 'mmd', title: 'Graph as Mermaid', about: 'Text for a pull request or a wiki.', needsAgents: true },
  { type: 'csv', title: 'Agents as CSV', about: 'Turns, time, tokens and cost per agent.', needsAgents: true },
];

export default function ShareDialog({ close }: { close(): void }) {
  const host = useHost();
  const home = useHome();
  const select = useSelect();
  const { ref, summary } = useRun();
  const group = useId();
  // Only the app has the viewer at hand that goes into a page.
  const choices = CHOICES.filter(({ type, needsAgents }) =>
    needsAgents ? summary.agents.length > 0 : type !== 'html' || home === 'app',
  );
  const [type, setType] = useState(choices[0]!.type);
  const [leavesOut, setLeavesOut] = useState(false);
  const holdsSpans = type === 'html' || type === 'json';
  const keepsPayloads = !(holdsSpans && leavesOut);
  const sharing = { keepsPayloads, agentKey: useView('agentKey'), server: serverOf(host) };
  const removals = useQuery({
    ...questionQuery(host, ref, 'removals', sharing),
    // The server may have been started again, with other patterns, since the dialog was last open.
    refetchOnMount: 'always',
    // A growing run keeps its last list on show, but one option's list must never stand for the other's.
    placeholderData: (previous, query) => (query?.queryKey[4][0].keepsPayloads === keepsPayloads ? previous : undefined),
  });
  const found = useNotes();
  const notes = found ? travelling(found) : [];
  const [takesNotes, setTakesNotes] = useState(true);
  const download = useDownload(sharing, takesNotes ? notes : []);
  const error = download.error ?? removals.error;

  return (
    <Dialog title="Share this run" close={close}>
      <div className="space-y-4">
        <fieldset aria-label="Format" className="divide-y overflow-hidden rounded-lg border">
          {choices.map((choice) => (
            <label
              key={choice.type}
              className="flex cursor-pointer flex-wrap items-center gap-x-2.5 px-3 py-2 hover:bg-hover has-checked:bg-accent-wash"
            >
              <input
                type="radio"
                name={group}
                className="accent-accent"
                checked={type === choice.type}
                onChange={() => setType(choice.type)}
              />
              <span className="w-32 font-medium">{choice.title}</span>
              <span className="text-muted">{choice.about}</span>
            </label>
          ))}
        </fieldset>
        <label className="flex items-center gap-2.5 px-3 has-disabled:opacity-50">
          <input
            type="checkbox"
            className="accent-accent"
            disabled={!holdsSpans}
            checked={leavesOut || !holdsSpans}
            onChange={(event) => setLeavesOut(event.target.checked)}
          />
          <span>
            <span className="font-medium">Leave out all payloads</span>{' '}
            <span className="text-muted">(all but names, ids, times, models and tokens)</span>
          </span>
        </label>
        {notes.length > 0 && (
          <label className="flex items-center gap-2.5 px-3 has-disabled:opacity-50">
            <input
              type="checkbox"
              className="accent-accent"
              disabled={!holdsSpans}
              checked={takesNotes && holdsSpans}
              onChange={(event) => setTakesNotes(event.target.checked)}
            />
            <span>
              <span className="font-medium">Include {notesText(notes)}</span>{' '}
              {!keepsPayloads && <span className="text-muted">(as written, but without the text that they quote)</span>}
            </span>
          </label>
        )}
        <section aria-label="What will be removed" aria-live="polite" className="min-h-24 rounded-lg border bg-sunken p-3">
          {!holdsSpans ? (
            <p className="text-muted">The file holds only agents’ names and figures. Credentials in names are redacted.</p>
          ) : removals.data ? (
            <RemovalList removals={removals.data} show={(spanId) => (select.jump(spanId), close())} />
          ) : (
            removals.isPending && <p className="text-muted">Looking for credentials…</p>
          )}
        </section>
        {error && (
          <p role="alert" className="text-error wrap-anywhere">
            {Object.values(failureOf(error)).join(' ')}
          </p>
        )}
        <div className="flex items-center justify-between gap-4">
          <p role="status" className="text-muted wrap-anywhere">
            {download.isPending
              ? 'Writing the file…'
              : download.data
                ? `Saved ${download.data.name} (${byteSize(download.data.size)}).`
                : summary.isGrowing && 'Spans are still arriving. The file will hold those that are here now.'}
          </p>
          <button
            className="inline-flex h-8 shrink-0 items-center gap-1.5 rounded-md bg-ink px-3.5 font-medium text-page hover:opacity-85 disabled:opacity-40"
            disabled={!removals.data || !found}
            onClick={() => download.isPending || download.mutate(type)}
          >
            {download.isPending ? (
              <LoaderCircle aria-hidden className="size-3.5 motion-safe:animate-spin" />
            ) : (
              <Download aria-hidden className="size-3.5" />
            )}
            Download
          </button>
        </div>
      </div>
    </Dialog>
  );
}
