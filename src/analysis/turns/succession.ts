import { payloadText, plainStretches } from '../../trace/content';
import type { Run } from '../../trace/run';
import { MATCHING_SLACK, SKEW_SLACK } from '../../trace/time';
import { modelCalls, turnInput, turnOutput } from './turn-content';
import type { Turn, Turns } from './turns';

/** A turn, or a wrapper with turns somewhere below it. */
export interface Branch {
  start: number;
  end: number;
  /** The turns that finish it. */
  last: Turn[];
  /** The turns that begin it. */
  first: Turn[];
}

/** Payloads are decoded here before the first paint, so only this many overlaps of a run are settled by them. */
const MAX_READINGS = 32;

/** Tells whether one branch was over when another began. */
export class Succession {
  private readings = 0;

  constructor(
    private readonly run: Run,
    private readonly turns: Turns,
  ) {}

  /** A slight overlap may come from clocks, or from a span that was closed late. What the later branch was given settles it. */
  hasEnded(earlier: Branch, later: Branch): boolean {
    const [overlap, length] = [earlier.end - later.start, earlier.end - earlier.start];
    if (overlap <= 0 || overlap < Math.min(MATCHING_SLACK, length / 10)) return true;
    if (!(overlap < Math.max(SKEW_SLACK, length / 10))) return false;
    return this.byContent(earlier.last[0], later.first[0]) ?? overlap < Math.min(SKEW_SLACK, length / 3);
  }

  /** A turn that was given another's result came after it. One that was given the same input ran beside it. */
  private byContent(earlier: Turn | undefined, later: Turn | undefined): boolean | undefined {
    if (!earlier || !later || this.readings++ >= MAX_READINGS) return undefined;
    const [before, after] = [this.givenTo(earlier), this.givenTo(later)];
    const result = plainStretches(payloadText(turnOutput(this.run, this.turns, earlier)?.payload));
    if (result.some((stretch) => after.includes(stretch) && !before.includes(stretch))) return true;
    return after !== '' && after === before ? false : undefined;
  }

  /** The turn's first prompt, else its input. */
  private givenTo(turn: Turn): string {
    const [call] = modelCalls(turn, this.turns);
    const prompt = call === undefined ? undefined : this.run.content(call).input;
    return payloadText(prompt ?? turnInput(this.run, this.turns, turn)?.payload);
  }
}
