import { asList, asNumber, asObject, asText, plainText, type JsonObject } from '../../json/value';
import { normalId } from '../../trace/ids';
import { createEvent, createSpan } from '../../trace/span';
import { fromAnyTime } from '../../trace/time';
import { AttributeSet, attributesOf, filled } from '../attribute-set';
import { spanTime } from '../notices';
import { perInput, type JsonFormat } from '../format';
import { langsmithStats } from './scores';
import { usageAttributes } from './token-usage';

const SAMPLING = ['temperature', 'top_p', 'top_k', 'max_tokens', 'seed', 'frequency_penalty', 'presence_penalty'];

/** The ids from the root down to the run. Each step of a dotted order is a time, `Z` and an id. */
const lineage = (run: JsonObject) =>
  asText(run.dotted_order)
    ?.split('.')
    .map((step) => step.slice(step.indexOf('Z') + 1)) ?? [];

/** The server works out a run's tokens from its outputs, so a run that never reached it has them only there. */
function modelUsage(run: JsonObject, metadata: JsonObject): JsonObject | undefined {
  const outputs = asObject(run.outputs);
  const message = asObject(asObject(asList(outputs.generations).flat()[0]).message);
  const reply = asObject(outputs.llm_output ?? outputs.llmOutput);
  return (
    usageAttributes(run) ??
    usageAttributes(metadata.usage_metadata ?? outputs.usage_metadata ?? asObject(message.kwargs ?? message).usage_metadata) ??
    usageAttributes(reply.token_usage ?? reply.tokenUsage ?? outputs.usage)
  );
}

function readAttributes(run: JsonObject): AttributeSet {
  const type = asText(run.run_type)?.toLowerCase();
  const extra = asObject(run.extra);
  const metadata = { ...asObject(extra.metadata), ...asObject(run.metadata) };
  const attributes = new AttributeSet()
    .addAll({
      'langsmith.span.kind': type,
      'langsmith.trace.name': run.name,
      'langsmith.span.tags': asList(run.tags).map(asText).join(', ') || undefined,
      'gen_ai.prompt': filled(run.inputs),
      'gen_ai.completion': filled(run.outputs),
      'gen_ai.tool.name': type === 'tool' ? run.name : undefined,
    })
    .addAll(metadata, 'langsmith.metadata.')
    .add('langsmith.metadata.thread_id', run.thread_id);
  // A patch does not repeat the run's type. Other runs' counts are sums of the model calls below them.
  const isModel = type
    ? type === 'llm' || type === 'embedding'
    : ['generations', 'choices'].some((key) => key in asObject(run.outputs));
  if (!isModel) return attributes;
  const parameters = asObject(extra.invocation_params);
  for (const key of SAMPLING) attributes.add(`gen_ai.request.${key}`, parameters[key] ?? metadata[`ls_${key}`]);
  return attributes.addAll({
    'gen_ai.request.model': metadata.ls_model_name ?? parameters.model ?? parameters.model_name,
    'gen_ai.system': metadata.ls_provider,
    'gen_ai.tool.definitions': filled(parameters.tools),
    'gen_ai.usage.cost': asNumber(run.total_cost) || undefined,
    ...modelUsage(run, metadata),
  });
}

/** By run: the trace of a post that awaits its patch, which may repeat nothing but the run's id. */
const openRuns = perInput(() => new Map<string, string>());

/** Runs from either API or an SDK, flat or nested, and the posts and patches that send a run in two halves. */
export const langsmith: JsonFormat = {
  name: 'LangSmith',
  envelopeKeys: ['runs', 'items', 'child_runs', 'root_run', 'post', 'patch', 'data'],
  recognises: (run, context) =>
    (run.id ?? run.run_id) !== undefined &&
    ((run.run_type ?? run.dotted_order ?? run.parent_run_ids) !== undefined ||
      run.operation === 'patch' ||
      context.keyIn(0) === 'patch' ||
      ('end_time' in run && openRuns(context).has(normalId(run.id) ?? ''))),
  read(run, context) {
    const ids = lineage(run);
    const ancestors = asList(run.parent_run_ids);
    const id = normalId(run.id ?? run.run_id) ?? '';
    const span = createSpan(
      normalId(run.trace_id ?? ids[0] ?? ancestors[0]) ?? openRuns(context).get(id) ?? '',
      id,
      asText(run.name) ?? '',
      spanTime(context, run.start_time),
      spanTime(context, run.end_time),
    );
    if (Number.isNaN(span.end)) openRuns(context).set(id, span.traceId);
    span.parentId = normalId(run.parent_run_id ?? ids.at(-2) ?? ancestors.at(-1));
    span.attributes = readAttributes(run).build();
    span.statusMessage = plainText(run.error) || undefined;
    const status = asText(run.status)?.toLowerCase();
    span.status = span.statusMessage || status === 'error' ? 'error' : status === 'success' ? 'ok' : 'unset';
    span.events = asList(run.events)
      .map(asObject)
      .filter(({ name }) => name !== 'start' && name !== 'end')
      .map(({ name, time, kwargs }) => createEvent(asText(name) ?? '', fromAnyTime(time), attributesOf(asObject(kwargs))));
    for (const score of langsmithStats(run, id)) context.score(score);
    context.emit(span);
  },
};
