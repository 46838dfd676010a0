import { objectIn } from '../../json/embedded';
import { asList, asObject, asText, type JsonObject } from '../../json/value';

// Terminus, Harbor's own agent, has no system prompt and no tools. It gets its instructions in the user's role, and
// gives its commands as JSON in its reply.

const TASK = /\nTask Description:\n([^]*)\n\nCurrent terminal state:/;

/** A reply that was logged as the model wrote it, in the form that Terminus logs by default. */
function withCalls(step: JsonObject): JsonObject {
  const { analysis, plan, commands, task_complete: isComplete } = objectIn(asText(step.message) ?? '') ?? {};
  if (!analysis || !Array.isArray(commands) || asList(step.tool_calls).length > 0) return step;
  const calls = [
    ...commands.map((command) => ({ function_name: 'bash_command', arguments: asObject(command) })),
    ...(isComplete === true ? [{ function_name: 'mark_task_complete' }] : []),
  ];
  return { ...step, message: `Analysis: ${asText(analysis)}\nPlan: ${asText(plan) ?? ''}`, tool_calls: calls };
}

/** The steps that one step of Terminus stands for. Of what has the user's role, only the task is the user's. */
export function terminusSteps(step: JsonObject, isFirst: boolean): JsonObject[] {
  if (step.source !== 'user') return [withCalls(step)];
  const message = asText(step.message) ?? '';
  const found = isFirst ? TASK.exec(message) : null;
  if (!found) return [isFirst ? step : { ...step, source: 'system' }];
  const instructions = message.replace(TASK, '\nCurrent terminal state:');
  return [
    { ...step, source: 'system', message: instructions },
    { ...step, message: found[1]!.trim() },
  ];
}
