import type { Analysis } from '../analysis/analyse';
import { MAST_MODES, type Detection } from '../analysis/diagnosis/detection';
import { diagnose, type Diagnosis } from '../analysis/diagnosis/diagnose';
import { agentsThatRecovered } from '../analysis/diagnosis/failures';
import { spanHandle, type SpanHandle } from '../analysis/span-label';
import { audit, coverageOf, type Coverage } from '../api/audit';
import type { IndexIntoHandoffs } from '../api/handoffs';
import { append } from '../json/collections';
import { spanKey } from '../trace/run';
import type { Micros } from '../trace/time';
import { plural } from '../trace/wording';
import type { RowBadge } from './columns';
import { addMark } from './marks';

/** A detection, or a step that is suspect without being one. */
export interface FindingCard {
  /** `undefined` for a step that is only suspect. */
  type?: Detection['type'];
  title: string;
  message: string;
  evidence: Detection['evidence'];
  /** Its failure mode, if it lies within the MAST taxonomy. */
  mast?: { mode: string; name: string };
  /** Where it began. */
  origin: SpanHandle;
  /** 0 for the first divergence, and 1 or 2 for a runner-up. */
  rank?: number;
  /** Why it began at `origin`, where the message does not say. */
  reason?: string;
  quotes: { span: SpanHandle; text: string }[];
  /** NaN when not recorded, as is `time`. */
  tokens: number;
  time: Micros;
  /** The hand-off to inspect, if one is at fault. */
  handoff?: IndexIntoHandoffs;
}

/** What the rules found. It may be shown beside a later snapshot, so it names spans by key and agents by name. */
export interface Findings {
  cards: FindingCard[];
  detectionCount: number;
  /** By span key: the positions of the cards that touch it. */
  cardsOf: Map<string, number[]>;
  /** By span key. */
  marks: Map<string, RowBadge[]>;
  /** The titles of detections, by agent, and by sender and then receiver. */
  agents: Map<string, string[]>;
  edges: Map<string, Map<string, string[]>>;
  /** The titles of detections, and the number of fields lost, by hand-off. */
  handoffs: Map<IndexIntoHandoffs, { titles: string[]; lostFields: number }>;
  /** The keys of the spans whose error the run got over, and the agents that had no other errors. */
  handled: { spans: Set<string>; agents: Set<string> };
  /** Of inferred merges. */
  conflictCount: number;
  exclusionCount: number;
  coverage: Coverage;
}

function cardsOf(analysis: Analysis, { detections, divergences }: Diagnosis): { card: FindingCard; spans: number[] }[] {
  const handle = (span: number) => spanHandle(analysis, span);
  const found = detections.map((detection) => {
    const { type, title, message, evidence, mast, origin, quotes, spans, tokens, time, handoffs } = detection;
    const rank = divergences.findIndex((divergence) => divergence.detection === detection);
    const card: FindingCard = {
      type,
      title,
      message,
      evidence,
      tokens,
      time,
      mast: mast ? { mode: mast, name: MAST_MODES[mast] } : undefined,
      origin: handle(origin.span),
      rank: rank < 0 ? undefined : rank,
      reason: origin.reason === message ? undefined : origin.reason,
      quotes: quotes.map(({ span, text }) => ({ span: handle(span), text })),

      handoff: type === 'handoff-loss' ? analysis.handoffs.indexOf(handoffs[0]!) : undefined,
    };
    return { card, spans: [...new Set([origin.span, ...spans])] };
  });
  const suspects = divergences.flatMap(({ span, reason, detection }, rank) => {
    const card = { title: 'Suspect step', message: reason, evidence: 'inferred', origin: handle(span), rank } as const;
    return detection ? [] : { card: { ...card, quotes: [], tokens: NaN, time: NaN }, spans: [span] };
  });
  const place = ({ card }: { card: FindingCard }) => card.rank ?? divergences.length;
  return [...found, ...suspects].sort((a, b) => place(a) - place(b));
}

