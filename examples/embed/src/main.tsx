import { Hopscope, type TraceSource, type View } from 'hopscope/react';
import { StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';

/** Stands for your own API: add its address and headers here. */
const ourApi: TraceSource = {
  open: (runId, signal) => fetch(`${runId}.json`, { signal }),
};

function Ticket() {
  const [view, setView] = useState<View>({ agent: 'policy' });
  return (
    <section aria-label="Ticket">
      <h2>Ticket 50417</h2>
      <button onClick={() => setView({ agent: 'billing' })}>Show billing</button> <output>{JSON.stringify(view)}</output>
      <Hopscope className="viewer" theme="light" url="refund-desk.json" view={view} onViewChange={setView} />
    </section>
  );
}

function OtherRuns() {
  const [runId, setRunId] = useState('vercel-ai-parallel');
  const [file, setFile] = useState<File>();
  return (
    <section aria-label="Other runs">
      <h2>Other runs</h2>
      <label>
        From our API{' '}
        <select value={runId} onChange={({ target }) => (setRunId(target.value), setFile(undefined))}>
          <option>openai-agents-triage</option>
          <option>vercel-ai-parallel</option>
          <option>deleted-run</option>
        </select>
      </label>
      <label>
        From a file <input type="file" onChange={({ target }) => setFile(target.files?.[0])} />
      </label>
      <Hopscope className="viewer" theme="dark" {...(file ? { data: file } : { source: ourApi, runId })} />
    </section>
  );
}

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <h1>Support console</h1>
    <Ticket />
    <OtherRuns />
  </StrictMode>,
);
