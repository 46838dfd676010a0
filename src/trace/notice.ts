import { RECORD } from '../record/attributes';
import { perLayout, type Attributes } from './attributes';
import { payloadsGone } from './payload-markers';
import { isCalledRemotely, isPlaceholder, type Span } from './span';
import { SKEW_SLACK } from './time';
import { NO_SPAN, type SpanTree } from './tree';
import { duration, excerpt, plural } from './wording';
/** A fault of the data, as opposed to a fault of the run. */
export interface Notice {
  type:
    | 'missing-parent'
    | 'parent-cycle'
    | 'clock-skew'
    | 'dropped-attributes'
    | 'unreadable-line'
    | 'unreadable-file'
    | 'unreadable-field'
    | 'unknown-field'
    | 'missing-id'
    | 'missing-scores'
    | 'missing-notes'
    | 'payloads-gone'
    | 'partial-trace'
    | 'unreadable-time';
  spanIds: string[];
  message: string;
}

/** The notice says that spans are missing, or may be. */
export const losesSpans = ({ type }: Notice): boolean => type === 'partial-trace' || type === 'unreadable-line';

/** Begins the key of an attribute in which a reader has kept a field of the wrong type. */
export const UNREAD = 'unread.';
const unreadKeys = perLayout((keys) => keys.filter((key) => key.startsWith(UNREAD)));

export function unreadNotice(spans: readonly Span[]): Notice {
  const [spanIds, keys] = [new Set<string>(), new Set<string>()];
  function note(spanId: string, attributes: Attributes): void {
    for (const key of unreadKeys(attributes)) {
      spanIds.add(spanId);
      keys.add(key);
    }
  }
  for (const { spanId, attributes, events } of spans) {
    note(spanId, attributes);
    for (const event of events) note(spanId, event.attributes);
  }
  const message = `Fields of ${plural(spanIds.size, 'span')} have the wrong type, so they were not read. They are kept as the attributes “${excerpt([...keys].join(', '), 200)}”.`;
  return { type: 'unreadable-field', spanIds: [...spanIds], message };
}

/** What is wrong with the data of a run: one notice per kind of fault. */
export function treeNotices({ spans, parent, cycleBreaks }: SpanTree): Notice[] {
  const orphans: string[] = [];
  let isCallerOnly = true;
  const early: string[] = [];
  const backwards: string[] = [];
  const incomplete: string[] = [];
  const stripped: string[] = [];
  const witnesses: string[] = [];
  let howLost: string | undefined;
  let whyStripped: string | undefined;
  let worstSkew = 0;
  let dropped = 0;
  spans.forEach((span, index) => {
    const above = parent[index] === NO_SPAN ? undefined : spans[parent[index]!];
    if (above && isPlaceholder(above)) {
      orphans.push(span.spanId);
      isCallerOnly &&= isCalledRemotely(span);
    }
    if (above && above.start - span.start > SKEW_SLACK) {
      early.push(span.spanId);
      worstSkew = Math.max(worstSkew, above.start - span.start);
    }
    if (span.start - span.end > SKEW_SLACK) backwards.push(span.spanId);
    if (span.dropped > 0) incomplete.push(span.spanId);
    dropped += span.dropped;
    const lost = span.attributes.text(RECORD.missingSpans);
    if (lost) witnesses.push(span.spanId);
    howLost ??= lost;
    const gone = payloadsGone(span);
    if (gone) stripped.push(span.spanId);
    whyStripped ??= gone;
  });

  const notices: Notice[] = [
    unreadNotice(spans),
    {
      type: 'partial-trace',
      spanIds: witnesses,
      message:
        howLost === 'deleted'
          ? 'This run was deleted from the store while it was still arriving. Only the spans that came afterwards are here.'
          : 'The program could not deliver some of this run’s spans, so they are missing.',
    },
    {
      type: 'missing-parent',
      spanIds: orphans,
      message: `The parent of ${plural(orphans.length, 'span')} is not in the trace, so a placeholder stands in. ${isCallerOnly ? 'The call came from another process, whose spans are not here.' : 'The run may have crashed, still be running, or have been exported in part.'}`,
    },
    {
      type: 'parent-cycle',
      spanIds: cycleBreaks.map((index) => spans[index]!.spanId),
      message: `Parent ids form ${plural(cycleBreaks.length, 'cycle')}. The earliest span of each is shown as a root.`,
    },
    {
      type: 'clock-skew',
      spanIds: early,
      message: `${plural(early.length, 'span starts before its parent', 'spans start before their parents')}, by up to ${duration(worstSkew)}. The hosts' clocks probably differ; times are shown as recorded.`,
    },
    {
      type: 'clock-skew',
      spanIds: backwards,
      message: `${plural(backwards.length, 'span ends before it starts', 'spans end before they start')}. The clock probably changed during the run; times are shown as recorded.`,
    },
    {
      type: 'dropped-attributes',
      spanIds: incomplete,
      message: `The emitter dropped ${plural(dropped, 'attribute, event or link', 'attributes, events or links')} from ${plural(incomplete.length, 'span')}. Raise its span limits, such as OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT, or record smaller values.`,
    },
    {
      type: 'payloads-gone',
      spanIds: stripped,
      message: `The payloads of ${plural(stripped.length, 'span')} ${whyStripped === 'expired' ? 'have expired from the store' : 'were left out of this export'}. Agents, times and tokens remain, but whatever rests on content cannot be shown or checked.`,
    },
  ];
  return notices.filter((notice) => notice.spanIds.length > 0);
}
