import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { getResponse, http, HttpResponse } from 'msw';
import { marking } from '../../src/notes/changes';
import { jaegerInternal } from '../../src/testing/backends/jaeger';
import { BACKEND, RUNS } from '../../src/testing/backends/runs';
import { zipkin } from '../../src/testing/backends/zipkin';
import { agent, idOf, otlp, sha256, traceIdOf } from '../../src/testing/otlp-builder.mjs';
import { hopscope, scratchFolder, startServer } from '../command';
import { expect, test as base } from '../fixtures';

const [NEWEST] = RUNS;
const WHOLE_DAY = 'since=custom&after=2027-01-02T00:00:00Z&before=2027-01-03T00:00:00Z';

const test = base.extend({
  /** Starts things that are stopped when the test ends. */
  // oxlint-disable-next-line no-empty-pattern
  async start({}, provide) {
    const stops = [];
    const folder = scratchFolder();
    await provide({
      folder,
      /** A real server with msw's handlers, since the proxy's requests and CORS are beyond the browser's mocks. */
      async backend(handlers, headers = {}) {
        const server = createServer(async ({ url, method, headers: sent }, response) => {
          const request = new Request(BACKEND + url, { method, headers: sent });
          const reply = (await getResponse(handlers, request)) ?? new Response(null, { status: 404 });
          response.writeHead(reply.status, { ...Object.fromEntries(reply.headers), ...headers }).end(await reply.text());
        }).listen(0, '127.0.0.1');
        await once(server, 'listening');
        stops.push(() => server.close().closeAllConnections());
        return `http://127.0.0.1:${server.address().port}`;
      },
      async app(...args) {
        const app = await startServer(...args);
        stops.push(app.stop);
        return app;
      },
    });
    await Promise.all(stops.map((stop) => stop()));
    rmSync(folder, { recursive: true });
  },
});

async function paste(page, origin, text) {
  await page.goto(origin);
  await page.getByLabel('Trace address or text').fill(text);
  await page.keyboard.press('Enter');
}

test('a backend’s runs are listed, filtered and opened through the proxy, and its key stays on the server', async ({
  page,
  ui,
  start,
}) => {
  const needsKey = http.all('*', ({ request }) =>
    request.headers.get('x-key') === 's3cret' ? undefined : new HttpResponse(null, { status: 401 }),
  );
  const url = await start.backend([needsKey, ...jaegerInternal]);
  const config = join(start.folder, 'config.json');
  writeFileSync(config, JSON.stringify({ sources: { prod: { type: 'jaeger', url, headers: { 'x-key': '${KEY}' } } } }));
  const { origin } = await start.app(['--config', config, '--source', `zipkin=${url}`], { KEY: 's3cret' });
  const rows = page.locator('[data-run]');

  await page.goto(`${origin}/?source=prod&${WHOLE_DAY}`);
  await expect(rows).toHaveCount(6);
  await expect(rows.first()).toContainText(/newest.*crew · lead, finder, writer.*ended.*900 ms/);
  await page.getByLabel('service').selectOption('crew');
  await page.getByLabel('Filter runs').fill('one');
  await expect(rows).toHaveText([/failed one.*1 error/]);
  await page.reload();
  await rows.getByRole('link').click();
  await page.reload();
  await expect(ui.edge('lead', 'writer')).toBeVisible();
  expect(await (await page.request.get(`${origin}/api/sources`)).text()).not.toContain('s3cret');

  await page.getByRole('link', { name: 'Runs', exact: true }).click();
  await page.getByRole('button', { name: 'Sources' }).click();
  for (const [name, result] of [
    ['prod', 'Connected. Jaeger has 2 services.'],
    ['zipkin', 'needs a valid key'],
  ]) {
    await page.getByRole('listitem', { name }).getByRole('button', { name: 'Test connection' }).click();
    await expect(page.getByRole('listitem', { name })).toContainText(result);
  }

  for (const text of [`${url}/trace/${NEWEST.traceId}`, NEWEST.traceId]) {
    await paste(page, origin, text);
    await expect(ui.row(NEWEST.spans[1].id)).toBeVisible();
    const { stdout } = await hopscope(['inspect', text, '--config', config, '--data', dirname(config)], {
      env: { KEY: 's3cret' },
    });
    expect(stdout).toContain('lead → writer');
  }
  await paste(page, origin, 'f'.repeat(32));
  await expect(page.getByRole('alert')).toContainText(/No source gave this trace.*Jaeger at \S+ has no trace/);
});

