import type { Analysis } from '../../analysis/analyse';
import { answerOf } from '../../analysis/answer';
import { timelineOf } from '../../analysis/turns/timeline';
import { agentName } from '../../analysis/turns/turn-text';
import type { Failure } from '../../trace/input-error';
import type { IndexIntoSpans } from '../../trace/tree';
import { excerpt } from '../../trace/wording';
import type { ChatMessage, ModelClient, Output, ToolCall } from '../chat';
import { toolCall } from '../chat-messages';
import { callsInTurn } from '../model-calls';
import { callText, canonical, outputOf, outputText } from '../output';
import type { RecordedCall } from '../recorded-call';
import { compared, prepare, type Changes, type Replayed } from '../replay';
import type { SubstitutionPlan } from './plan';
import { isHandoffTool, recordedResult } from './recorded-tools';
import { changedFields, Replacements, textFields } from './replacements';

/** How many further calls an agent may make once it has left the recorded path. */
const MAX_EXTRA_ROUNDS = 4;

export interface Substitution {
  steps: Replayed[];
  /** Why it ended early. `canContinue`: the endpoint failed, and the record is not at fault. */
  stop?: Failure & { span: IndexIntoSpans; canContinue: boolean };
  /** `after` is missing where the correction did not reach the call that wrote the answer. */
  answer?: { span: IndexIntoSpans; before: string; after?: string };
}

export interface Corrections extends Pick<Changes, 'model' | 'keepsCredentials'> {
  /** They take the place of those of the plan's `request`. */
  arguments?: string;
}

class Stop {
  constructor(
    readonly failure: Failure,
    readonly canContinue = false,
  ) {}
}

const halt = (cause: string) => new Stop({ cause, nextStep: 'The record cannot show what would have happened next.' });

/** Carries one corrected output through the calls that consumed it. */
class Rerun {
  readonly steps: Replayed[] = [];
  /** By recorded call, the output that now stands for it. */
  readonly outputs = new Map<IndexIntoSpans, Output>();
  private readonly replacements = new Replacements();
  /** Calls that an agent no longer makes, having reached its answer by another path. */
  private readonly bypassed = new Set<IndexIntoSpans>();

  constructor(
    private readonly analysis: Analysis,
    private readonly plan: SubstitutionPlan,
    corrected: string,
    private readonly changes: Corrections,
    private readonly client: ModelClient,
  ) {
    const asked = plan.request?.arguments;
    if (asked) this.replacements.add({ before: asked, after: changes.arguments ?? asked, older: plan.source.older });
    this.replacements.add({ ...plan.source, before: plan.source.text, after: corrected });
  }

  async visit(call: RecordedCall): Promise<void> {
    const messages = this.bypassed.has(call.span) ? undefined : this.replacements.applyTo(call.request.messages);
    if (!messages) return;
    if (call.blocked) throw new Stop({ cause: `${this.who(call)}’s call cannot be made again.`, nextStep: call.blocked });
    const reply = await this.send(call, messages);
    const recorded = call.output;
    if (!recorded && call !== this.plan.calls.at(-1))
      throw halt(`${this.who(call)}’s output is not recorded, so the new one cannot be put in its place.`);
    if (reply.calls.length === 0 && !recorded?.calls.length) return this.settle(call, reply);
    if (recorded && this.keepsToRecord(call, recorded.calls, reply.calls)) return this.settle(call, reply);
    await this.leaveRecord(call, messages, reply);
  }

  private who = ({ span }: RecordedCall) => agentName(this.analysis, span);

  private async send(call: RecordedCall, messages: ChatMessage[]): Promise<Output> {
    const gaps = ['The prompt holds a substituted value.', ...call.gaps];
    const prepared = prepare(this.analysis, { ...call, request: { ...call.request, messages }, gaps }, this.changes);
    if (!prepared.request.model)
      throw new Stop({ cause: `${this.who(call)}’s model is not recorded.`, nextStep: 'Name a model, and run it again.' });
    const { reply, failure } = await this.client(prepared.request);
    if (failure) throw new Stop(failure, true);
    this.steps.push(await compared(this.analysis, call, prepared, reply));
    return reply;
  }

  private settle({ span, output, request }: RecordedCall, fresh: Output): void {
    this.outputs.set(span, fresh);
    this.replacements.add({ before: output?.text ?? '', after: fresh.text, older: request.messages });
  }

  /** Whether the recorded results still hold: the same calls, or hand-offs whose new briefs can be passed on. */
  private keepsToRecord(call: RecordedCall, recorded: readonly ToolCall[], fresh: readonly ToolCall[]): boolean {
    if (recorded.length !== fresh.length) return false;
    const unmatched = [...recorded];
    const take = (matches: (other: ToolCall) => boolean) => {
      const position = unmatched.findIndex(matches);
      return position < 0 ? undefined : unmatched.splice(position, 1)[0];
    };
    const briefs = fresh
      .filter((asked) => !take((other) => callText(other) === callText(asked)))
      .map((asked) => ({ asked, made: take(({ name }) => name === asked.name) }));
    if (!briefs.every(({ asked, made }) => made && this.canPassOn(call, made, asked))) return false;
    const older = call.request.messages;
    for (const { asked, made } of briefs)
      for (const [before, after] of [...changedFields(made!.arguments, asked.arguments), [made!.arguments, asked.arguments]])
        this.replacements.add({ before, after, older });
    return true;
  }

