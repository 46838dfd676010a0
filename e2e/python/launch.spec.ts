import { expect, test } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { COMMAND, hopscope, linksIn, scratchFolder } from '../command';
import { newPython, PACKAGE, pythonWith, requirementsOf, succeed, uvPath } from './environments';

const EXAMPLES = join(PACKAGE, 'examples');
const ANSWER = '> Yes. Order 1042 is within the 30 days';

const withClient = () =>
  pythonWith('launch', [...requirementsOf(['openai']), 'opentelemetry-exporter-otlp-proto-http', 'pytest']);

/** Its only tracing is what Hopscope switches on. */
const ASKING = `
from openai import OpenAI
from scripted_model import say, scripted_model

def ask(question, reply):
    with scripted_model({question: [say(reply)]}) as url:
        messages = [{"role": "user", "content": question}]
        return OpenAI(base_url=url, api_key="none").chat.completions.create(model="m", messages=messages).choices[0].message.content
`;

let folder;
test.beforeEach(() => void (folder = scratchFolder()));
test.afterEach(() => rmSync(folder, { recursive: true, force: true }));

function file(name, code) {
  writeFileSync(join(folder, name), code);
  return join(folder, name);
}

const flags = () => ['run', '--data', join(folder, 'data'), '--'];
const run = (command, env = {}) => hopscope([...flags(), ...command], { env: { PYTHONPATH: EXAMPLES, ...env } });

test('in a fresh environment, the printed install line is all that is missing', async () => {
  const python = await newPython(folder);
  const install = (...packages) => succeed(python, ['-m', 'pip', 'install', '--quiet', '--no-compile', ...packages]);
  await install('openai');
  const app = file('app.py', `${ASKING}\nprint(ask("Who won?", "Ann"))`);

  const first = await run([python, app]);
  expect(first).toMatchObject({ code: 0, stdout: 'Ann\n', stderr: expect.stringContaining('No run was recorded') });
  const lines = first.stderr.match(/^ {2}\S+ -m pip install .*$/gm);
  expect(lines).toHaveLength(1);
  expect(lines[0]).not.toContain(' hopscope');
  await succeed('sh', ['-c', lines[0]]);

  expect((await run([python, app])).stderr).toMatch(/Who won\?[^]*> Ann/);
});

test('it records under uv run', async () => {
  const uv = [await uvPath(), 'run', '--no-project', '--python', await withClient()];
  const { code, stderr } = await run([...uv, join(EXAMPLES, 'openai_run_record.py')]);
  expect([code, stderr]).toEqual([0, expect.stringContaining(ANSWER)]);
});

test('under pytest each test’s run is printed, and the exit code is pytest’s', async () => {
  const tests = file(
    'test_app.py',
    `${ASKING}\ndef test_one(): assert ask("Who won?", "Ann") == "Ann"\ndef test_two(): assert ask("Who lost?", "Bo") == "Cy"`,
  );
  const { code, stdout, stderr } = await run([
    await withClient(),
    '-m',
    'pytest',
    '--color=no',
    '-W',
    'error::DeprecationWarning',
    tests,
  ]);
  expect([code, stdout]).toEqual([1, expect.stringContaining('1 failed, 1 passed')]);
  expect(stderr).toMatch(/> Ann[^]*> Bo/);
  expect(linksIn(stderr)).toHaveLength(2);
});

for (const instrumentsItself of [false, true]) {
  test(`a program’s own exporter gets ${instrumentsItself ? 'its own instrumentation’s' : 'only its own'} spans`, async () => {
    const bodies = [];
    const backend = createServer(async (request, response) => {
      bodies.push(await buffer(request));
      response.end();
    });
    await once(backend.listen(0, '127.0.0.1'), 'listening');
    const app = file(
      'app.py',
      `${ASKING}
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
if ${instrumentsItself ? 'True' : 'False'}:
    from openinference.instrumentation.openai import OpenAIInstrumentor
    OpenAIInstrumentor().instrument()
with trace.get_tracer("app").start_as_current_span("handle request"):
    ask("Who won?", "Ann")
`,
    );
    try {
      const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${backend.address().port}` };
      const { stderr } = await run([await withClient(), app], env);
      expect(stderr).toMatch(/^\n── Hopscope: run 1 ──\nWho won\?\ncompleted .* 2 spans .* 100 tokens in/);
      const sent = Buffer.concat(bodies);
      expect([sent.includes('handle request'), sent.includes('Who won?')]).toEqual([true, instrumentsItself]);
    } finally {
      backend.close();
    }
  });
}

test('a Python process keeps its path, its variables and its own sitecustomize, and loads no tracing that it does not use', async () => {
  mkdirSync(join(folder, 'site'));
  file('site/sitecustomize.py', 'print("customised")');
  const code = `import os, sitecustomize, sys
print(sys.path, sitecustomize.__file__, [name for name in sys.modules if "opentelemetry" in name])
print(sorted(item for item in os.environ.items() if "EXPORTER" in item[0] or "CAPTURE" in item[0]))`;
  const env = { PYTHONPATH: join(folder, 'site'), OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'set by the user' };
  const python = await withClient();
  const alone = await succeed(python, ['-c', code], { env: { ...process.env, ...env } });
  expect(alone).toContain('customised');
  expect((await run([python, '-c', code], env)).stdout).toBe(alone);
});

test('a program that is stopped with SIGTERM still has its run printed', async () => {
  const app = file(
    'app.py',
    'import hopscope, time\nwith hopscope.task("Who won?"):\n    print(flush=True)\n    time.sleep(600)',
  );
  const child = spawn(process.execPath, [COMMAND, ...flags(), await withClient(), app]);
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect([code, stderr]).toEqual([143, expect.stringMatching(/Who won\?\nstopped \(cancelled\)/)]);
});
