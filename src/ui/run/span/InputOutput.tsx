import type { ShownPayload, SpanDetail } from '../../../api/span';
import { payloadText } from '../../../trace/content';
import { HowToRecord } from '../../kit/Disclosure';
import { Code } from '../../kit/Empty';
import { Section } from '../../kit/Fields';
import { SpanLink } from '../../kit/links';
import { useRawText } from '../../kit/text-buttons';
import { keptPayloads } from '../payload/kept-payloads';
import { Gone, PayloadView } from './PayloadView';

function Side({ title, shown, resent }: { title: string; shown: ShownPayload; resent?: number }) {
  const [isRaw, buttons] = useRawText(payloadText(shown.payload), title.toLowerCase());
  const aside = (
    <span className="flex min-w-0 items-center gap-1.5 text-xs text-muted">
      {shown.from && (
        <span className="truncate">
          from <SpanLink span={shown.from} />
        </span>
      )}
      {buttons}
    </span>
  );
  return (
    <Section title={title} aside={aside}>
      <PayloadView payload={shown.payload} isRaw={isRaw} folded={resent} foldedAs="resent" />
    </Section>
  );
}

export function InputOutput({ detail: { input, output, kind, resent, gone, references } }: { detail: SpanDetail }) {
  const isTool = kind === 'tool';
  if (gone && !input && !output) return <Gone why={gone} />;
  // A text that is kept elsewhere has its own section, with a button that loads it.
  const isKept = (side: string) => keptPayloads(references).some(({ name, reference }) => name === side && reference);
  if (!input && !output) {
    if (isKept('Input') || isKept('Output')) return null;
    return ['agent', 'model', 'tool'].includes(kind) ? (
      <div className="text-muted">
        No input or output is recorded.
        <HowToRecord>
          Most instrumentations leave content out until it is switched on; it belongs in{' '}
          <Code>{isTool ? 'gen_ai.tool.call.arguments' : 'gen_ai.input.messages'}</Code> and{' '}
          <Code>{isTool ? 'gen_ai.tool.call.result' : 'gen_ai.output.messages'}</Code>.
        </HowToRecord>
      </div>
    ) : (
      <p className="text-muted">This span has no input or output.</p>
    );
  }
  return (
    <div className="space-y-4">
      {input && <Side title={isTool ? 'Arguments' : 'Input'} shown={input} resent={resent} />}
      {output ? (
        <Side title={isTool ? 'Result' : 'Output'} shown={output} />
      ) : (
        !isKept('Output') && <p className="text-muted">No {isTool ? 'result' : 'output'} is recorded.</p>
      )}
    </div>
  );
}