/** The row's own badge already says these. */
const SAID_BY_ROW = new Set<string | undefined>(['truncated', undefined]);

function rowMarks(analysis: Analysis, { inferredMerges }: Diagnosis, cards: ReturnType<typeof cardsOf>): Findings['marks'] {
  const marks: Findings['marks'] = new Map();
  const add = (span: number, mark: RowBadge) => addMark(marks, spanKey(analysis.run, span), mark);
  for (const { card, spans } of cards) {
    if (card.rank === 0) add(spans[0]!, { label: 'first divergence', tone: 'warning', detail: card.reason ?? card.message });
    if (!SAID_BY_ROW.has(card.type))
      for (const span of spans) add(span, { label: card.title.toLowerCase(), tone: 'warning', detail: card.message });
  }
  for (const { span, selected, excluded, conflicts, results } of inferredMerges) {
    const detail = 'Inferred from the prompt.';
    if (conflicts.length > 0) add(span, { label: plural(conflicts.length, 'possible conflict'), tone: 'warning' });
    if (selected.length + excluded.length === results.length)
      add(span, { label: `${selected.length} of ${results.length} used`, tone: 'neutral', detail });
  }
  return marks;
}

function graphMarks(analysis: Analysis, { detections, losses }: Diagnosis): Pick<Findings, 'agents' | 'edges' | 'handoffs'> {
  const { names } = analysis.turns.agents;
  const positions = new Map(analysis.handoffs.map((handoff, position) => [handoff, position]));
  const marks: ReturnType<typeof graphMarks> = { agents: new Map(), edges: new Map(), handoffs: new Map() };
  const note = (titles: Map<string, string[]>, name: string, title: string) =>
    titles.get(name)?.includes(title) || append(titles, name, title);
  for (const { spans, title, handoffs } of detections) {
    // The mark goes where the fault shows: on the worker whose result was ignored, and not on the agent that ignored it.
    const turn = analysis.turns.turnOf[spans[0]!];
    if (handoffs.length === 0 && turn) note(marks.agents, names[turn.agent]!, title);
    for (const handoff of handoffs) {
      const [from, position] = [names[handoff.from]!, positions.get(handoff)!];
      if (!marks.edges.has(from)) marks.edges.set(from, new Map());
      note(marks.edges.get(from)!, names[handoff.to]!, title);
      const titles = [...(marks.handoffs.get(position)?.titles ?? []), title];
      marks.handoffs.set(position, { titles, lostFields: losses.get(handoff)?.fields.length ?? 0 });
    }
  }
  return marks;
}

function handledIn(analysis: Analysis, { handledErrors }: Diagnosis): Findings['handled'] {
  return {
    spans: new Set(handledErrors.map((span) => spanKey(analysis.run, span))),
    agents: agentsThatRecovered(analysis, handledErrors),
  };
}

export async function findings(analysis: Analysis): Promise<Findings> {
  const diagnosis = await diagnose(analysis);
  const entries = await audit(analysis);
  const { detections, inferredMerges } = diagnosis;
  const cards = cardsOf(analysis, diagnosis);
  const touching: Findings['cardsOf'] = new Map();
  cards.forEach(({ spans }, position) => spans.forEach((span) => append(touching, spanKey(analysis.run, span), position)));
  return {
    cards: cards.map(({ card }) => card),
    detectionCount: detections.length,
    cardsOf: touching,
    marks: rowMarks(analysis, diagnosis, cards),
    ...graphMarks(analysis, diagnosis),
    handled: handledIn(analysis, diagnosis),
    conflictCount: inferredMerges.reduce((count, { conflicts }) => count + conflicts.length, 0),
    exclusionCount: inferredMerges.reduce((count, { excluded }) => count + excluded.length, 0),
    coverage: coverageOf(entries, analysis.run.notices),
  };
}
