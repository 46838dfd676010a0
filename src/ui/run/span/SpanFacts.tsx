import type { SpanDetail } from '../../../api/span';
import type { References } from '../../../trace/content';
import type { Tokens } from '../../../trace/facts';
import { grouped } from '../../../trace/wording';
import { deferred } from '../../kit/deferred';
import { Fields, Section, type Field } from '../../kit/Fields';
import { Highlight } from '../../kit/Highlight';
import { LongText } from '../../kit/LongText';
import { CopyButton } from '../../kit/text-buttons';
import { loadablePayloads } from '../payload/kept-payloads';

const KeptPayloads = deferred(() => import('../payload/KeptPayloads'));

const LABELS: Record<keyof References, string> = {
  taskId: 'Task id',
  taskDescriptionHash: 'Task description hash',
  promptId: 'Prompt id',
  inputHash: 'Input hash',
  inputRef: 'Input reference',
  outputHash: 'Output hash',
  outputRef: 'Output reference',
  a2aTaskId: 'A2A task id',
  a2aTaskState: 'A2A task state',
  a2aMethod: 'A2A method',
  replayOf: 'Replay of',
  replayKind: 'Replay kind',
  replayOriginalHash: 'Original output hash',
  traceparent: 'traceparent',
  responseId: 'Response id',
  conversationId: 'Conversation id',
};

function tokenText({ input, output, cacheRead, cacheWrite, reasoning }: Tokens): string {
  const within = (parts: (string | 0 | undefined)[]) => (parts.some(Boolean) ? ` (${parts.filter(Boolean).join(', ')})` : '');
  const cached = within([
    cacheRead && `${grouped(cacheRead)} read from cache`,
    cacheWrite && `${grouped(cacheWrite)} written to cache`,
  ]);
  return `${grouped(input)} in${cached}, ${grouped(output)} out${within([reasoning && `${grouped(reasoning)} reasoning`])}`;
}

const reference = (label: string, value: string): Field => [
  label,
  <span key={label} className="flex items-start justify-between gap-1 font-mono text-xs leading-[19px]">
    <span>
      <Highlight text={value} />
    </span>
    <CopyButton text={value} what={label.toLowerCase()} />
  </span>,
];

/** The model, its settings and the tokens, then the ids, hashes and references. */
export function SpanFacts({ detail }: { detail: SpanDetail }) {
  const { model, provider, tokens } = detail;
  const call: Field[] = [
    ['Model', model && <Highlight key="model" text={provider ? `${model} (${provider})` : model} />],
    ...Object.entries(detail.settings).map(([name, value]): Field => [name, <LongText key={name} text={value} />]),
    [
      'Tokens',
      tokens &&
        `${tokenText(tokens)}${detail.tokensCount || tokens.input + tokens.output === 0 ? '' : '; counted on another span, not here'}`,
    ],
    ['Stop reason', detail.stopReason?.replaceAll('_', ' ')],
    ['Error code', detail.error?.code],
  ];
  const references = {
    'Span name': detail.name === detail.label ? undefined : detail.name,
    'Span id': detail.spanId,
    'Trace id': detail.traceId,
    'Tool call id': detail.toolCallId,
    ...Object.fromEntries(Object.entries(detail.references).map(([name, value]) => [LABELS[name as keyof References], value])),
  };
  const kept = loadablePayloads(detail);
  return (
    <>
      {kept.length > 0 && <KeptPayloads key={detail.spanId} payloads={kept} fallback={<></>} />}
      {call.some(([, value]) => value !== undefined) && (
        <Section title={model ? 'Model and usage' : 'Outcome'}>
          <Fields fields={call} />
        </Section>
      )}
      <Section title="Ids and references">
        <Fields fields={Object.entries(references).flatMap(([label, value]) => (value ? [reference(label, value)] : []))} />
      </Section>
    </>
  );
}
