import { inputsOf, messageTable } from '../analysis/messages/table';
import { Session } from '../session/session';
import { asLines } from './agent-logs';
import { buildReport, download } from './open-trace';

/** Opens files together, given by name as a list of records or as one document. */
export async function openLogs(files) {
  const session = new Session();
  const downloads = Object.entries(files).map(([name, records]) => download(asLines([records].flat()), { name }));
  await session.read(downloads, new AbortController().signal);
  const { runs } = await buildReport(session);
  const { analysis } = session.runs()[0];
  const table = await messageTable(analysis);
  /** What the model had before it when it wrote `text`, as `author: text`. */
  const givenFor = (text) =>
    inputsOf(
      table,
      table.exchanges.find(({ wrote }) => wrote.some((row) => row.text === text)),
    ).map((row) => `${row.author}: ${row.text}`);
  return { runs, run: runs[0], analysis, givenFor, texts: table.rows.map(({ text }) => text) };
}
