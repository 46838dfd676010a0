import { byWord } from '../../json/collections';
import { asText } from '../../json/value';
import { UNNAMED_AGENT, type SpanKind } from '../../trace/facts';
import type { Convention } from '../convention';
import { field } from '../fields';

const KINDS = byWord<SpanKind>({ agent: 'Agent', tool: 'Tool', step: 'Task', workflow: 'Crew Kickoff Flow' });
/** A framework's name and a kind of step, as in `CrewAI Agent`. */
const RESOURCE = /^\w+ (\w+)$/;
/** A span keeps its integration's name until it is given that of its agent or tool. */
const UNNAMED = /^\w+\.request$/;

const model = field(...['openai', 'anthropic', 'litellm', 'google_genai', 'vertexai'].map((name) => `${name}.request.model`));

/** Datadog's APM spans say what they are in their resource, and who ran in their name. */
export const datadog: Convention = {
  name: 'Datadog',
  keys: /^resource\.name$/,
  describe({ attributes, name }, facts) {
    facts.model ??= asText(model(attributes));
    facts.kind ??= model(attributes) ? 'model' : KINDS.get(RESOURCE.exec(attributes.text('resource.name') ?? '')?.[1]);
    if (facts.kind === 'tool') facts.tool ??= name;
    if (facts.kind !== 'agent') return;
    if (UNNAMED.test(name)) facts.fallbackName ??= UNNAMED_AGENT;
    else facts.agent ??= attributes.text('gen_ai.agent.name') ?? name;
  },
};
