import { buildReport } from '../engine/report';
import { Session } from '../engine/session';
import { resolveInputs } from './inputs';
import { summaryText } from './summary';
import { print } from './terminal';

export interface InspectOptions {
  json?: boolean;
}

export async function inspect(names: string[], options: InspectOptions): Promise<void> {
  const session = new Session();
  await session.read(await resolveInputs(names), new AbortController().signal);
  const report = buildReport(session);
  print(options.json ? JSON.stringify(report, null, 2) : summaryText(report));
}