  /** A new brief counts only if the receiver's prompt shows where each change belongs. */
  private canPassOn(call: RecordedCall, made: ToolCall, asked: ToolCall): boolean {
    const { turnOf } = this.analysis.turns;
    if (!isHandoffTool(this.analysis, made.name)) return false;
    const others = this.plan.calls
      .slice(this.plan.calls.indexOf(call) + 1)
      .filter(({ span }) => turnOf[span] !== turnOf[call.span]);
    const isReceived = (before: string) => {
      const probe = new Replacements();
      probe.add({ before, after: '\0', older: [] });
      return others.some(({ request }) => probe.applyTo(request.messages));
    };
    const changed = changedFields(made.arguments, asked.arguments);
    const frame = ({ arguments: text }: ToolCall) =>
      canonical(text).replace(/"(?:[^"\\]|\\.)*"(:?)/g, (token, colon) => (colon ? token : '""'));
    // An agent's name among the changed fields means another receiver, whose work is not recorded.
    const { names } = this.analysis.turns.agents;
    if (changed.some(([before]) => names.includes(before))) return false;
    return textFields(made.arguments).size > 0 && frame(made) === frame(asked) && changed.every(([before]) => isReceived(before));
  }

  /** Plays the agent's tool loop with recorded results until it answers. That answer stands for the one that ended the recorded loop. */
  private async leaveRecord(call: RecordedCall, prompt: ChatMessage[], first: Output): Promise<void> {
    const { analysis } = this;
    const messages = [...prompt];
    let reply = first;
    for (let round = 0; reply.calls.length > 0; round++) {
      const calls = reply.calls.map((asked, position) =>
        toolCall(`again${round}${String(position).padStart(3, '0')}`, asked.name, asked.arguments),
      );
      messages.push({ role: 'assistant', content: reply.text || null, tool_calls: calls });
      for (const { id, function: asked } of calls)
        messages.push({ role: 'tool', tool_call_id: id, content: this.resultFor(call, asked) });
      if (round === MAX_EXTRA_ROUNDS)
        throw halt(`${this.who(call)} was still calling tools after ${MAX_EXTRA_ROUNDS} further rounds.`);
      reply = await this.send({ ...call, output: undefined }, [...messages]);
    }
    const inTurn = callsInTurn(analysis, call.span);
    const recordedAt = (span: IndexIntoSpans) => outputOf(analysis.run.content(span).output);
    const last = inTurn.slice(inTurn.indexOf(call.span)).find((span) => recordedAt(span)?.calls.length === 0);
    if (last === undefined)
      throw halt(`${this.who(call)} now answers, where the recorded turn ended with a tool call or a hand-off.`);
    const { byStart } = timelineOf(analysis);
    const turn = analysis.turns.turnOf[call.span];
    for (const { span } of this.plan.calls) {
      let above = analysis.turns.turnOf[span];
      while (above && above !== turn) above = above.above;
      if (above === turn && byStart(span, last) <= 0) this.bypassed.add(span);
    }
    this.settle({ ...call, span: last, output: recordedAt(last) }, reply);
  }

  private resultFor(call: RecordedCall, asked: ToolCall): string {
    const shown = excerpt(callText(asked), 200);
    if (isHandoffTool(this.analysis, asked.name))
      throw halt(`${this.who(call)} asked for ${shown}, a hand-off that the record lacks at this point.`);
    const result = recordedResult(this.analysis, call.span, asked);
    if (!result) throw halt(`${this.who(call)} asked for ${shown}, a call that the record lacks. Tools are never run.`);
    return this.replacements.inText(result.text, { role: 'tool', tool_call_id: result.callId });
  }
}

/** Makes again, in order, the calls whose prompts the corrected output changes, directly or through another call's new output. */
export async function substitute(
  analysis: Analysis,
  plan: SubstitutionPlan,
  corrected: string,
  changes: Corrections,
  client: ModelClient,
): Promise<Substitution> {
  const rerun = new Rerun(analysis, plan, corrected, changes, client);
  for (const call of plan.calls) {
    try {
      await rerun.visit(call);
    } catch (stop) {
      if (!(stop instanceof Stop)) throw stop;
      return { steps: rerun.steps, stop: { ...stop.failure, span: call.span, canContinue: stop.canContinue } };
    }
  }
  const { steps, outputs } = rerun;
  const answer = answerOf(analysis);
  const span = typeof answer !== 'string' && analysis.turns.kinds[answer.span] === 'model' ? answer.span : undefined;
  if (span === undefined) return { steps };
  const [recorded, fresh] = [outputOf(analysis.run.content(span).output)!, outputs.get(span)];
  return { steps, answer: { span, before: outputText(recorded), after: fresh && outputText(fresh) } };
}
