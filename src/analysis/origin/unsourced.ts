import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { answerOf } from '../answer';
import type { Exchange, MessageRow } from '../messages/rows';
import { inputsOf, type MessageTable } from '../messages/table';
import { timelineOf } from '../turns/timeline';
import { finderOf } from '../values/finder';
import { likeness, valuesIn, type Value } from '../values/values';
import type { Work } from '../work';
import { gapIn } from './gaps';
import { nearestGiven, type NearestGiven } from './nearest-given';

/** A value that a model wrote into the answer, a brief or a tool call, and that none of the call's inputs holds. */
export interface Unsourced {
  value: Value;
  span: IndexIntoSpans;
  row: MessageRow;
  nearest: NearestGiven | undefined;
  isInAnswer: boolean;
  /** It went to a tool or to another agent. */
  isPassedOn: boolean;
}

/** An output with more values than this is a table or a program, in which a hint would not be seen. */
const VALUES_PER_CALL = 50;
const ROWS_KEPT = 20_000;
/** Tokens that a prompt may take beyond its recorded text, for the list of tools and the provider's own framing. */
const UNRECORDED_TOKENS = 4000;

/** Lists are numbered, and a digit alone, or with a letter as in `Q3`, is in nearly any text. */
const isTelling = ({ kind, text }: Value) => text.length > (kind === 'id' ? 2 : 1);

/** The values of the rows that are being read, which the next prompts will hold again. */
function valueReader(): (row: MessageRow) => Value[] {
  const kept = new Map<MessageRow, Value[]>();
  return (row) => {
    if (kept.size > ROWS_KEPT) kept.clear();
    if (!kept.has(row)) kept.set(row, valuesIn(row.text));
    return kept.get(row)!;
  };
}

/** The calls whose words go to another agent: a turn's last, and the last before each hand-off. */
function briefingCalls(analysis: Analysis): Set<IndexIntoSpans | undefined> {
  const timeline = timelineOf(analysis);
  return new Set(
    analysis.handoffs.flatMap((handoff) => [
      timeline.briefingCall(handoff),
      handoff.receiver && handoff.kind !== 'transfer' ? timeline.modelCalls(handoff.receiver).at(-1) : undefined,
    ]),
  );
}

/** Far more tokens than text mean that some of the prompt is not recorded. */
const accountsForTokens = ({ run }: Analysis, { span }: Exchange, inputs: readonly MessageRow[]) =>
  (run.facts[span]!.tokens?.input ?? 0) < inputs.reduce((sum, { text }) => sum + text.length, UNRECORDED_TOKENS);

export function* findUnsourced(analysis: Analysis, table: MessageTable): Work<Unsourced[]> {
  const found: Unsourced[] = [];
  const [answer, briefing, valuesOf] = [answerOf(analysis), briefingCalls(analysis), valueReader()];
  const answered = typeof answer === 'string' ? undefined : answer;
  const inAnswer = valuesIn(answered?.text ?? '').slice(0, 4 * VALUES_PER_CALL);
  for (const [at, exchange] of table.exchanges.entries()) {
    const { kind, span, isPartial, wrote } = exchange;
    if (kind !== 'model' || isPartial) continue;
    yield;
    // An agent without tool calls of its own asks for a tool in its words.
    const next = table.exchanges.slice(at + 1, at + 4).find((later) => later.kind !== 'code');
    const argued = next?.kind === 'tool' && !next.request ? (next.given[0]?.text ?? '') : '';
    const isHeard = briefing.has(span) || span === answered?.span || argued !== '';
    const outputs = wrote.filter(
      ({ part, author }) => author === 'model' && (part.type === 'tool-call' || (part.type === 'text' && isHeard)),
    );
    const written = new Map(
      outputs.flatMap((row) =>
        valuesOf(row)
          .filter(isTelling)
          .map((value) => [value.text, { row, value }] as const),
      ),
    );
    if (written.size === 0) continue;
    const inputs = inputsOf(table, exchange);
    const isGiven = (value: Value) => {
      if (inputs.findLast((row) => valuesOf(row).some((given) => likeness(value, given)))) return true;
      // An id may be spelled with spaces, or be part of a longer one, and a number may be a word.
      const find = value.kind === 'id' || value.kind === 'address' || value.text.length === 2 ? finderOf(value.text) : undefined;
      return find !== undefined && inputs.some(({ text }) => find(text).length > 0);
    };
    const lacking = [...written.values()].slice(0, VALUES_PER_CALL).filter(({ value }) => !isGiven(value));
    if (lacking.length === 0 || gapIn(analysis, exchange, inputs) || !accountsForTokens(analysis, exchange, inputs)) continue;
    for (const { row, value } of lacking) {
      found.push({
        value,
        span,
        row,
        nearest: nearestGiven(value.text, inputs, valuesOf),
        isInAnswer: inAnswer.some((said) => likeness(said, value) === 'exact'),
        isPassedOn: row.part.type === 'tool-call' || briefing.has(span) || argued.includes(value.text),
      });
    }
  }
  return found;
}
