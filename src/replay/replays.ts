import type { Analysis } from '../analysis/analyse';
import { spanAt, spanHandle, spanLabel, type SpanHandle } from '../analysis/span-label';
import { agentName } from '../analysis/turns/turn-text';
import { RECORD } from '../record/attributes';
import { InputError, type Failure } from '../trace/input-error';
import { estimateTokens, type ModelClient } from './chat';
import { parseParameters, standardOnly } from './parameters';
import { recordedCall, type RecordedCall } from './recorded-call';
import { compared, editableText, prepare, type Changes, type Replayed } from './replay';
import { savedRun, type SavedRun } from './saved-run';
import { planSubstitution } from './substitution/plan';
import { substitute, type Corrections } from './substitution/substitute';

/** What the reader has changed, with the parameters still as typed. */
export type Draft = Omit<Changes, 'parameters'> & { parameters?: string };

export type ShownStep = Omit<Replayed, 'span' | 'request'> & { span: SpanHandle };

export interface Outcome {
  steps: ShownStep[];
  stop?: Failure & { canContinue: boolean };
  answer?: { span: SpanHandle; before: string; after?: string };
  /** Missing when no call finished. */
  saved?: SavedRun;
}

const NO_MODEL = 'The model is not recorded. Name one.';

function shownStep(analysis: Analysis, replayed: Replayed): ShownStep {
  const { span, request: _, ...step } = replayed;
  return { ...step, span: spanHandle(analysis, span) };
}

function drafted(analysis: Analysis, call: RecordedCall, draft: Draft) {
  const parsed = draft.parameters === undefined ? undefined : parseParameters(draft.parameters);
  const prepared = prepare(analysis, call, { ...draft, parameters: typeof parsed === 'string' ? undefined : parsed });
  return { prepared, problem: typeof parsed === 'string' ? parsed : prepared.request.model ? undefined : NO_MODEL };
}

/** The recorded call, as the form starts out. */
export function replayForm(analysis: Analysis, key: string) {
  const { request, blocked } = recordedCall(analysis, spanAt(analysis, key));
  return {
    blocked,
    model: request.model,
    parameters: JSON.stringify(standardOnly(request.parameters), null, 1).replace(/\n\s*/g, ' '),
    tools: request.tools?.map((tool) => tool.function.name) ?? [],
    messages: request.messages.map((message) => ({
      role: message.role,
      text: editableText(message),
      calls: message.tool_calls?.map(({ function: call }) => `${call.name}(${call.arguments})`) ?? [],
    })),
  };
}

/** What a click would send. A `problem` says why it cannot be sent as it stands. */
export function replayForecast(analysis: Analysis, key: string, draft: Draft) {
  const { prepared, problem } = drafted(analysis, recordedCall(analysis, spanAt(analysis, key)), draft);
  const { request, differences, credentials } = prepared;
  return { requests: 1, tokens: estimateTokens(request), credentials, differences, problem };
}

export async function runReplay(
  analysis: Analysis,
  key: string,
  draft: Draft,
  view: string,
  client: ModelClient,
): Promise<Outcome> {
  const call = recordedCall(analysis, spanAt(analysis, key));
  const { prepared, problem } = drafted(analysis, call, draft);
  const obstacle = call.blocked ?? problem;
  if (obstacle) throw new InputError('This call cannot be replayed.', obstacle);
  const { reply, failure } = await client(prepared.request);
  if (failure) return { steps: [], stop: { ...failure, canContinue: false } };
  const step = await compared(analysis, call, prepared, reply);
  const goal = `${step.kind === 'regression' ? 'Regression check' : 'Experiment'}: replay of ${agentName(analysis, call.span)}’s model call`;
  return { steps: [shownStep(analysis, step)], saved: savedRun(analysis, { span: call.span, goal, view }, [step]) };
}

export function substitutionForm(analysis: Analysis, key: string, value?: string) {
  const plan = planSubstitution(analysis, spanAt(analysis, key), value);
  if (typeof plan === 'string') return { blocked: plan };
  const { source, calls, unreadable } = plan;
  const prepared = calls.map((call) => prepare(analysis, call, {}));
  const [first] = calls;
  const forecast = {
    requests: calls.length,
    tokens: prepared.reduce((sum, { request }) => sum + estimateTokens(request), 0),
    credentials: prepared.reduce((sum, { credentials }) => sum + credentials, 0),
  };
  return {
    blocked: first!.blocked && `${agentName(analysis, first!.span)}’s call is the first to consume it. ${first!.blocked}`,
    plan: {
      recorded: source.text,
      request: plan.request,
      calls: calls.map(({ span, request, blocked }) => ({ span: spanHandle(analysis, span), model: request.model, blocked })),
      unreadable,
      forecast,
    },
  };
}

export async function runSubstitution(
  analysis: Analysis,
  key: string,
  corrected: string,
  { value, ...changes }: Corrections & { value?: string },
  view: string,
  client: ModelClient,
): Promise<Outcome> {
  const span = spanAt(analysis, key);
  const plan = planSubstitution(analysis, span, value);
  if (typeof plan === 'string') throw new InputError('This output cannot be substituted.', plan);
  const { steps, stop, answer } = await substitute(analysis, plan, corrected, changes, client);
  const attributes = {
    [RECORD.replaySubstituted]: corrected,
    [RECORD.stopReason]: stop && `stopped early: ${stop.cause}`,
    'output.value': answer?.after,
  };
  const goal = `Experiment: ${spanLabel(analysis, span)} with a corrected output`;
  return {
    steps: steps.map((step) => shownStep(analysis, step)),
    stop,
    answer: answer && { ...answer, span: spanHandle(analysis, answer.span) },
    saved: steps.length > 0 ? savedRun(analysis, { span, goal, view, attributes }, steps) : undefined,
  };
}
