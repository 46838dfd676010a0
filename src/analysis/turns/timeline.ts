import { append, firstPassing } from '../../json/collections';
import type { Run } from '../../trace/run';
import { ROUNDING_SLACK } from '../../trace/time';
import type { IndexIntoSpans } from '../../trace/tree';
import { perAnalysis, type Analysis } from '../analyse';
import type { Handoff } from '../handoffs/handoffs';
import type { Turn } from './turns';

/** What came before what. A chat log has no times, so there a span's position stands for its time. */
export class Timeline {
  /** In order of start. */
  readonly turns: Turn[];
  private readonly run: Run;
  private readonly isTimed: boolean;
  private readonly calls = new Map<Turn | undefined, IndexIntoSpans[]>();
  private readonly received = new Map<Turn, Handoff[]>();
  private readonly sent = new Map<Turn, Handoff[]>();

  constructor({ run, turns, handoffs }: Analysis) {
    this.run = run;
    this.isTimed = run.end > run.start;
    this.turns = turns.turns.toSorted((a, b) => this.byStart(a.span, b.span));
    const { kinds, turnOf } = turns;
    kinds.forEach((kind, index) => kind === 'model' && append(this.calls, turnOf[index], index));
    for (const calls of this.calls.values()) calls.sort(this.byStart);
    for (const handoff of handoffs) {
      if (handoff.receiver) append(this.received, handoff.receiver, handoff);
      if (handoff.sender) append(this.sent, handoff.sender, handoff);
    }
  }

  start(span: IndexIntoSpans): number {
    return this.isTimed ? this.run.spans[span]!.start || this.run.start : span;
  }

  end(span: IndexIntoSpans): number {
    return this.isTimed ? this.run.spans[span]!.end || Infinity : this.run.after[span]! - 0.5;
  }

  turnEnd(turn: Turn): number {
    return this.isTimed ? turn.end || Infinity : Math.max(this.end(turn.span), this.end(turn.spans.at(-1)!));
  }

  momentOf({ span, isAtEnd }: { span: IndexIntoSpans; isAtEnd?: boolean }): number {
    return isAtEnd ? this.end(span) : this.start(span);
  }

  readonly byStart = (a: IndexIntoSpans, b: IndexIntoSpans): number => this.start(a) - this.start(b) || a - b;

  /** Whether `later` began only once `earlier` was over. Spans that overlap are parallel. */
  follows(later: IndexIntoSpans, earlier: IndexIntoSpans | Turn): boolean {
    const [span, end] = typeof earlier === 'number' ? [earlier, this.end(earlier)] : [earlier.span, this.turnEnd(earlier)];
    const slack = this.isTimed ? Math.min(ROUNDING_SLACK, (end - this.start(span)) / 2) : 0;
    return this.byStart(later, span) > 0 && this.start(later) >= end - slack;
  }

  /** A turn's own model calls in order of start; for `undefined`, those outside any agent. */
  modelCalls(turn: Turn | undefined): readonly IndexIntoSpans[] {
    return this.calls.get(turn) ?? [];
  }

  /** The turn's last model call to start before `span`. */
  callBefore(turn: Turn | undefined, span: IndexIntoSpans): IndexIntoSpans | undefined {
    const calls = this.modelCalls(turn);
    return calls[firstPassing(calls, (call) => this.byStart(call, span) >= 0) - 1];
  }

  /** The sender's last model call before a hand-off, which wrote the brief. */
  briefingCall({ sender, calls, span }: Handoff): IndexIntoSpans | undefined {
    return sender && this.callBefore(sender, calls[0] ?? span);
  }

  /** The first few of `spans`, which are in order of start, that follow `earlier`. */
  next(spans: readonly IndexIntoSpans[], earlier: IndexIntoSpans | Turn, count: number): IndexIntoSpans[] {
    const first = firstPassing(spans, (span) => this.follows(span, earlier));
    return spans.slice(first, first + count);
  }

  handoffsTo(turn: Turn): readonly Handoff[] {
    return this.received.get(turn) ?? [];
  }

  handoffsFrom(turn: Turn): readonly Handoff[] {
    return this.sent.get(turn) ?? [];
  }
}

export const timelineOf = perAnalysis((analysis) => new Timeline(analysis));
