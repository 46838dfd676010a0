import { expect, test } from 'vitest';
import { linkedRun } from './links';

const ID = '5b8efff798038103d269b633813fc60c';
const SPAN = 'eee19b7ec3c1b174';
const UUID = '019b7ec3-c1b1-7400-8103-d269b633813f';
const read = (link, sources = []) => linkedRun(new URL(link), sources);

test.each([
  [`http://host:16686/jaeger/trace/${ID}?uiFind=${SPAN}`, 'jaeger', 'http://host:16686/jaeger', ID, SPAN],
  [`http://host/trace/${ID}...${SPAN}`, 'jaeger', 'http://host', ID],
  [`http://host:9411/zipkin/traces/${SPAN}`, 'zipkin', 'http://host:9411', SPAN],
  [
    `https://host/s/team/projects/UHJvamVjdDox%3D/spans/${ID}?selectedSpanNodeId=U3Bhbg`,
    'phoenix',
    'https://host/s/team',
    `UHJvamVjdDox=/${ID}`,
  ],
  [`http://host:6006/redirects/traces/${ID}`, 'phoenix', 'http://host:6006', ID],
  ['https://host/project/p1/traces/my%20run?observation=o1', 'langfuse', 'https://host', 'my run', 'o1'],
  ['https://host/project/p1/traces?peek=t1', 'langfuse', 'https://host', 't1'],
  ['https://host/project/p1/traces?peek=o1&traceId=t1', 'langfuse', 'https://host', 't1', 'o1'],
  [`https://us.cloud.langfuse.com/trace/${ID}`, 'langfuse', 'https://us.cloud.langfuse.com', ID],
  [
    `https://eu.smith.langchain.com/o/w/projects/p/p1/r/${UUID}`,
    'langsmith',
    'https://eu.api.smith.langchain.com',
    `p1/${UUID}`,
    UUID,
  ],
  [
    `https://smith.langchain.com/o/w/projects/p/p1?peek=${UUID}`,
    'langsmith',
    'https://api.smith.langchain.com',
    `p1/${UUID}`,
    UUID,
  ],
  [`http://host:5000/#/experiments/0/traces?selectedEvaluationId=tr-${ID}`, 'mlflow', 'http://host:5000', `tr-${ID}`],
])('%s is a link from %s', (link, type, url, id, spanId) => {
  expect(read(link)).toEqual({ connection: { id: type, type, url }, id, spanId });
});

test.each([
  `https://host/api/v2/trace/${ID}`,
  `https://host/api/traces/${ID}`,
  `https://host/trace/${ID}.json`,
  'https://host/project/p1/traces',
])('%s is a plain address', (address) => expect(read(address)).toBeUndefined());

test('Grafana’s link gives an id, and a source only if one has that UI', () => {
  const panes = encodeURIComponent(JSON.stringify({ a: { queries: [{ queryType: 'traceql', query: ID }] } }));
  const link = `https://grafana.test/explore?schemaVersion=1&panes=${panes}`;
  const tempo = { id: 'prod', type: 'tempo', url: 'http://tempo:3200', ui: 'https://grafana.test' };
  expect(read(link)).toEqual({ id: ID });
  expect(read(link, [tempo])).toMatchObject({ id: ID, connection: tempo });
});

test('a configured source claims its own links, and no look-alike’s', () => {
  const sources = [
    { id: 'fuse', type: 'langfuse', url: 'http://localhost:3000' },
    { id: 'own', type: 'generic', url: 'https://api.test', link: 'https://ui.test/runs?id={id}' },
  ];
  expect(read(`http://127.0.0.1:3000/trace/${ID}`, sources).connection.id).toBe('fuse');
  expect(read('https://ui.test/runs?id=run-7&tab=log', sources)).toMatchObject({ id: 'run-7', connection: { id: 'own' } });
  expect(read(`http://localhost:30001/trace/${ID}`, sources).isConfigured).toBeUndefined();
});
