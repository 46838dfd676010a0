// Traces of awkward shapes. Each maker returns OTLP span records.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { agent, chat, idOf, records, span, tool } from '../src/testing/otlp-builder.mjs';

const WORDS = 'the ledger shows a "duplicate" charge\n for order and refund is owed under policy section café'.split(' ');
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const prose = (bytes, seed) =>
  times(bytes / 6, (index) => WORDS[(Math.imul(index + seed * 7919, 0x9e3779b1) >>> 16) % WORDS.length]).join(' ');
const turn = (id, name, start, children = []) =>
  agent(
    id,
    name,
    [start, start + 9],
    [chat(`${id} call`, [start + 1, start + 8], { input: `Task ${id}`, output: `Done ${id}` }), ...children],
  );
const under = (children) => records(agent('root', 'lead', [0, 1e6], children));

function resentHistory() {
  const history = [];
  return under(
    times(280, (index) => {
      history.push(['user', prose(1600, index)]);
      const output = prose(1600, index + 1000);
      const call = chat(`call ${index}`, [index * 10 + 1, index * 10 + 8], { input: [...history], output });
      history.push(['assistant', output]);
      return agent(`turn ${index}`, `worker ${index % 4}`, [index * 10, index * 10 + 9], [call]);
    }),
  );
}

/** A real recording, repeated under one root. Values past `longest` are cut, but not the metadata that names the agents. */
export function repeated(path, count, longest = Infinity) {
  const bytes = readFileSync(new URL(path, import.meta.url));
  const recording = JSON.parse(path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
  const spans = recording.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((group) => group.spans));
  const cut = ({ key, value }) => ({
    key,
    value:
      key !== 'metadata' && value.stringValue?.length > longest ? { stringValue: value.stringValue.slice(0, longest) } : value,
  });
  const [root] = records(span('root', 'batch', [0, 1]));
  const copies = times(Math.ceil(count / spans.length), (copy) =>
    spans.map((original) => {
      const later = (nanos) => String(BigInt(nanos) + BigInt(copy) * 10_000_000_000n);
      return {
        ...original,
        traceId: root.traceId,
        spanId: idOf(copy + original.spanId),
        parentSpanId: original.parentSpanId ? idOf(copy + original.parentSpanId) : root.spanId,
        startTimeUnixNano: later(original.startTimeUnixNano),
        endTimeUnixNano: later(original.endTimeUnixNano),
        attributes: original.attributes.map(cut),
      };
    }),
  ).flat();
  return [
    {
      ...root,
      startTimeUnixNano: spans.map((each) => each.startTimeUnixNano).sort()[0],
      endTimeUnixNano: copies.at(-1).endTimeUnixNano,
    },
    ...copies,
  ];
}

const image = (seed) => [
  { type: 'blob', mime_type: 'image/png', modality: 'image', content: Buffer.alloc(3_750_000, seed).toString('base64') },
];

export const SHAPES = {
  'one 20 MB value': () =>
    under([
      tool('big', 'read_file', [1, 2], { result: prose(20e6, 1) }),
      ...times(20, (index) => turn(`t${index}`, 'worker', 10 + index * 10)),
    ]),
  '5 MB inline images': () =>
    under(
      times(10, (index) =>
        chat(`c${index}`, [index * 10, index * 10 + 9], { input: [['user', image(index)]], output: 'A picture.' }),
      ),
    ),
  '280 turns that resend the history': resentHistory,
  'LangGraph, 50,000 spans': () =>
    repeated('../src/conventions/fixtures/langgraph-openinference-supervisor.json.gz', 50_000, 600),
  'depth 2,000': () =>
    records(
      times(2000, (index) =>
        span(`s${index}`, 'step', [index, 5000 - index], {}, [], { parentSpanId: index ? idOf(`s${index - 1}`) : undefined }),
      ),
    ),
  '10,000 siblings': () => under(times(10_000, (index) => turn(`t${index}`, 'worker', index / 100))),
  '200 agents': () =>
    under(
      times(20, (team) =>
        turn(
          `m${team}`,
          `manager ${team}`,
          team * 10,
          times(9, (index) => turn(`w${team} ${index}`, `worker ${team}.${index}`, team * 10)),
        ),
      ),
    ),
  '1,400 edges': () =>
    records(
      span(
        'root',
        'run',
        [0, 99],
        {},
        times(40, (from) =>
          turn(
            `a${from}`,
            `agent ${from}`,
            0,
            times(35, (step) => turn(`a${from} ${step}`, `agent ${(from + step + 1) % 40}`, 1)),
          ),
        ),
      ),
    ),
};
