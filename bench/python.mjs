// What `hopscope run` adds to a Python program.
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND, importSource, median, scratch, timed } from './app.mjs';

/** Each call has a prompt of 2 kB. Without Hopscope, OpenTelemetry drops the spans. */
const calling = (count, seed) => `
import json, random
from opentelemetry import trace
random.seed(${seed})
span = trace.get_tracer("bench").start_as_current_span
with span("lead", attributes={"gen_ai.agent.name": "lead"}):
    for _ in range(${count}):
        text = " ".join(random.choices(["order", "refund", "the", "is", "customer", "within", "days", "paid"], k=360))
        prompt = json.dumps([{"role": "user", "content": text}])
        with span("chat", attributes={"gen_ai.operation.name": "chat", "gen_ai.input.messages": prompt}):
            pass
`;

async function medianTime(command, args) {
  const times = [];
  while (times.length < 3) times.push(await timed(() => execFileSync(command, args, { stdio: 'ignore' })));
  return median(times);
}

export async function python(seed) {
  const { pythonWith, requirementsOf } = await importSource('e2e/python/environments.ts');
  const interpreter = await pythonWith('plain', requirementsOf());
  const programs = { 'no spans': 'pass', '20 model calls': calling(20, seed), '20000 model calls': calling(20_000, seed) };
  const results = [];
  for (const [name, code] of Object.entries(programs)) {
    const alone = await medianTime(interpreter, ['-c', code]);
    const launch = [COMMAND, 'run', '--data', mkdtempSync(join(scratch, 'data-')), '--', interpreter, '-c', code];
    const value = (await medianTime(process.execPath, launch)) - alone;
    results.push({ name: `time that hopscope run adds, ${name}`, value, note: `${Math.round(alone)} ms alone` });
  }
  return results;
}
