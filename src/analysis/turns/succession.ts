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

/** Payloads are decoded here before the first paint, so only this many are read for one run. */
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
    const after = this.givenTo(later);
    if (this.newsOf(earlier).some((stretch) => after.includes(stretch))) return true;
    return after !== '' && after === this.givenTo(earlier) ? false : undefined;
  }

  /**
   * For each of several turns that began after the same ones had ended: those whose results it was given. Clocks cannot tell
   * parallel pipelines from a join. Content does, if it accounts for every turn on both sides.
   */
  sourcesOf(later: Turn[], earlier: Turn[]): Turn[][] | undefined {
    const count = later.length + earlier.length;
    if (later.length < 2 || earlier.length < 2 || this.readings + count > MAX_READINGS) return undefined;
    this.readings += count;
    const news = earlier.map((turn) => this.newsOf(turn));
    const sources = later
      .map((turn) => this.givenTo(turn))
      .map((given) => earlier.filter((_, at) => news[at]!.some((stretch) => given.includes(stretch))));
    return sources.every(({ length }) => length > 0) && new Set(sources.flat()).size === earlier.length ? sources : undefined;
  }

  /** Stretches of a turn's result that it was not given itself. */
  private newsOf(turn: Turn): string[] {
    const given = this.givenTo(turn);
    return plainStretches(payloadText(turnOutput(this.run, this.turns, turn)?.payload)).filter(
      (stretch) => !given.includes(stretch),
    );
  }

  /** The turn's first prompt, else its input. */
  private givenTo(turn: Turn): string {
    const [call] = modelCalls(turn, this.turns);
    const prompt = call === undefined ? undefined : this.run.content(call).input;
    return payloadText(prompt ?? turnInput(this.run, this.turns, turn)?.payload);
  }
}
