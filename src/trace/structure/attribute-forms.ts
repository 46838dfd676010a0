import { plainText } from '../../json/value';
import { RECORD } from '../../record/attributes';
import type { Attributes } from '../attributes';
import { LOGGED } from '../logged';
import { SCORE_KEYS } from '../score';
import {
  codeName,
  either,
  errorText,
  fields,
  flag,
  hash,
  id,
  isCodeName,
  isName,
  listOf,
  matching,
  modelName,
  name,
  number,
  orStandIn,
  reference,
  steering,
  term,
  version,
  type Form,
} from './forms';
import { billedResponse, calledAgent, conflicts, counts, exclusions, outcome, response, signedMessage } from './outlines';
import { triggerChannels } from './payload-facts';

// The attributes that are structure, and the form that each one's value must have. Every other attribute
// is payload. A convention that reads a fact from a new attribute needs that attribute listed here.

/** `keys` is a list of patterns for whole keys, parted by white space. In it, a dot is only a dot. */
const anyOf = (keys: string) => new RegExp(`^(?:${keys.trim().replaceAll('.', '\\.').split(/\s+/).join('|')})$`);

/** Patterns for run-record attributes, in which each dot may be `_` and a merge's prefix may be left out. */
const recorded = (...names: string[]) =>
  names.map((name) => name.replaceAll('.', '[._]').replace('merge[._]', '(?:$&)?')).join(' ');

type Rule = readonly [keys: RegExp, form: Form, onlyBeside?: RegExp];

/** A rule with `onlyBeside` holds where the span has such a key too, since anyone may write a bare `name` or `model`. */
const rule = (form: Form, keys: string, onlyBeside?: RegExp): Rule => [anyOf(keys), form, onlyBeside];

const formIn = (rules: readonly Rule[], key: string, keys: readonly string[] = []) =>
  rules.find(([pattern, , beside]) => pattern.test(key) && (!beside || keys.some((other) => beside.test(other))))?.[1];

const SETTING_NUMBERS = String.raw`temperature top_?[pPkK] max_?(?:[oO]utput_?|completion_)?[tT]okens (?:frequency|presence)_?[pP]enalty seed maxRetries`;
const SETTINGS = [
  rule(number, SETTING_NUMBERS),
  rule(flag, 'stream parallel_tool_calls'),
  rule(modelName, 'model model_name'),
  rule(term, 'reasoning_effort'),
];
const settings = fields((field) => formIn(SETTINGS, field));

const conversationId = orStandIn(id);
const isChannel = (text: string) => isCodeName(text) || (/^(?:branch|join|start):/.test(text) && isName(text));
const channels: Form = (value) => (triggerChannels(value).every(isChannel) ? value : undefined);

/** The entries of a run's metadata, which is either one object or one attribute for each entry. */
const METADATA = [
  rule(name, 'langgraph_node lc_agent_name agent_collaborator_name'),
  rule(number, 'langgraph_step ls_temperature ls_max_tokens'),
  rule(orStandIn(id), '(?:langgraph_)?checkpoint_ns'),
  rule(channels, 'langgraph_triggers'),
  rule(term, 'ls_(?:provider|integration|model_type|agent_type)'),
  rule(modelName, 'ls_model_name'),
  rule(conversationId, '(?:thread|session|conversation)(?:_id|Id)'),
];
const METADATA_ENTRY = /^(?:[a-z_.]*metadata|[a-z_]+\.association\.properties)\.(\w+)$/;
const metadataForms = new Map<string, Form | undefined>();

function metadataForm(entry: string): Form | undefined {
  const form = metadataForms.get(entry) ?? formIn(METADATA, entry);
  if (form) metadataForms.set(entry, form);
  return form;
}

