import type { Analysis } from '../analysis/analyse';
import { answerOf } from '../analysis/answer';
import type { MessageRow } from '../analysis/messages/rows';
import { spanLabel } from '../analysis/span-label';
import type { Entry, EntryKind, Item, Use } from '../analysis/transcript/entries';
import { isRestatement } from '../analysis/transcript/folding';
import type { Paste } from '../analysis/transcript/pastes';
import { stateAt } from '../analysis/turns/turn-content';
import type { Transcript } from '../analysis/transcript/transcript';
import { agentAt } from '../analysis/turns/turns';
import type { Part, StateValue } from '../trace/content';
import type { HandoffKind } from '../trace/facts';
import { spanKey } from '../trace/run';

/** The characters `[from, to)` of a text, which are a copy of a message that is shown elsewhere. */
export interface Copy {
  from: number;
  to: number;
  /** In a few words: the agent or the tool that wrote it, or `user`. */
  of: string;
  spanId: string;
  /** `field`: the string under `key` in that message. `part`: the copy was cut or changed. */
  extent: Paste['extent'];
  key?: string;
}

export interface FoldedText {
  text: string;
  copies: Copy[];
  /** Only on the page: how many characters follow `text`. */
  omitted?: number;
}

export interface TranscriptItem extends FoldedText {
  /** `restated`: a framework says again, in its own words, what is shown above. */
  type: Exclude<Use, 'repeat'> | 'restated';
  role: string;
  /** The span that wrote it, or else the first that was given it. */
  spanId: string;
  /** The tool, or the name that the message bears. */
  name?: string;
  isError?: boolean;
  media?: Extract<Part, { type: 'media' }>;
}

/** A state's value. A list of messages has its length in place of a text. */
export type ShownValue = (FoldedText & { messages?: undefined }) | { messages: number };

export interface StateWrite {
  key: string;
  /** `null` where the state that the step was given lacks the key, or is not recorded. */
  old: ShownValue | null;
  new: ShownValue;
  isUnchanged: boolean;
}

/** One entry of `hopscope transcript --json`. These names are public: add to them, and rename none. */
export interface TranscriptEntry {
  kind: EntryKind;
  spanId: string;
  agent: string | null;
  /** The model, the tool or the step. */
  name: string;
  /** How many calls and branches it stands in. */
  depth: number;
  items: TranscriptItem[];
  handoff?: { from: string[]; to: string; kind: HandoffKind; inferred: boolean; arrived: boolean };
  branch?: { number: number; of: number };
  state?: StateWrite[];
  error?: string;
  /** `limit`: the model stopped at its token limit. `record`: the trace holds only the start of what was written. */
  cut?: 'limit' | 'record';
  /** It holds the run's answer. */
  isAnswer?: true;
}

function writerOf(analysis: Analysis, { author, span, part, name, isOutput, role }: MessageRow): string {
  if (author === 'user') return 'user';
  if (author === 'tool' && !isOutput && part.type === 'tool-result') return part.name ?? 'earlier result';
  if (part.type === 'tool-result' && part.name) return part.name;

  const agent = agentAt(analysis.turns, span);
  if (isOutput) return author === 'model' && agent ? agent : spanLabel(analysis, span);
  return name ?? `${agent ?? 'earlier'} ${role === 'system' ? 'instructions' : 'prompt'}`;
}

const copiesOf = (analysis: Analysis, pastes: readonly Paste[], ownCall?: MessageRow): Copy[] =>
  pastes.map(({ source, ...paste }) => ({
    ...paste,
    of: source === ownCall ? 'its arguments' : writerOf(analysis, source),
    spanId: spanKey(analysis.run, source.span),
  }));

