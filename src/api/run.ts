import type { Analysis } from '../analysis/analyse';
import type { PriceOverrides } from '../analysis/usage/price-overrides';
import { withoutTags } from '../redact/tags';
import { InputError } from '../trace/input-error';
import type { Notice } from '../trace/notice';
import type { KnownNotes } from './notes';
import { origin } from './origin';
import { originReport, type OriginReport } from './origin-report';
import { runReport, type RunReport } from './report';
import { search } from './search';
import { spanRecordReport, spanReport, spanRow, type SpanRecordReport, type SpanReport, type SpanRow } from './span-report';
import { summary, type Summary } from './summary';
import { transcriptReport, type TranscriptReport } from './transcript';

/** An answer as it leaves: plain JSON that shares nothing with the run, without the tags that tell redacted values apart. */
export const plain = <Answer>(answer: Answer): Answer => JSON.parse(withoutTags(JSON.stringify(answer))) as Answer;

/** One run, and the questions that can be asked of it. A span is named by its id. */
export class Run {
  /** @internal */
  constructor(
    /** @internal */
    readonly analysis: Analysis,
    private readonly inputNotices: Notice[],
    private readonly prices?: PriceOverrides,
    private readonly notes?: KnownNotes,
  ) {}

  summary(): Summary {
    return plain(summary(this.analysis));
  }

  /** What `hopscope inspect --json` prints for the run. */
  async report(): Promise<RunReport> {
    return plain(await runReport(this.analysis, this.inputNotices, this.prices, this.notes));
  }

  /** Every span, each before those below it. */
  spans(): SpanRow[] {
    return plain(this.analysis.run.spans.map((_, index) => spanRow(this.analysis, index)));
  }

  /** The spans whose name, id, attributes, events or payloads hold the text, in any case. */
  search(text: string): SpanRow[] {
    if (typeof text !== 'string') throw new InputError('There is no text to search for.', 'Give it as a string.');
    return plain(Array.from(search(this.analysis, text).rows, (index) => spanRow(this.analysis, index)));
  }

  /** What `hopscope origin --json` prints: where a value or a phrase came from. `null` if the run does not hold it. */
  async origin(text: string, options: { span?: string } = {}): Promise<OriginReport | null> {
    if (typeof text !== 'string' || !text.trim()) throw new InputError('There is no text to trace.', 'Give a value or a phrase.');
    const found = await origin(this.analysis, text, options.span && this.span(options.span).id);
    return found && plain(originReport(found));
  }

  /** The run as one conversation across its agents, as `hopscope transcript --json` prints it. */
  async transcript(): Promise<TranscriptReport> {
    return plain(await transcriptReport(this.analysis));
  }

  /** What a span was given and what it produced. */
  span(id: string): SpanReport {
    return plain(spanReport(this.analysis, id));
  }

  /** A span's attributes, events and links as they were recorded. */
  record(id: string): SpanRecordReport {
    return plain(spanRecordReport(this.analysis, id));
  }
}
