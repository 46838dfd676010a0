import type { TranscriptReport } from '../api/transcript';
import type { FoldedText, ShownValue, TranscriptEntry, TranscriptItem } from '../api/transcript-entry';
import {
  branchText,
  copyLabel,
  CUTS,
  handoffText,
  messagesText,
  NO_TRANSCRIPT,
  piecesOf,
  untoldError,
} from '../api/transcript-wording';
import { excerpt, plural } from '../trace/wording';

const MOST_QUOTES = 12;

/** A name from the trace, on one line and with no markup of its own. */
const name = (text: string) => excerpt(text, 200).replace(/[\\`*<>[\]#|&~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&');

/** Trace text is an indented code block, so that it keeps every character and no line of it can be read as a heading. */
const verbatim = (text: string) => text.replace(/^\n+|\s+$/g, '').replace(/^|(?<=\n)/g, '    ');

const folded = (text: FoldedText) =>
  verbatim(
    piecesOf(text)
      .map((piece) => (piece.copy ? `⟦${excerpt(copyLabel(piece.copy))}⟧` : piece.text))
      .join(''),
  );

function labelOf(item: TranscriptItem): string {
  const { type, role, name: own, isError } = item;
  // A copy of an earlier message has the role in which that was written, which need not be the one in which it was given.
  const isCopy = piecesOf(item).every(({ copy }) => copy);
  const labels = {
    said: 'Says',
    reasoning: 'Reasoning',
    call: `Calls ${name(own ?? 'a tool')}`,
    result: `${isError ? 'Error' : 'Result'}${own ? ` of ${name(own)}` : ''}`,
    instructions: 'Instructions',
    tools: 'Tools offered',
    prompt: isCopy || (role === 'user' && !own) ? 'Given' : `Given, as ${name(own ?? role)}`,
    history: name(own ?? role),
    input: 'Input',
    output: 'Returns',
    restated: 'Restated',
  };
  return labels[type];
}

function itemBlocks(entry: TranscriptEntry): string[] {
  const restated = entry.items.filter(({ type }) => type === 'restated');
  let lastLabel = entry.kind === 'user' || entry.kind === 'agent' ? 'Says' : '';
  return entry.items.flatMap((item) => {
    if (item.type === 'restated')
      return item === restated[0]
        ? ((lastLabel = ''), `_The prompt restates what is above, in ${plural(restated.length, 'piece')}._`)
        : [];
    const label = labelOf(item);
    const heading = label === lastLabel && item.type !== 'call' ? [] : [`_${label}:_`];
    lastLabel = label;
    const body = item.media ? verbatim(`[${item.media.mime ?? 'attachment'}] ${item.media.uri ?? ''}`) : folded(item);
    return /\S/.test(body) ? [...heading, body] : heading.map((line) => line.replace(/:_$/, '._'));
  });
}

function valueBlocks(label: string, value: ShownValue): string[] {
  if (value.messages !== undefined) return [`${label} ${messagesText(value.messages)}.`];
  return value.text.trim() ? [`${label}:`, folded(value)] : [`${label} empty text.`];
}

function stateBlocks({ state }: TranscriptEntry): string[] {
  if (state?.length === 0) return ['It wrote nothing.'];
  return (state ?? []).flatMap(({ key, old, new: written, isUnchanged }) => [
    ...(old && !isUnchanged ? valueBlocks(`**${name(key)}** held`, old) : []),
    ...valueBlocks(isUnchanged ? `**${name(key)}** still holds` : `To **${name(key)}** it wrote`, written),
  ]);
}

function headingOf({ kind, agent, name: step, handoff, branch, spanId, isAnswer }: TranscriptEntry): string {
  if (branch) return `**${branchText(branch)}**`;
  if (handoff)
    return `**→ ${name(handoffText(handoff))}**${handoff.inferred ? ' (inferred)' : ''}${handoff.arrived ? '' : ', who never started'}`;
  const speaker = kind === 'user' ? 'User' : kind === 'history' ? 'Earlier in the conversation' : name(agent ?? step);
  const doing = kind === 'state' ? 'state' : agent !== null && agent !== step ? name(step) : undefined;
  return `## ${[speaker, doing, isAnswer && 'answer'].filter(Boolean).join(' · ')} (span ${name(spanId)})`;
}

function entryBlocks(entry: TranscriptEntry): string[] {
  const [{ cut }, error] = [entry, untoldError(entry)];
  const failure = error === undefined ? [] : error ? ['_Failed:_', verbatim(error)] : ['_Failed._'];
  return [headingOf(entry), ...itemBlocks(entry), ...stateBlocks(entry), ...(cut ? [`_${CUTS[cut]}_`] : []), ...failure];
}

/** One piece per entry, each ending in a blank line. What stands inside a call or a branch is quoted. */
export function transcriptMarkdown({ name: title, traceIds, entries }: TranscriptReport): string[] {
  const quotes = (depth: number) => '> '.repeat(Math.min(depth, MOST_QUOTES));
  return [
    `# ${name(title)}\n\n${traceIds.length > 1 ? 'Traces' : 'Trace'} ${traceIds.map(name).join(', ')}\n`,
    ...(entries.length > 0 ? [] : [`${NO_TRANSCRIPT}.\n`]),
    ...entries.map((entry, at) => {
      const next = entries[at + 1];
      const shared = Math.min(entry.depth, next ? next.depth - (next.branch ? 1 : 0) : 0);
      const lines = entryBlocks(entry).join('\n\n').split('\n');
      return `${lines.map((line) => quotes(entry.depth) + line).join('\n')}\n${quotes(shared).trimEnd()}`;
    }),
  ];
}