function itemOf(analysis: Analysis, { folding, table }: Transcript, entry: Entry, item: Item): TranscriptItem[] {
  const { row, use } = item;
  if (use === 'repeat') return [];
  const { part, text, role } = row;
  const pasted = folding.inItem(entry, item);
  const isTool = !item.isReference && (part.type === 'tool-call' || part.type === 'tool-result');
  return [
    {
      type: isRestatement(table.rows, item, pasted) ? 'restated' : use,
      role,
      spanId: spanKey(analysis.run, item.isReference || entry.kind === 'tool' ? entry.span : row.span),
      name: isTool ? part.name : row.name,
      text,
      copies: copiesOf(analysis, pasted, entry.kind === 'tool' ? entry.items[0]!.row : undefined),
      isError: part.type === 'tool-result' ? part.isError : undefined,
      media: part.type === 'media' && !item.isReference ? part : undefined,
    },
  ];
}

const BLANK = /^(?:null|\[\]|\{\})?$/;

function stateOf(analysis: Analysis, { folding }: Transcript, { span, rowsBefore }: Entry): StateWrite[] {
  const change = stateAt(analysis, span)!;
  const before = change.before();
  const shown = ({ text, messages }: StateValue): ShownValue =>
    text === undefined ? { messages } : { text, copies: copiesOf(analysis, folding.inText(text, rowsBefore)) };
  return [...change.wrote].flatMap(([key, value]) => {
    const old = before.get(key);
    const isUnchanged = value.text !== undefined && value.text === old?.text;
    // A node that returns its whole state returns every field that nothing has filled yet.
    return isUnchanged && BLANK.test(value.text) ? [] : { key, old: old ? shown(old) : null, new: shown(value), isUnchanged };
  });
}

function handoffOf({ turns }: Analysis, { handoffs }: Entry): TranscriptEntry['handoff'] {
  if (!handoffs) return undefined;
  const { names } = turns.agents;
  const { to, kind, receiver } = handoffs[0]!;
  const from = [...new Set(handoffs.map((handoff) => names[handoff.from]!))];
  const inferred = handoffs.some(({ evidence }) => evidence === 'inferred');
  return { from, to: names[to]!, kind, inferred, arrived: receiver !== undefined };
}

/** How the entry's span ended, if this is the entry that tells. */
function outcomeOf(analysis: Analysis, { table }: Transcript, { kind, span, items, hasInside }: Entry) {
  const { error, stopReason } = analysis.run.facts[span]!;
  const isModel = kind === 'agent' && table.bySpan.get(span)?.kind === 'model';
  const isEnd = isModel || kind === 'error' || kind === 'return' || (kind === 'tool' && !hasInside);
  const wrote = items.filter(({ row, isReference }) => row.isOutput && !isReference && row.span === span);
  const answer = answerOf(analysis);
  const isCut = wrote.length > 0 && kind !== 'state' && analysis.run.content(span).output?.cut;
  return {
    error: isEnd && error ? (error.message ?? error.code ?? '') : undefined,
    cut: isModel && stopReason === 'truncated' ? 'limit' : isCut ? 'record' : undefined,
    isAnswer: (typeof answer !== 'string' && answer.span === span && kind !== 'state' && wrote.length > 0) || undefined,
  } satisfies Partial<TranscriptEntry>;
}

/** An entry with its whole texts. */
export function transcriptEntry(analysis: Analysis, transcript: Transcript, entry: Entry): TranscriptEntry {
  const { run, turns } = analysis;
  const { kind, span, depth, items, branch } = entry;
  return {
    kind,
    spanId: spanKey(run, span),
    agent: kind === 'user' || kind === 'history' ? null : (agentAt(turns, span) ?? null),
    name: (turns.kinds[span] === 'model' ? run.facts[span]!.model : undefined) ?? spanLabel(analysis, span),
    depth,
    items: items.flatMap((item) => itemOf(analysis, transcript, entry, item)),
    handoff: handoffOf(analysis, entry),
    branch: branch && { number: branch[0], of: branch[1] },
    state: kind === 'state' ? stateOf(analysis, transcript, entry) : undefined,
    ...outcomeOf(analysis, transcript, entry),
  };
}