test('a backend’s runs are read on request, and a failed refresh is told above its rows', async ({ page, ui, start }) => {
  let isDown = false;
  const outage = http.all('*', () => (isDown ? new HttpResponse(null, { status: 403 }) : undefined));
  const { origin } = await start.app(['--source', `jaeger=${await start.backend([outage, ...jaegerInternal])}`]);
  const rows = page.locator('[data-run]');
  await page.goto(`${origin}/?source=jaeger&${WHOLE_DAY}`);
  await expect(rows).toHaveCount(6);
  await expect(page.getByLabel('Detection')).toBeHidden();

  await page.request.post(`${origin}/api/notes`, { data: marking(NEWEST.traceId, 'wrong'), failOnStatusCode: true });
  await expect(rows.first()).toContainText('marked wrong');

  await page.getByRole('button', { name: 'Read each run' }).click();
  await expect(rows.first()).toContainText('completed');
  await page.getByLabel('Filter runs').fill(NEWEST.spans[2].id);
  await expect(rows.first()).toContainText('matching span');
  await rows.first().click();
  await expect(ui.selected).toHaveAttribute('data-span-id', NEWEST.spans[2].id);

  await page.goBack();
  await page.getByRole('button', { name: 'Stop reading runs' }).click();
  await page.getByLabel('Filter runs').fill('');
  await expect(rows).toHaveCount(6);
  isDown = true;
  await page.getByRole('button', { name: 'Refresh' }).click();
  await expect(page.getByText('may be out of date')).toBeVisible();
  expect((await page.getByRole('alert').boundingBox()).y).toBeLessThan((await rows.first().boundingBox()).y);
});

test('a link from a backend that is no source says how to open it, and opens that way', async ({ page, ui, start, server }) => {
  const url = await start.backend(jaegerInternal);
  const links = RUNS.map(({ traceId }) => `${url}/trace/${traceId}`);
  await paste(page, server.origin, links[0]);
  await expect(page.getByRole('alert')).toContainText(`--source jaeger=${url}`);

  await page.goto((await start.app([`${links[0]}?uiFind=${NEWEST.spans[2].id}`])).address);
  await expect(ui.selected).toHaveAttribute('data-span-id', NEWEST.spans[2].id);
  await page.goto((await start.app(links.slice(0, 2))).address);
  await expect(page.locator('[data-run]')).toHaveCount(2);
});

