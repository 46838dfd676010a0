import { asList, asNumber, asObject, asText, stringify, type Json, type JsonObject } from '../../json/value';
import { derivedId } from '../../trace/ids';
import { fromAnyTime } from '../../trace/time';
import { filled } from '../attribute-set';
import { usageAttributes } from '../readers/token-usage';
import { MAIN_AGENT, UNTYPED_AGENT, type AgentLog, type Conversation, type LogFile, type LogFormat } from './log';
import type { Entry, Logged, ToolCall } from './log';
import { terminusSteps } from './terminus';

/** What a result is called that answers no call, as when an agent gives its commands in its words. */
const OBSERVATION = 'observation';
const TERMINUS = /^terminus(?:-\d+)?$/;

interface Trajectory {
  fields: JsonObject;
  path: string;
}

const stepsOf = ({ fields }: Trajectory) => asList(fields.steps).map(asObject);
const resultsOf = (step: JsonObject) => asList(asObject(step.observation).results).map(asObject);
const referencesIn = (result: JsonObject) => asList(result.subagent_trajectory_ref).map(asObject);
const folderOf = (path: string) => path.replace(/[^/\\]*$/, '');
const fileOf = (path: string) => path.slice(folderOf(path).length).replace(/\.gz$/, '');

/** A message is text, or parts of which a picture is a path. */
const blocksOf = (message: Json | undefined): Json[] =>
  (Array.isArray(message) ? message : message ? [{ type: 'text', text: message }] : []).map((part) => {
    const { type, source } = asObject(part);
    return type === 'image' ? { type, uri: asObject(source).path } : part;
  });

/** A step's metrics under their OpenTelemetry names. */
const usageOf = (metrics: JsonObject): JsonObject => ({
  ...usageAttributes({
    ...metrics,
    cached_input_tokens: metrics.cached_tokens,
    cache_write_input_tokens: asObject(metrics.extra).cache_creation_input_tokens,
  }),
  'gen_ai.usage.cost': metrics.cost_usd,
});

const totalsOf = ({ fields }: Trajectory): JsonObject =>
  usageOf(
    Object.fromEntries(Object.entries(asObject(fields.final_metrics)).map(([key, value]) => [key.replace(/^total_/, ''), value])),
  );

const tokensIn = (usage: JsonObject = {}) =>
  (asNumber(usage['gen_ai.usage.input_tokens']) ?? 0) + (asNumber(usage['gen_ai.usage.output_tokens']) ?? 0);

const countedIn = ({ entries, usage }: Conversation) =>
  entries.reduce((sum, entry) => sum + (entry.type === 'reply' ? tokensIn(entry.attributes) : 0), tokensIn(usage));

/** Finds the trajectories that others refer to. A session id may be shared, so it counts only where nothing else is given. */
class Trajectories {
  constructor(readonly files: readonly Trajectory[]) {}

  at(from: Trajectory, path: Json | undefined): Trajectory | undefined {
    const wanted = asText(path)?.replace(/^\.\//, '');
    if (!wanted) return undefined;
    const others = this.files.filter((other) => other !== from && fileOf(other.path) === fileOf(wanted));
    return [folderOf(from.path) + folderOf(wanted), folderOf(from.path)]
      .map((folder) => others.find((other) => folderOf(other.path) === folder))
      .find(Boolean);
  }

  referredTo(from: Trajectory, { trajectory_id: id, trajectory_path: path, session_id: session }: JsonObject) {
    const has = (key: string, value: Json | undefined) => (one: Trajectory) =>
      value != null && one !== from && asText(one.fields[key]) === asText(value);
    const embedded = asList(from.fields.subagent_trajectories).map((fields) => ({ fields: asObject(fields), path: from.path }));
    const all = [...embedded, ...this.files];
    return all.find(has('trajectory_id', id)) ?? (path ? this.at(from, path) : all.find(has('session_id', id ? null : session)));
  }

  /** The files that continue or serve another. */
  dependants(): Set<Trajectory | undefined> {
    return new Set(
      this.files.flatMap((file) => [
        this.at(file, file.fields.continued_trajectory_ref),
        ...stepsOf(file)
          .flatMap(resultsOf)
          .flatMap(referencesIn)
          .map((reference) => this.referredTo(file, reference)),
      ]),
    );
  }
}

/** Reads a trajectory with its continuations and its sub-agents. */
class TrajectoryReader {
  readonly conversations: Conversation[] = [];
  lacksContinuation = false;
  private readonly read = new Set<JsonObject>();

  constructor(private readonly all: Trajectories) {}

  add(first: Trajectory | undefined, at?: string): void {
    if (first && this.read.has(first.fields)) return;
    const agent = asText(asObject(first?.fields.agent).name) ?? (at ? UNTYPED_AGENT : MAIN_AGENT);
    const conversation: Conversation = {
      id: `${this.conversations.length}`,
      agent,
      entries: [],
      delegation: at ? { at } : undefined,
    };
    this.conversations.push(conversation);
    const { entries } = conversation;
    for (let part = first; part && !this.read.has(part.fields); part = this.all.at(part, part.fields.continued_trajectory_ref)) {
      this.read.add(part.fields);
      if (entries.length > 0) entries.push({ ...entries.at(-1)!, type: 'compaction' });
      for (const step of stepsOf(part)) {
        const logged = { time: fromAnyTime(step.timestamp), raw: { text: () => stringify(step) } };
        const steps = TERMINUS.test(agent) ? terminusSteps(step, entries.length === 0) : [step];
        for (const one of steps) this.step(one, logged, part, conversation);
      }
      conversation.usage = totalsOf(part);
      const next = part.fields.continued_trajectory_ref;
      this.lacksContinuation ||= Boolean(next) && !this.all.at(part, next);
    }
    if (entries.some((entry) => entry.type === 'reply' && tokensIn(entry.attributes) > 0)) conversation.usage = undefined;
    if (entries.length > 0) entries.push({ time: undefined, raw: entries.at(-1)!.raw, type: 'stop' });
  }

