import type { Convention } from '../convention';
import { field } from '../fields';
import { asText } from '../../json/value';

const kind = field('nat.span.kind', 'aiq.span.kind');
const called = field('nat.subspan.name', 'aiq.subspan.name');

/** NVIDIA's NeMo Agent Toolkit, once named AIQ, follows OpenInference but names the model or the tool in a key of its own. */
export const nemo: Convention = {
  name: 'NeMo Agent Toolkit',
  keys: /^(?:nat|aiq)\.subspan\.name$/,
  describe({ attributes }, facts) {
    const type = asText(kind(attributes));
    if (type === 'LLM') facts.model ??= asText(called(attributes));
    if (type === 'TOOL') facts.tool ??= asText(called(attributes));
  },
};