const TEMPLATE = /^(?:agent run|running (?:\d+ )?tools|(?:Agent run|Function|Handoff): \{\w+(?:!r)?\}(?: (?:→|->) \{\w+\})?)$/;
const hasNamingTemplate = (beside: Attributes) => /^(?:Agent run|Function): /.test(beside.text('logfire.msg_template') ?? '');
const isTyped = (beside: Attributes) =>
  /^(?:agent|tool)$/.test(beside.text('traceloop.span.kind') ?? beside.text('ioa_observe.span.kind') ?? '');

// Logfire writes any function's arguments under their own names, and OpenLLMetry names a task after its description.
const logfireName: Form = (value, beside) => (hasNamingTemplate(beside) ? name(value, beside) : undefined);
const entityName: Form = (value, beside) => (isTyped(beside) ? name : codeName)(value, beside);
const mlflowOutput: Form = (value, beside) =>
  (/LLM|CHAT_MODEL|EMBEDDING/.test(beside.text('mlflow.spanType') ?? '') ? response : outcome)(value, beside);

const openInferenceOutput: Form = (value, beside) =>
  (beside.text('openinference.span.kind') === 'LLM' ? billedResponse : outcome)(value, beside);

const HIDDEN = 'langsmith:hidden';
const hiddenTag: Form = (value) => (plainText(value)?.includes(HIDDEN) ? HIDDEN : undefined);

const CLAUDE = /^(?:span\.type|user_prompt|tool_name|ttft_ms|tool_use_id|request_id|request_body_id)$/;
const MESSAGE = String.raw`(?:llm.(?:in|out)put_messages.\d+.message|gen_ai.(?:prompt|completion).\d+)`;
/** The start of the keys of one of OpenInference's scores, and of one that a table's column names. */
const SCORE = String.raw`(?:(?:trace.)?(?:annotation|evaluation)s.\d+.(?:annotation|evaluation)|(?:trace_)?(?:eval|annotation).[A-Za-z][A-Za-z_\x20-]{0,63})`;
/** A label may be free text, so only a term or a few words in lower case stay. */
const scoreLabel = either(term, matching(/^[a-z]{1,20}(?: [a-z]{1,20}){1,2}$/));

