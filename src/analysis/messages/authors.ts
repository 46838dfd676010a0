import type { Message } from '../../trace/content';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { NO_AGENT } from '../turns/agents';
import { timelineOf } from '../turns/timeline';
import type { Turn } from '../turns/turns';
import type { Author } from './rows';

/** Where an input stands, as far as that tells who can have written it. */
export interface Setting {
  /** No span above it records an input. */
  isOutermost: boolean;
  /** No other agent passed control to its turn. */
  isFirstHand: boolean;
  /** The same input holds a message that is known to be the user's. */
  holdsUser: boolean;
}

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

/** Who wrote a message that is known only from an input. A brief from another agent is not the user's, whatever its role. */
export function authorOf({ turns }: Analysis, messages: readonly Message[], at: number, setting: Setting): Author {
  const { role, name, isRestated } = messages[at]!;
  if (role === 'assistant' || role === 'tool') return role === 'tool' ? 'tool' : 'model';
  if (role === 'system' || isRestated) return 'program';
  if (name !== undefined && name !== 'user' && turns.agents.find(name) !== NO_AGENT) return 'model';
  if (name === 'user' || (setting.isOutermost && setting.isFirstHand)) return 'user';
  // A conversation that came before this run, or one that goes on with the agent that has taken it over.
  const isHistory =
    messages[at + 1]?.role === 'assistant' && (setting.holdsUser || setting.isFirstHand) && at + 2 < messages.length;
  const goesOn = setting.isOutermost && setting.holdsUser && messages[at - 1]?.role === 'assistant';
  return role === 'user' && (isHistory || goesOn) ? 'user' : 'program';
}
