import { parseEmbedded } from '../json/embedded';
import { asObject, asText, isObject, isText, type Json } from '../json/value';
import { messageText, type Budget, type Payload } from '../trace/content';
import type { Evidence, Facts } from '../trace/facts';
import { parseTraceState } from '../trace/ids';
import { losesSpans } from '../trace/notice';
import type { Run } from '../trace/run';
import { isCalledRemotely, isPlaceholder } from '../trace/span';
import { childrenOf, isWithin, NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { excerpt } from '../trace/wording';
import type { Turns } from './turns/turns';

/** What was asked, and how it ended. */
export interface Task {
  span: IndexIntoSpans;
  name: string;
  /** Inferred from the first user message where `task.goal` is not recorded. */
  goal?: { text: string; evidence: Evidence; span: IndexIntoSpans };
  /** `incomplete`: spans are known to be missing. `running`: it has not ended. */
  status: 'completed' | 'failed' | 'stopped' | 'running' | 'incomplete';
  stopReason?: string;
  error?: string;
  budget?: Budget;
  service?: string;
  tenant?: string;
  workflow?: string;
}

const GOAL_LENGTH = 2000;
const GOAL_DEPTH = 2;
/** An emitter may record a call several times over, and its prompt only once. */
const CALLS_TRIED = 3;
const GOAL_KEYS = ['task', 'question', 'query', 'input', 'prompt', 'goal', 'request', 'user_input', 'message', 'topic', 'text'];

/** The field that holds the request, which may be a record with such a field of its own. */
function requestIn(value: Json | undefined, depth = 0): string | undefined {
  const fields = asObject(value);
  const [only, other] = Object.values(fields);
  const named = GOAL_KEYS.map((key) => fields[key]);
  return (
    named.map(asText).find(Boolean) ??
    (other === undefined && isText(only) ? asText(only) : undefined) ??
    (depth < GOAL_DEPTH
      ? named
          .filter(isObject)
          .map((inner) => requestIn(inner, depth + 1))
          .find(Boolean)
      : undefined)
  );
}

/** The request in an input: its last message from the user, or the field that holds it. */
export function askedIn(input: Payload | undefined): string | undefined {
  // Earlier user messages are the conversation's history; the last one is what this run answers.
  if (input?.messages) {
    const asked = input.messages.findLast(
      ({ role, parts, isRestated }) => role === 'user' && !isRestated && parts.some(({ type }) => type === 'text'),
    );
    return asked && messageText(asked);
  }
  const value = parseEmbedded(input?.text ?? '');
  return value === undefined ? input?.text : requestIn(value);
}

function findGoal(run: Run, { turns, turnOf, kinds }: Turns, task: IndexIntoSpans): Task['goal'] {
  const recorded = run.content(task).goal;
  if (recorded) return { text: excerpt(recorded, GOAL_LENGTH), evidence: 'recorded', span: task };
  // With the root missing, the first input is some worker's brief and not the run's goal.
  if (isPlaceholder(run.spans[task]!) && childrenOf(run, task).length > 1) return undefined;
  const opening =
    task + 1 < run.after[task]! && kinds[task + 1] === 'step' && !run.facts[task + 1]!.plumbing ? task + 1 : NO_SPAN;
  const [workflow, turn, call] = [kinds.indexOf('workflow'), turns[0]?.span ?? NO_SPAN, kinds.indexOf('model')];
  // A workflow, an agent or a call may be recorded twice, one span inside the other, and only the inner one has the input.
  const inner = (span: IndexIntoSpans) =>
    span !== NO_SPAN && run.parent[span + 1] === span && kinds[span + 1] === kinds[span] ? span + 1 : NO_SPAN;
  const turnsCall = turns[0]?.spans.find((span) => kinds[span] === 'model') ?? NO_SPAN;
  const calls = turnOf[call]?.spans.filter((span) => kinds[span] === 'model').slice(0, CALLS_TRIED) ?? [call, inner(call)];
  for (const span of [task, opening, workflow, inner(workflow), turn, inner(turn), ...calls, turnsCall]) {
    if (span === NO_SPAN) continue;
    const text = askedIn(run.content(span).input);
    // A placeholder for removed text is one word, and says nothing of the goal.
    if (run.content(span).redacted?.includes('input') && !text?.includes(' ')) continue;
    if (text?.trim()) return { text: excerpt(text, GOAL_LENGTH), evidence: 'inferred', span };
  }
  return undefined;
}

/** Some frameworks and programs end a run's span normally whatever its agents raise. With no result, it has failed if its last turn has. */
function errorOf(run: Run, { kinds }: Turns, index: IndexIntoSpans): Facts['error'] {
  const { error } = run.facts[index]!;
  if (error !== undefined || kinds[index] === 'agent') return error;
  const isBare = (span: IndexIntoSpans) =>
    ['workflow', 'step', 'other'].includes(kinds[span]!) && run.after[span]! > span + 1 && !run.content(span).output;
  let last = index;
  while (isBare(last)) last = childrenOf(run, last).reduce((a, b) => (run.spans[b]!.end < run.spans[a]!.end ? a : b));
  return kinds[last] === 'agent' ? run.facts[last]!.error : undefined;
}

/**
 * Whether a span is missing that others name as their parent. Spans are sent as they end, so that is how a crashed or
 * unfinished run looks. The caller of the run as a whole is no part of it: one in another process, or above a recorded task.
 */
function lacksParents(run: Run, task: IndexIntoSpans): boolean {
  const isCaller = (root: IndexIntoSpans) =>
    childrenOf(run, root).every((child) => isCalledRemotely(run.spans[child]!) || (child === task && run.facts[task]!.isTask)) ||
    (root !== task && isWithin(run, root, task) && run.parent[task] !== root && run.facts[task]!.isTask);
  return childrenOf(run, NO_SPAN).some((root) => isPlaceholder(run.spans[root]!) && (root === task || !isCaller(root)));
}

/** Whether the run's root has yet to arrive or to end. */
export const isOpen = ({ run, task }: { run: Run; task: Task }): boolean =>
  task.status === 'running' ||
  (task.status === 'incomplete' &&
    childrenOf(run, NO_SPAN).every((root) => isPlaceholder(run.spans[root]!)) &&
    lacksParents(run, task.span));

/** Ends that are recorded in a way that could not be read are ends all the same. */
const hasUnreadEnds = ({ notices, spans }: Run) =>
  notices.some(({ type }) => type === 'unreadable-time') && spans.every(({ end }) => Number.isNaN(end));

function statusOf(run: Run, index: IndexIntoSpans, error: Facts['error']): Task['status'] {
  const span = run.spans[index]!;
  const { stopReason } = run.facts[index]!;
  if (isPlaceholder(span)) return 'incomplete';
  if (error || stopReason === 'error') return 'failed';
  if (Number.isNaN(span.end) && !Number.isNaN(span.start) && !hasUnreadEnds(run)) return 'running';
  if (stopReason !== undefined && stopReason !== 'completed' && stopReason !== 'tool_call') return 'stopped';
  return run.notices.some(losesSpans) || lacksParents(run, index) ? 'incomplete' : 'completed';
}

export function describeTask(run: Run, turns: Turns): Task {
  const marked = run.facts.findIndex(({ isTask }) => isTask);
  const roots = childrenOf(run, NO_SPAN);
  // A lone span under a missing parent stands for the run, unless that parent is known to be of the same process.
  const lone = roots.length === 1 && run.after[1] === run.spans.length ? run.spans[1] : undefined;
  const top =
    roots.find((root) => !isPlaceholder(run.spans[root]!)) ??
    (lone && (lone.isParentRemote !== false || isCalledRemotely(lone)) ? 1 : 0);
  const index = marked === NO_SPAN ? top : marked;
  const span = run.spans[index]!;
  const { stopReason, runName, title } = run.facts[index]!;
  const error = errorOf(run, turns, index);
  const state = parseTraceState(span.traceState ?? run.spans.find(({ traceState }) => traceState)?.traceState);
  const named = isPlaceholder(span) ? run.spans[index + 1]! : span;
  return {
    span: index,
    name: isPlaceholder(span) && !lone ? `${named.name} and others` : (runName ?? title ?? named.name),
    goal: findGoal(run, turns, index),
    status: statusOf(run, index, error),
    stopReason,
    error: error ? excerpt(error.message ?? error.code ?? '', 300) : undefined,
    budget: run.content(index).budget,
    service: named.origin.resource.text('service.name'),
    tenant: state.get('tenant'),
    workflow: state.get('workflow'),
  };
}
