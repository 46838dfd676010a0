import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { otlp, span } from '../../src/testing/otlp-builder.mjs';
import { startServer } from '../command';
import { PACKAGE, pythonWith, requirementsOf, succeed } from './environments';

const PROGRAM = `
import sys, hopscope
hopscope.setup(endpoint=sys.argv[1], redact=[r"CUST-\\d+"])
with hopscope.task("Help CUST-481516", tenant="of CUST-481516") as task:
    with hopscope.agent("early", payload="It may be hunter22, walrus77! or otter69x"):
        pass
    hopscope.flush()
    settings = [f"DB_PASSWORD=otter{number}x" for number in range(70)]
    with hopscope.tool_call("read", arguments=["postgres://ann:hunter22@db/shop", "redis://ann:walrus77%21@db", *settings]):
        pass
print(f"{task.span.get_span_context().trace_id:032x}", end="")
`;

test('what the Python package removes also leaves the run’s earlier spans, and later ones from another process', async () => {
  const python = await pythonWith('plain', requirementsOf());
  const server = await startServer();
  try {
    const traceId = await succeed(python, ['-c', PROGRAM, server.origin], { env: { PYTHONPATH: join(PACKAGE, 'src') } });
    const late = otlp(span('late', 'late', [0, 1], { note: 'So hunter22 worked' })).replace(/(?<="traceId":")\w+/, traceId);
    await fetch(`${server.origin}/v1/traces`, { method: 'POST', body: late, headers: { 'content-type': 'application/json' } });

    const stored = await (await fetch(`${server.origin}/v1/traces/${traceId}`)).text();
    for (const text of ['Help [REDACTED]', 'It may be [REDACTED], [REDACTED] or [REDACTED]', 'So [REDACTED] worked'])
      expect(stored).toContain(text);
    expect(stored).not.toMatch(/hunter22|walrus|otter|481516/);
  } finally {
    await server.stop();
  }
});
