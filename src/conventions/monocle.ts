import { structured } from '../json/embedded';
import { asObject, asText, isObject, type Json } from '../json/value';
import { Attributes } from '../trace/attributes';
import type { Payload } from '../trace/content';
import type { SpanKind } from '../trace/facts';
import { normalId } from '../trace/ids';
import type { Span } from '../trace/span';
import { NO_SPAN } from '../trace/tree';
import type { Convention } from './convention';
import { readPayload, textPayload } from './messages';
import { parseLiteral } from './python-literal';
import { stopReason } from './stop-reasons';
import { readUsage } from './usage-object';

const KINDS = new Map<string, SpanKind>([
  ['workflow', 'workflow'],
  ['agentic.request', 'workflow'],
  ['agentic.turn', 'workflow'],
  ['agentic.invocation', 'agent'],
  ['agentic.delegation', 'handoff'],
  ['agentic.tool.invocation', 'tool'],
  ['inference', 'model'],
  ['inference.framework', 'model'],
  ['retrieval', 'retrieval'],
]);
const PLUMBING = new Set(['inference.modelapi', 'embedding.modelapi', 'generic']);

const event = (span: Span, name: string) => span.events.find((found) => found.name === name)?.attributes ?? Attributes.NONE;

function data(span: Span, side: 'input' | 'output'): readonly Json[] {
  const attributes = event(span, `data.${side}`);
  const value = ['input', 'Inputs', 'response', 'output'].map((key) => attributes.get(key)).find(Boolean);
  const listed = Array.isArray(value) ? value : parseLiteral(asText(value));
  return Array.isArray(listed) && listed.every((item) => asText(item)) ? listed : value ? [value] : [];
}

/** Monocle writes a message as `{role: content}`. */
function conversation(items: readonly Json[]): Payload | undefined {
  const messages = items.map((item) => {
    const [entry, ...others] = Object.entries(asObject(structured(item)));
    if (!entry || others.length > 0 || !/^(?:system|user|human|assistant|ai|model|tool)(?:Message)?$/i.test(entry[0]))
      return null;
    const [role, said] = entry;
    return { role: role.replace('Message', '').toLowerCase(), content: isObject(said) ? [said] : said };
  });
  return messages.length > 0 && !messages.includes(null) ? readPayload(messages) : undefined;
}

function payload(items: readonly Json[]): Payload | undefined {
  const values = items.map((item) => parseLiteral(asText(item)) ?? item);
  return conversation(items) ?? textPayload(values.length > 1 ? values : values[0]);
}

export const monocle: Convention = {
  name: 'Monocle',
  keys: /^monocle_apptrace\./,
  describe(span, facts) {
    const { attributes } = span;
    const type = attributes.text('span.type') ?? '';
    facts.kind ??= KINDS.get(type) ?? 'step';
    if (type === 'workflow') facts.runName ??= attributes.text('workflow.name');
    if (PLUMBING.has(type)) facts.plumbing ??= true;
    if (facts.kind === 'agent') facts.agent ??= attributes.text('entity.1.name');
    if (facts.kind === 'tool') facts.tool ??= attributes.text('entity.1.name');
    if (facts.kind === 'model') {
      const metadata = event(span, 'metadata');
      facts.model ??= attributes.text('entity.2.name');
      facts.tokens ??= readUsage(Object.fromEntries(metadata.entries()));
      facts.stopReason ??= stopReason(metadata.get('finish_reason'));
    }
    // The status only says "Error occurred"; what was raised stands in for the output.
    if (span.status === 'error') facts.error ??= { message: asText(data(span, 'output')[0]) };
  },
  relate({ spans, facts, parent, after, find }, described) {
    for (const index of described) {
      const { attributes, traceId } = spans[index]!;
      const to = attributes.text('entity.1.to_agent');
      if (to) facts[index]!.handoffCall = { to, kind: after[index]! > index + 1 ? 'delegate' : 'transfer' };
      const senderId = normalId(attributes.get('entity.1.from_agent_span_id'));
      const span = senderId && facts[parent[index]!]?.kind === 'workflow' ? find(senderId, traceId) : NO_SPAN;
      if (span !== NO_SPAN)
        facts[index]!.senders = [{ span, kind: 'transfer', evidence: 'recorded', basis: 'the receiver names its sender' }];
    }
  },
  content(span, content, facts) {
    content.input ??= payload(data(span, 'input'));
    if (span.status !== 'error') content.output ??= payload(data(span, 'output'));
    if (facts.kind === 'model') content.provider ??= span.attributes.text('entity.1.type')?.replace('inference.', '');
  },
};
