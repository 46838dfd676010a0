import { byWord } from '../../json/collections';
import type { SpanKind } from '../../trace/facts';
import type { Span } from '../../trace/span';
import type { Convention } from '../convention';
import { addExchange, describeOutcome } from '../messages/exchange';

const KINDS = byWord<SpanKind>({ model: 'LLM Embedding', retrieval: 'Retrieval', workflow: 'Flow' });

const isOwn = ({ attributes }: Span) => attributes.text('framework') === 'promptflow';

/** Earlier releases keep a function's values in attributes, and later ones in events. */
const recorded = ({ attributes, events }: Span, key: 'inputs' | 'output') =>
  attributes.get(key) ?? events.find(({ name }) => name === `promptflow.function.${key}`)?.attributes.get('payload');

export const promptFlow: Convention = {
  name: 'Prompt flow',
  keys: /^span_type$/,
  describe(span, facts) {
    if (!isOwn(span)) return;
    facts.kind ??= KINDS.get(span.attributes.text('span_type'));
    if (facts.kind === 'model') facts.model ??= span.attributes.text('llm.response.model');
    describeOutcome(facts, recorded(span, 'output'));
  },
  content(span, content, facts) {
    if (isOwn(span)) addExchange(content, facts, recorded(span, 'inputs'), recorded(span, 'output'));
  },
};