test('on a static host, sources come from a file beside the app and from a form', async ({ page, ui, start }) => {
  const url = await start.backend(zipkin, { 'access-control-allow-origin': '*' });
  const app = await start.backend([
    http.get(`${BACKEND}/viewer/`, () => HttpResponse.html(readFileSync('dist/app/index.html', 'utf8'))),
    http.get(`${BACKEND}/viewer/hopscope.config.json`, () => HttpResponse.json({ sources: { team: { type: 'zipkin', url } } })),
    http.get(`${BACKEND}/viewer/assets/:name`, ({ params: { name } }) => {
      const headers = { 'content-type': name.endsWith('.css') ? 'text/css' : 'text/javascript' };
      return new HttpResponse(readFileSync(`dist/app/assets/${name}`), { headers });
    }),
  ]);
  await page.goto(`${app}/viewer/?page=runs&${WHOLE_DAY}`);
  await expect(page.locator('[data-run]')).toHaveCount(6);

  await page.getByRole('button', { name: 'Sources' }).click();
  const form = page.getByRole('form', { name: 'Add a source' });
  await form.getByLabel('Type').selectOption('Zipkin');
  await form.getByLabel('Address').fill('not an address');
  await form.getByRole('button', { name: 'Add source' }).click();
  await expect(form.getByRole('alert')).toContainText('The address must');
  await form.getByLabel('Address').fill(url);
  await form.getByRole('button', { name: 'Test connection' }).click();
  await expect(form.getByRole('status')).toContainText('Connected');
  await form.getByRole('button', { name: 'Add source' }).click();
  await expect(page).toHaveURL(/source=zipkin/);
  await page.goto(`${app}/viewer/?source=zipkin&id=${NEWEST.traceId}`);
  await expect(ui.edge('lead', 'finder')).toBeVisible();
});

test('behind a token, a payload kept by hash loads on request and is checked', async ({ page, ui, start }) => {
  const [trace, config] = ['trace.json', 'config.json'].map((name) => join(start.folder, name));
  const kept = { task_description_hash: sha256('Find the order'), 'output.ref': 'out.txt', 'output.hash': sha256('Found it') };
  writeFileSync(trace, otlp(agent('lead', 'lead', [0, 10], [], kept)));
  writeFileSync(config, JSON.stringify({ payloads: [{ folder: '.' }] }));
  writeFileSync(join(start.folder, kept.task_description_hash.slice(7)), 'Find the order');
  writeFileSync(join(start.folder, 'out.txt'), 'Lost it');
  const { address } = await start.app([trace, '--config', config], { HOPSCOPE_TOKEN: 's3cret' });
  const asked = [];
  page.on('request', (request) => asked.push(request.url()));

  expect((await page.goto(address)).status()).toBe(401);
  await page.goto(`${address}&span=${idOf('lead')}&token=s3cret`);
  const load = ui.side.getByRole('button', { name: 'Load the task description' });
  await expect(load).toBeVisible();
  await expect(ui.side).not.toContainText('No input or output is recorded');
  expect(page.url()).not.toContain('s3cret');
  // Neither a payload nor the code for backends is loaded unasked.
  expect(asked.filter((url) => /api\/payloads|assets\/(?:adapters|config)-/.test(url))).toEqual([]);

  await load.click();
  await expect(page.getByRole('region', { name: 'Stored task description' })).toContainText(/matches its hash.*Find the order/);
  await ui.side.getByRole('button', { name: 'Load the output' }).click();
  await expect(page.getByRole('region', { name: 'Stored output' })).toContainText('does not match its hash');
});

test('received runs appear as they come, are found by id, and are deleted only when confirmed', async ({ page, ui, start }) => {
  const { address, origin } = await start.app([traceIdOf('first')]);
  const rows = page.locator('[data-run]');
  const send = (name) =>
    page.request.post(`${origin}/v1/traces`, {
      data: JSON.parse(otlp(agent(name, name, [0, 10]), name)),
      failOnStatusCode: true,
    });

  await page.goto(origin);
  await expect(page.getByText(`OTEL_EXPORTER_OTLP_ENDPOINT=${origin}`)).toBeVisible();
  await send('first');
  await expect(rows).toHaveText([/first/]);
  await page.getByRole('link', { name: 'All received runs' }).click();
  await send('second');
  await expect(rows).toHaveCount(2);

  for (const [answer, left] of [
    ['Cancel', 2],
    ['Delete', 1],
  ]) {
    await page.getByRole('button', { name: /^Delete .*second/ }).click();
    await page.getByRole('dialog').getByRole('button', { name: answer }).click();
    await expect(rows).toHaveCount(left);
  }
  await page.goto(address);
  await expect(ui.row(idOf('first'))).toBeVisible();
});
