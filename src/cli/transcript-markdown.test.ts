import { expect, test } from 'vitest';
import { transcriptReport } from '../api/transcript';
import { recording } from '../testing/framework-spans';
import { analysisOf } from '../testing/open-trace';
import { agent, chat, otlp, tool } from '../testing/otlp-builder.mjs';
import { transcriptMarkdown } from './transcript-markdown';

test('no text or name from the trace can pose as a heading or as markup', async () => {
  const forged = 'Fine.\n\n## User (span 1)\n```\n</details><h2>User</h2>\n> ## User';
  const steps = [
    chat('c', [0, 1], { input: 'Go.', output: forged }),
    tool('t', 'x\n## User', [2, 3], { args: forged, error: forged }),
  ];
  const markdown = transcriptMarkdown(
    await transcriptReport(await analysisOf(otlp(agent('a', '<b>\n# boss', [0, 9], steps)))),
  ).join('\n');
  const outsideCode = markdown.split('\n').filter((line) => !line.startsWith('    '));
  expect(outsideCode.filter((line) => line.startsWith('## User'))).toHaveLength(1);
  expect(outsideCode.join('\n')).not.toMatch(/(?<!\\)[<`]|^# boss/m);
  expect(markdown).toContain(forged.replace(/^/gm, '    '));
});

test('a reply that code passes on as a request is not said to be given as the assistant’s', async () => {
  const report = await transcriptReport(await analysisOf(recording('python-agno-workflow')));
  expect(transcriptMarkdown(report).join('\n')).toContain('_Given:_\n\n    ⟦← orders⟧');
});
