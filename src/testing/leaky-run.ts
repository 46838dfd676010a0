import { agent, records, request } from './otlp-builder.mjs';

// Put together here, so that no scanner takes this file for a leak.
export const API_KEY = `sk-proj-${'Ab3dEf6hIj9k'.repeat(4)}`;
export const PASSWORD = 'plum-orchard-77';
export const PRIVATE_TEXT = 'Mrs Okafor lives at 12 Heron Way';
export const BREAKOUT = `</script></title><!--<script>"'><img src=x onerror=alert(1)>$&`;
export const FORMULA = '=HYPERLINK("http://x.test",A1)';

/** A run with credentials, personal data, and text that would be markup or a formula if it were not escaped. */
export function leakyRun() {
  const workers = [
    agent('markup', BREAKOUT, [100, 200], [], { 'handoff.payload': JSON.stringify({ task: PRIVATE_TEXT, api_key: API_KEY }) }),
    agent('formula', FORMULA, [300, 400], [], { 'db.password': PASSWORD, 'handoff.payload': BREAKOUT }),
  ];
  const spans = records(agent('lead', 'lead', [0, 900], workers, { 'task.goal': `Refund ${PRIVATE_TEXT}` }));
  spans[0].name = BREAKOUT;
  spans[2].status = { code: 2, message: `No such customer: ${PRIVATE_TEXT}` };
  return JSON.stringify(request(spans));
}
