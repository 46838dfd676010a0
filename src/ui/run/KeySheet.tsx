import { Dialog } from '../kit/Dialog';

const GROUPS: Record<string, [keys: string[], action: string][]> = {
  Spans: [
    [['↓', 'j'], 'Next span'],
    [['↑', 'k'], 'Previous span'],
    [['→'], 'Expand, or go to the first child'],
    [['←'], 'Collapse, or go to the parent'],
    [['Enter'], 'Expand or collapse'],
    [['Home', 'End'], 'First or last span'],
    [['PgUp', 'PgDn'], 'A page up or down'],
    [['[', ']'], 'Previous or next turn'],
    [['Esc'], 'Clear the selection'],
  ],
  'Fold and filter': [
    [['e'], 'Expand all'],
    [['c'], 'Collapse all'],
    [['t'], 'Collapse to agent turns'],
    [['p'], 'Show or fold all plumbing'],
    [['P'], 'Show or fold this row’s plumbing'],
    [['x'], 'Errors only'],
  ],
  Time: [
    [['+', '-'], 'Zoom in or out (also Ctrl + wheel)'],
    [['a', 'd'], 'Pan (also Shift + wheel)'],
    [['z'], 'Zoom to the selected span'],
    [['0'], 'Show the whole run'],
  ],
  Runs: [[['J', 'K'], 'Next or previous run of the list']],
  Notes: [
    [['m'], 'Note on the selected text, the span or the run'],
    [['R', 'W'], 'Mark the run right or wrong'],
  ],
  'Search and graph': [
    [['/'], 'Search'],
    [['n', 'N'], 'Next or previous match'],
    [['o'], 'Where the selected text came from'],
    [['v'], 'Select text with the arrows, and Shift to extend'],
    [['f'], 'Graph in full screen'],
    [['Tab'], 'Move through agents, edges and panels'],
    [['?'], 'This sheet'],
  ],
};

export default function KeySheet({ close }: { close: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" close={close}>
      <div className="grid gap-x-8 gap-y-5 sm:grid-cols-2">
        {Object.entries(GROUPS).map(([title, rows]) => (
          <section key={title}>
            <h3 className="eyebrow mb-2">{title}</h3>
            <dl className="space-y-1.5">
              {rows.map(([keys, action]) => (
                <div key={action} className="flex justify-between gap-3">
                  <dt>{action}</dt>
                  <dd className="flex items-start gap-1">
                    {keys.map((key) => (
                      <kbd
                        key={key}
                        className="min-w-5 rounded border border-line-strong bg-sunken px-1 text-center font-sans text-xs"
                      >
                        {key}
                      </kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
