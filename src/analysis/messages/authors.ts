import { parseLiteral } from '../../json/embedded';
import type { Message, Part } from '../../trace/content';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { NO_AGENT } from '../turns/agents';
import { timelineOf } from '../turns/timeline';
import type { Turn } from '../turns/turns';
import { textOfPart, type Author, type MessageRow } from './rows';

/** An input, and where it stands, as far as that tells who can have written it. */
export interface Setting {
  span: IndexIntoSpans;
  messages: readonly Message[];
  /** No span above it records an input. */
  isOutermost: boolean;
  /** A request came in through it. */
  isEntry: boolean;
  /** It holds a message that is known to be the user's. */
  holdsUser: boolean;
}

/** In a group chat, code is run by a participant, whose message is the program's report. */
export const isExecutionReport = (text: string): boolean => /^\s*exit[ _]?code\W{0,3}\d/i.test(text);
/** Agents that act through their words get a tool's result in the user's role, under this label. */
const OBSERVATION = /^\s*(?:Call id: \S+\s+)?Observation:/;
/** A shorter request may stand in another message by chance. */
const DISTINCTIVE_GOAL = 20;
const MAX_CONTAINERS = 16;

/** Whether a span's turn got its task from outside the run. A container that only runs agents passes on what it was given. */
export function isFirstHand(analysis: Analysis, span: IndexIntoSpans): boolean {
  const timeline = timelineOf(analysis);
  let turn: Turn | undefined = analysis.turns.turnOf[span];
  for (let climbed = 0; turn && climbed < MAX_CONTAINERS; climbed++) {
    const [handoff] = timeline.handoffsTo(turn);
    if (!handoff) return true;
    const { sender } = handoff;
    if (!sender || sender !== turn.above) return false;
    // Agents that it runs side by side all get the same, but a later one may get what an earlier one said.
    const first = timeline.handoffsFrom(sender)[0]!.receiver;
    if (first !== turn && (!first || timeline.follows(turn.span, first))) return false;
    if (timeline.callBefore(sender, turn.span) !== undefined) return false;
    turn = sender;
  }
  return !turn;
}

/** Tells who wrote a message that is known only from an input. Ask about inputs in order of time. */
export class Authors {
  /** By trace: the first span that was given the user's words. */
  private readonly askers = new Map<string, IndexIntoSpans>();

  constructor(
    private readonly analysis: Analysis,
    private readonly table: { rows: readonly MessageRow[]; isChatLog: boolean },
  ) {}

  /** A brief from another agent is not the user's, whatever its role. */
  of(setting: Setting, at: number, part: Part): Author {
    const { role, name, isRestated } = setting.messages[at]!;
    if (role === 'assistant' || role === 'tool') return role === 'tool' ? 'tool' : 'model';
    if (role === 'system' || isRestated) return 'program';
    if (name !== undefined && name !== 'user' && this.analysis.turns.agents.find(name) !== NO_AGENT) return 'model';
    if ((at > 0 || this.table.isChatLog) && OBSERVATION.test(textOfPart(part))) return 'tool';
    return name === 'user' || this.table.isChatLog || this.isUsers(setting, at, textOfPart(part)) ? 'user' : 'program';
  }

  private isUsers({ span, messages, isOutermost, isEntry, holdsUser }: Setting, at: number, text: string): boolean {
    const { run, turns } = this.analysis;
    const isCall = turns.kinds[span] === 'model';
    const [goal] = this.table.rows;
    // A message that holds the request and more is a template around it.
    if (isCall && goal?.author === 'user' && goal.text.length > DISTINCTIVE_GOAL && text.includes(goal.text)) return false;
    const isFromOutside = isEntry || isFirstHand(this.analysis, span);
    if (isOutermost && isFromOutside) {
      const { traceId } = run.spans[span]!;
      const asker = this.askers.get(traceId) ?? span;
      this.askers.set(traceId, asker);
      // Once a trace has its request, only a turn that begins can bring another. A record comes from the step before.
      const turn = turns.turnOf[span];
      const beginsTurn = turn !== undefined && timelineOf(this.analysis).modelCalls(turn)[0] === span;
      if (asker === span || (isCall ? beginsTurn : parseLiteral(text) === undefined)) return true;
    }
    if (messages[at]!.role !== 'user') return false;
    // A conversation that came before this run, or one that goes on after a reply.
    const isHistory = messages[at + 1]?.role === 'assistant' && (holdsUser || isFromOutside) && at + 2 < messages.length;
    const reply = messages[at - 1];
    return (
      isHistory ||
      (isOutermost && holdsUser && reply?.role === 'assistant' && reply.parts.every(({ type }) => type !== 'tool-call'))
    );
  }
}
