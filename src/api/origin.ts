import type { Analysis } from '../analysis/analyse';
import { forwardedIn, producedFor } from '../analysis/handoffs/stages';
import { inputsOf, messageTable, tableOf } from '../analysis/messages/table';
import { Holders, type Holder } from '../analysis/origin/holders';
import { nearestGiven } from '../analysis/origin/nearest-given';
import { onwardFrom } from '../analysis/origin/onward';
import type { Gap } from '../analysis/origin/gaps';
import type { Source } from '../analysis/origin/sources';
import { defaultStart, startAt, type Start } from '../analysis/origin/start';
import { stepsOf, Trails, type Trail } from '../analysis/origin/trail';
import { spanAt, spanHandle, type SpanHandle } from '../analysis/span-label';
import { valuesIn } from '../analysis/values/values';
import { soleValue } from '../analysis/values/finder';
import { readable } from '../json/outline';
import { plainText } from '../json/value';
import type { IndexIntoSpans } from '../trace/tree';
import { excerpt } from '../trace/wording';
import type { IndexIntoHandoffs } from './handoffs';
import { excerptOf, keepersOf, pathOf, stepAt, stepOf, type OriginPath, type OriginStep } from './origin-steps';
import { search } from './search';

export interface OriginDetail extends OriginPath {
  text: string;
  /** A sentence that says why the source is unknown. */
  gap?: string;
  /** Of a tool that is the source: what it was called with. */
  arguments?: string;
  /** Of a model that is the source: the most alike value that it was given. Its last step is the message that the model read. */
  nearest?: OriginPath & { text: string };
  /** Of a phrase that a model put together: the values in it that come from further back. */
  values: (OriginPath & { text: string })[];
  /** Other, independent sources that a prompt on the path held too. An inferred one may have been in a prompt that is not recorded. */
  others: { source: Source; step: OriginStep }[];
  /** Where the path goes through a graph's state: the later runs of its writer that left it there, each with what it said instead. */
  keptBy: OriginStep[];
  /** The agents downstream of the origin whose prompts held the text. */
  seenBy: string[];
  /** The hand-offs whose sender had the text and whose receiver never saw it. `brief` is the call that wrote what was handed over. */
  drops: { handoff: IndexIntoHandoffs; from: string; to: string; receiver: SpanHandle; brief: SpanHandle; briefText: string }[];
}

const GAPS: Record<Gap, string> = {
  prompt: 'The prompt behind this output is cut, redacted or not recorded, so the text may have been in it.',
  picture: 'The prompt of this call holds a picture or a file, so the text may have been in that.',
  request: 'The text is in this tool’s arguments, and the model call that wrote them is not recorded.',
  history: 'The text is in a reply that this call was given as history. The call that wrote that reply is not in the trace.',
};
const [MAX_OTHERS, SPANS_TRIED, BRIEF_LENGTH] = [5, 20, 300];

function nearestOf(shown: Analysis, { analysis, row }: Holder, text: string): OriginDetail['nearest'] {
  const table = tableOf(analysis);
  const nearest = nearestGiven(text, inputsOf(table, table.bySpan.get(row.span)!));
  if (!nearest) return undefined;
  const holders = new Holders(nearest.text);
  const holder = holders.in(analysis)(nearest.row) ?? { analysis, row: nearest.row, place: { ...nearest, isExact: true } };
  return { text: nearest.text, ...pathOf(shown, new Trails(holders).from(holder)) };
}

function valuesBehind(shown: Analysis, { analysis, row }: Holder, phrase: string): OriginDetail['values'] {
  const values = soleValue(phrase) ? [] : valuesIn(phrase).filter(({ text }) => text.length > 1);
  return values.slice(0, MAX_OTHERS).flatMap(({ text }) => {
    const holders = new Holders(text);
    const holder = holders.in(analysis)(row);
    const trail = holder && new Trails(holders).from(holder);
    return trail?.previous ? { text, ...pathOf(shown, trail) } : [];
  });
}

/** A text that is in no message may be in an attribute, such as a goal, a name or an error. */
function startAnywhere(holders: Holders, analysis: Analysis, spans: Iterable<IndexIntoSpans>): Start | undefined {
  for (const span of spans) {
    const { name, statusMessage = '', attributes, events } = analysis.run.spans[span]!;
    const values = [attributes, ...events.map((event) => event.attributes)].flatMap((some) => some.values);
    const recorded = [name, statusMessage, ...values.map((value) => plainText(value) ?? '')].find((one) => holders.placeIn(one));
    const start = startAt(holders, analysis, span, recorded);
    if (start) return start;
  }
  return undefined;
}

