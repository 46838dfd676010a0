import { byWord } from '../../json/collections';
import { parseLiteral } from '../../json/embedded';
import { asNumber, asObject, plainText } from '../../json/value';
import type { Attributes } from '../../trace/attributes';
import type { SpanKind } from '../../trace/facts';
import type { Convention } from '../convention';
import { addTexts } from '../fields';

const KINDS = byWord<SpanKind>({ model: 'llm embedding', tool: 'tool', retrieval: 'retriever' });
const AGENT_TYPE = 'langsmith.metadata.ls_agent_type';

const details = (attributes: Attributes, side: string) =>
  asObject(parseLiteral(plainText(attributes.get(`gen_ai.usage.${side}_token_details`))));

export const langSmith: Convention = {
  name: 'LangSmith',
  keys: /^langsmith\.span\.kind$/,
  // An agent's run is a step until its place in the tree shows otherwise.
  overrides: ['kind'],
  describe({ attributes }, facts) {
    // Its `gen_ai.operation.name` misleads: a prompt template says `chat`, and a retriever `embeddings`.
    const type = attributes.text('langsmith.span.kind')?.toLowerCase() ?? '';
    facts.kind ??= KINDS.get(type) ?? 'step';
    if (type === 'prompt' || type === 'parser' || plainText(attributes.get('langsmith.span.tags'))?.includes('langsmith:hidden'))
      facts.plumbing ??= true;
    if (facts.kind !== 'model') return;
    facts.model ??= attributes.text('langsmith.metadata.ls_model_name');
    const [input, output] = [attributes.number('gen_ai.usage.input_tokens'), attributes.number('gen_ai.usage.output_tokens')];
    const [read, written] = [details(attributes, 'input'), details(attributes, 'output')];
    const parts = {
      cacheRead: asNumber(read.cache_read),
      cacheWrite: asNumber(read.cache_creation),
      reasoning: asNumber(written.reasoning),
    };
    if (input !== undefined && Object.values(parts).some(Boolean)) facts.tokens ??= { input, output: output ?? 0, ...parts };
  },
  classify({ spans, facts, parent }, described) {
    // Metadata is inherited, so an agent's run is the one at which its type begins, or which a tool starts.
    for (const index of described) {
      const type = spans[index]!.attributes.text(AGENT_TYPE);
      const [found, up] = [facts[index]!, parent[index]!];
      if (found.kind !== 'step' || found.plumbing || (type !== 'root' && type !== 'subagent')) continue;
      if (spans[up]?.attributes.text(AGENT_TYPE) !== type || facts[up]!.kind === 'tool') found.kind = 'agent';
    }
  },
  content({ attributes }, content, facts) {
    if (facts.kind !== 'model') return;
    for (const name of ['temperature', 'max_tokens'])
      addTexts(content.settings, { [name]: attributes.get(`langsmith.metadata.ls_${name}`) });
  },
};