  private step(step: JsonObject, logged: Logged, trajectory: Trajectory, { id: own, entries }: Conversation): void {
    const [id, content, results] = [`step-${own}-${entries.length}`, blocksOf(step.message), resultsOf(step)];
    const context = (role: string, said: Json | undefined, place?: string) =>
      entries.push({ ...logged, type: 'context', role, content: said, id: place });
    // Only an agent's step can have calls or tokens, whatever it is labelled.
    const isAgents =
      step.source === 'agent' || filled(step.tool_calls) !== undefined || usageAttributes(step.metrics) !== undefined;
    if (step.is_copied_context === true) {
      context(isAgents ? 'assistant' : (asText(step.source) ?? 'system'), content);
      for (const result of results) context('tool', result.content);
    } else if (isAgents) this.agentStep(step, trajectory, logged, id, entries);
    else {
      const references = results.flatMap(referencesIn);
      if (step.source === 'user')
        entries.push({ ...logged, type: 'prompt', content, isQueued: entries.at(-1)?.type === 'prompt' });
      else context('system', content, references.length > 0 ? id : undefined);
      if (asObject(asObject(step.extra).context_management).boundary === 'replace')
        entries.push({ ...logged, type: 'compaction' });
      for (const result of results) context('system', result.content);
      for (const reference of references) this.add(this.all.referredTo(trajectory, reference), id);
    }
  }

  private agentStep(step: JsonObject, trajectory: Trajectory, logged: Logged, id: string, entries: Entry[]): void {
    const agent = asObject(trajectory.fields.agent);
    // The ids of calls need be unique only within their step.
    const calls: ToolCall[] = asList(step.tool_calls)
      .map(asObject)
      .map((call, at) => ({
        ...logged,
        id: `${id}-${asText(call.tool_call_id) ?? at}`,
        name: asText(call.function_name) ?? 'tool',
        input: call.arguments ?? {},
      }));
    const parts = [
      ...(step.reasoning_content ? [{ type: 'reasoning', text: step.reasoning_content }] : []),
      ...blocksOf(step.message),
      ...calls.map((call) => ({ type: 'tool_call', id: call.id, name: call.name, arguments: call.input })),
    ];
    const isFirst = entries.findLast(({ type }) => type === 'reply' || type === 'compaction')?.type !== 'reply';
    const attributes = {
      'gen_ai.request.model': asText(step.model_name ?? agent.model_name),
      ...usageOf(asObject(step.metrics)),
      'gen_ai.tool.definitions': isFirst ? filled(agent.tool_definitions) : undefined,
    };
    entries.push({ ...logged, type: 'reply', parts, calls, attributes, hasNoModel: asNumber(step.llm_call_count) === 0 });

    const results = resultsOf(step);
    const unanswered = new Map(calls.map((call) => [call.id, call]));
    results.forEach((result, at) => {
      const isOnly = result.source_call_id == null && calls.length === 1 && results.length === 1;
      let call = isOnly ? calls[0] : unanswered.get(`${id}-${asText(result.source_call_id)}`);
      if (!call) calls.push((call = { ...logged, id: `${id}-result-${at}`, name: OBSERVATION }));
      unanswered.delete(call.id);
      entries.push({ ...logged, type: 'result', callId: call.id, content: result.content ?? undefined });
      for (const reference of referencesIn(result)) this.add(this.all.referredTo(trajectory, reference), call.id);
    });
  }
}

function readTrajectories(files: readonly LogFile[]): AgentLog[] {
  const all = new Trajectories(files.flatMap(({ name, records }) => records.map(({ fields }) => ({ fields, path: name }))));
  const dependants = all.dependants();
  const repeats = new Map<string, number>();
  return all.files
    .filter((file) => !dependants.has(file))
    .map((file) => {
      // Session ids and file names both repeat between trials, so the id also comes from how the trajectory begins.
      const { message, timestamp } = asObject(stepsOf(file)[0]);
      const key = [file.fields.session_id, file.fields.trajectory_id, fromAnyTime(timestamp)?.micros, message]
        .map(stringify)
        .join();
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      const reader = new TrajectoryReader(all);
      reader.add(file);
      const { conversations, lacksContinuation } = reader;
      // A call that was cut short can be in the total and have no step.
      const missingTokens = conversations.reduce((rest, one) => rest - countedIn(one), tokensIn(totalsOf(file)));
      return {
        id: derivedId(`${repeats.get(key)}${key}`, 32),
        product: conversations[0]!.agent,
        fileName: file.path,
        conversations,
        lacksContinuation,
        missingTokens: Math.max(0, missingTokens),
      };
    });
}

// A reference may be a path, an id or a session, to a file that comes later, so all trajectories are read together.
export const atif: LogFormat = { ties: () => ['all'], read: readTrajectories };