const RULES: readonly Rule[] = [
  // The run record.
  rule(name, recorded(RECORD.agentId, RECORD.parentAgentId, RECORD.agentRole)),
  rule(term, recorded(RECORD.replayKind, RECORD.a2aMethod, RECORD.a2aTaskState, RECORD.mergeHumanReview)),
  rule(term, RECORD.missingSpans),
  rule(flag, `${LOGGED.turn} ${LOGGED.background} ${LOGGED.call} ${LOGGED.estimatedTime} ${LOGGED.missingContinuation}`),
  rule(number, `${LOGGED.missingAgents} ${LOGGED.missingTokens}`),
  rule(id, LOGGED.previousCall),
  rule(listOf(term), recorded(RECORD.stopReason)),
  rule(either(number, codeName), recorded(RECORD.errorCode)),
  rule(modelName, recorded(RECORD.mergeModelId)),
  rule(settings, recorded(RECORD.mergeModelParams)),
  rule(number, recorded(RECORD.tokensIn, RECORD.tokensOut, RECORD.budgetTokens, RECORD.budgetUsd, RECORD.budgetSeconds)),
  rule(id, recorded(RECORD.taskId, RECORD.a2aTaskId, RECORD.mergePromptId, RECORD.traceparent)),
  rule(id, recorded(RECORD.replayOf, RECORD.replayTraceId)),
  rule(hash, recorded(RECORD.inputHash, RECORD.outputHash, RECORD.taskDescriptionHash, RECORD.replayOriginalHash)),
  rule(reference, recorded(RECORD.inputRef, RECORD.outputRef)),
  rule(listOf(id), recorded(RECORD.mergeSelected, RECORD.mergeExcluded)),
  rule(conflicts, recorded(RECORD.mergeConflicts)),
  rule(exclusions, recorded(RECORD.mergeExclusionReason)),

  // Who ran.
  rule(
    name,
    String.raw`gen_ai.(?:agent|tool|workflow|guardrail|transfer.target|agent.handoff.target).name gen_ai.agent.id
    gen_ai.handoff.(?:from|to)_agent agent[._](?:name|role|id) x-quanta-agent-name tool.name
    graph.node.(?:id|name|parent_id) ai.telemetry.functionId ai.toolCall.name (?:sender|recipient)_agent_type
    entity.\d.(?:name|from_agent|to_agent) subagent_type koog.node.name service.(?:name|namespace) executor.id
    smolagents.managed_agents.\d+.name (?:nat|aiq).subspan.name`,
  ),
  rule(name, 'tool_name', CLAUDE),
  rule(name, 'role', /^mlflow\.span/),
  rule(name, 'source', /^beeai\.version$/),
  rule(logfireName, 'name', /^logfire\.msg_template$/),
  rule(entityName, '(?:traceloop|ioa_observe).entity.name'),
  rule(
    codeName,
    '(?:traceloop.)?workflow.name (?:langfuse|langsmith).trace.name exception.type event.name rpc.(?:method|service)',
  ),
  rule(calledAgent, 'input.value gen_ai.tool.call.arguments gcp.vertex.agent.tool_call_args'),
  rule(codeName, 'target', /^openinference\.span\.kind$/),

  // What kind of step it was.
  rule(
    term,
    String.raw`gen_ai.(?:operation.name|system|provider.name|tool.type|transfer.mode|output.type) ai.operationId ai.model.provider
    (?:openinference|traceloop|ioa_observe|langsmith|agentops|nat|aiq).span.kind (?:mastra.)?span.type span.(?:kind|subtype)
    llm.(?:request.type|provider|system) langfuse.observation.type mlflow.(?:spanType|spanFunctionName|llm.provider)
    logfire.span_type mcp.method.name messaging.(?:operation|system) edge_group.type entity.\d.type
    a2a[._]method[._]name http.(?:request.)?method db.system (?:in|out)put.mime_type
    telemetry.sdk.(?:name|language) deployment.environment(?:.name)? ${MESSAGE}.role`,
  ),
  rule(matching(/^(?:CrewAI|Crew|Pydantic) (?:Agent|Tool|Task|Crew|Kickoff|Flow)$/), 'resource.name'),
  rule(term, 'framework', /^span_type$/),
  rule(term, 'span_type', /^framework$/),
  rule(matching(TEMPLATE), 'logfire.msg_template'),
  rule(matching(/^\/[\w/{}:<>*.-]{0,200}$/), 'http.route'),
  rule(hiddenTag, 'langsmith.span.tags'),
  rule(version, '(?:service|telemetry.sdk|beeai|monocle_apptrace|prompt).version'),

  // How it ended.
  rule(
    listOf(term),
    String.raw`gen_ai.response.finish_reasons (?:llm.|gen_ai.completion.\d+.)?finish_reason ai.response.finishReason`,
  ),
  rule(term, String.raw`gen_ai.(?:tool|task|agent).status tool.status langfuse.observation.level log.severity`),
  rule(either(number, codeName), 'error.type http.(?:response.)?status_code rpc.grpc.status_code'),
  rule(errorText, 'exception.message langfuse.observation.status_message'),
  rule(flag, 'exception.escaped gen_ai.guardrail.triggered llm.is_streaming'),
  rule(flag, 'success', CLAUDE),
  rule(number, 'status_code ttft_ms cost_usd', CLAUDE),
  rule(response, 'gcp.vertex.agent.llm_response'),
  rule(signedMessage, 'traceloop.entity.output', /^traceloop\.workflow\.name$/),
  rule(steering, 'response'),
  rule(outcome, 'output', /^span_type$/),
  rule(mlflowOutput, 'mlflow.spanOutputs'),
  rule(openInferenceOutput, 'output.value'),
  rule(billedResponse, 'ai.response.providerMetadata'),
  rule(
    outcome,
    String.raw`gen_ai.(?:output.messages|completion|tool.call.result|task.output) gcp.vertex.agent.tool_response
    langfuse.observation.output (?:traceloop|ioa_observe).entity.output`,
  ),

  // Models, tokens and cost.
  rule(
    modelName,
    String.raw`gen_ai.(?:request|response).model ai.model.id ai.response.model (?:llm|llm.request|llm.response|embedding).model_name
    langfuse.observation.model.name mlflow.llm.model llm[._]model llm.response.model`,
  ),
  rule(modelName, 'model', new RegExp(`${CLAUDE.source}|^mlflow\\.span`)),
  rule(
    number,
    String.raw`(?:gen_ai|ai|llm).usage.[a-zA-Z_.15]*(?:[tT]okens|cost) llm.(?:token_count|cost).[a-z_.]+ operation.cost
    (?:(?:llm|usage|token_usage).)?(?:input|output|prompt|completion|total|reasoning|cached|cache_read|cache_creation)_tokens
    (?:llm.)?tokens.(?:input|output|prompt|completion|total) server.port
    (?:gen_ai.request|ai.settings).(?:${SETTING_NUMBERS.replaceAll(' ', '|')}) logfire.level_num mastra.model_step.step_index
    smolagents.max_steps`,
  ),
  rule(counts, 'langfuse.observation.(?:usage|cost)_details mlflow.(?:chat.tokenUsage|llm.cost)'),
  rule(settings, 'llm.invocation_parameters langfuse.observation.model.parameters invocation_params'),

  // Scores.
  rule(name, `${SCORE_KEYS.name} ${SCORE}.name`),
  rule(number, `${SCORE_KEYS.value} ${SCORE_KEYS.count} ${SCORE}.score`),
  rule(scoreLabel, `${SCORE_KEYS.label} ${SCORE}.label`),
  rule(term, `${SCORE_KEYS.source} ${SCORE}.annotator_kind`),
  rule(flag, SCORE_KEYS.isOfTrace),

  // What ties spans, traces and payloads together.
  rule(
    conversationId,
    String.raw`gen_ai.conversation.id (?:langfuse.)?session.id session_id gcp.vertex.agent.session_id mlflow.trace.session
    scope.agentic.session`,
  ),
  rule(
    id,
    String.raw`gen_ai.(?:response|tool.call).id ai.(?:response|toolCall).id tool(?:_call)?.id x-quanta-task-id
    workflow.id crew_(?:id|key) (?:task|agent)_key (?:event|agent)_loop.cycle_id
    gcp.vertex.agent.(?:event|invocation)_id entity.\d.from_agent_span_id`,
  ),
  rule(id, 'team_id', /^participant_names$/),
  rule(id, 'tool_use_id request_id request_body_id', CLAUDE),
  rule(reference, 'gen_ai.(?:in|out)put.messages_ref'),
  rule(fields(metadataForm), 'metadata langfuse.observation.metadata'),
];

/** An application's own key for an agent, such as `app.agent_name`. Inside a tool's arguments or result, it is data. */
const HOME_MADE_AGENT =
  /^(?!.*(?:arg|param|input|output|result|payload|response|message)\w*\.)[a-z][a-z_.-]{0,60}?(?:agent[._](?:name|id)|(?<=[._])(?:to|target)[._]agent)$|^(?:to|target)[._]agent$/;

/** The form of an attribute that may be structure. `keys` are all the keys beside it. */
export function formOf(key: string, keys: readonly string[]): Form | undefined {
  const entry = METADATA_ENTRY.exec(key)?.[1];
  return (entry && metadataForm(entry)) || formIn(RULES, key, keys) || (HOME_MADE_AGENT.test(key) ? name : undefined);
}

/** Whether an attribute of this form says what its span, or the agent, tool or model in it, is called. */
export const isNaming = (key: string, form: Form | undefined): boolean =>
  form === modelName ||
  form === logfireName ||
  form === entityName ||
  key === 'http.route' ||
  (form === name && !key.startsWith('service.'));