function knownBefore(trails: Trails, { analysis, row }: Holder): Trail | undefined {
  const { bySpan } = tableOf(analysis);
  const exchanges = analysis.turns.turnOf[row.span]?.spans.flatMap((span) => bySpan.get(span) ?? []) ?? [];
  const earlier = new Set(exchanges.flatMap(({ given, wrote }) => [...given, ...wrote]).filter(({ index }) => index < row.index));
  const [first] = trails.holders.among(analysis, [...earlier]);
  const trail = first && trails.from(first);
  return trail?.source === 'unknown' ? undefined : trail;
}

function describe(analysis: Analysis, holders: Holders, { holders: starts, copy }: Start): OriginDetail {
  const { text } = holders;
  const trails = new Trails(holders);
  const trail = starts.length > 0 ? trails.best(starts) : undefined;
  const path = trail ? pathOf(analysis, trail) : { source: 'program' as const, steps: [], omitted: 0 };
  if (copy && (trail?.holder.row.span !== copy.span || trail.holder.analysis !== analysis)) {
    const place = holders.placeIn(copy.text)!;
    path.steps.push({
      ...stepAt(analysis, analysis, copy.span),
      act: 'held',
      excerpt: excerptOf(copy.text, place),
      isLoose: !place.isExact,
      isInferred: copy.isInferred === true,
    });
  }
  if (!trail) return { text, ...path, values: [], others: [], keptBy: [], seenBy: [], drops: [] };

  const { names } = analysis.turns.agents;
  const { origin: first, source, gap } = trail;
  const { seenBy, drops } = onwardFrom(trails, analysis, trail);
  const others = new Map(stepsOf(trail).flatMap((step) => step.others.map((other) => [other.origin, other.source] as const)));
  // What an unrecorded prompt may have held: what the same turn had got before.
  const hint = gap === 'prompt' ? knownBefore(trails, first) : undefined;
  const call = source === 'tool' && first.row.isOutput ? tableOf(first.analysis).bySpan.get(first.row.span) : undefined;
  return {
    text,
    ...path,
    gap: gap && GAPS[gap],
    arguments: call?.kind === 'tool' && call.given[0] ? excerpt(call.given[0].text, BRIEF_LENGTH) : undefined,
    nearest: source === 'model' ? nearestOf(analysis, first, text) : undefined,
    values: source === 'model' ? valuesBehind(analysis, first, text) : [],
    others: [
      ...(hint ? [{ source: hint.source, step: stepOf(analysis, hint.origin, true) }] : []),
      ...[...others].slice(0, MAX_OTHERS).map(([holder, kind]) => ({ source: kind, step: stepOf(analysis, holder) })),
    ],
    keptBy: stepsOf(trail).flatMap(({ holder }) => keepersOf(analysis, holder)),
    seenBy: seenBy.map((agent) => names[agent]!),
    drops: drops.map(({ handoff, brief }) => ({
      handoff: analysis.handoffs.indexOf(handoff),
      from: names[handoff.from]!,
      to: names[handoff.to]!,
      receiver: spanHandle(analysis, handoff.span),
      brief: spanHandle(analysis, brief),
      briefText: excerpt(readable(producedFor(analysis, handoff, forwardedIn(analysis, handoff))?.text ?? ''), BRIEF_LENGTH),
    })),
  };
}

/**
 * Where a text came from and where it went, or `null` if the run does not hold it.
 * The search starts at the span with this key if that holds the text, else at the answer or at the text's last place.
 */
export async function origin(analysis: Analysis, text: string, key?: string): Promise<OriginDetail | null> {
  const holders = new Holders(text.trim());
  for (const run of [analysis, ...(analysis.earlierRuns?.() ?? [])]) await messageTable(run);
  const start =
    (key === undefined ? undefined : startAnywhere(holders, analysis, [spanAt(analysis, key)])) ??
    defaultStart(holders, analysis) ??
    (holders.text ? startAnywhere(holders, analysis, search(analysis, holders.text).rows.slice(0, SPANS_TRIED)) : undefined);
  return start ? describe(analysis, holders, start) : null;
}
