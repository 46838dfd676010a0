import { payloadText } from '../../trace/content';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { answerOf } from '../answer';
import { inputsOf, tableOf } from '../messages/table';
import type { Holder, Holders } from './holders';
import { pastedFrom } from './pasted';
import { lastWrittenIn } from './sources';
import { rowsBefore } from './stored';

/** Where a path ends, which is where the search for it starts. */
export interface Start {
  /** The rows to go back from. None where only `copy` holds the text. */
  holders: Holder[];
  /** Where the text stands in a span that did not write it: in its prompt, its state or its result. */
  copy?: { span: IndexIntoSpans; text: string; isInferred?: boolean };
}

const HOLDERS_TRIED = 6;

/** At a span that holds the text: in what it wrote, else in what it was given. `recorded` is any other text of the span's. */
export function startAt(holders: Holders, analysis: Analysis, span: IndexIntoSpans, recorded = ''): Start | undefined {
  const table = tableOf(analysis);
  const exchange = table.bySpan.get(span);
  const written = holders.among(analysis, exchange?.wrote ?? []).at(-1);
  if (written) return { holders: [written] };
  const given = exchange ? holders.among(analysis, inputsOf(table, exchange)).slice(0, HOLDERS_TRIED) : [];
  const { input, output, handoffPayload = '' } = analysis.run.content(span);
  const result = payloadText(output);
  const inner = holders.placeIn(result) || (!input && !output) ? lastWrittenIn(holders, analysis, [span]) : undefined;
  if (inner) return { holders: [inner] };
  if (given.length > 0) return { holders: given, copy: { span, text: given[0]!.row.text } };

  const text = [handoffPayload, payloadText(input), result, recorded].find((one) => holders.placeIn(one));
  if (text === undefined) {
    // A turn that records nothing itself shows its calls' prompts.
    const below = table.exchanges.filter((other) => other.span > span && other.span < analysis.run.after[span]!);
    const first = below.find((other) => holders.among(analysis, other.given).length > 0);
    return first && startAt(holders, analysis, first.span);
  }
  const limit = rowsBefore(analysis, span);
  const pasted = pastedFrom(holders, analysis, { span, copy: text, limit, isInstruction: false });
  return { holders: pasted ? [pasted.holder] : [], copy: { span, text, isInferred: pasted && !pasted.isCertain } };
}

/** With no span named: at the answer, else at the last span that wrote the text, else at the last prompt that held it. */
export function defaultStart(holders: Holders, analysis: Analysis): Start | undefined {
  const answer = answerOf(analysis);
  const inAnswer =
    typeof answer !== 'string' && holders.placeIn(answer.text) ? startAt(holders, analysis, answer.span) : undefined;
  if (inAnswer) return inAnswer;
  const { rows, exchanges } = tableOf(analysis);
  const holderOf = holders.in(analysis);
  for (const isEnough of [(holder?: Holder) => holder?.place.isExact, Boolean]) {
    const written = rows.findLast((row) => row.isOutput && isEnough(holderOf(row)));
    if (written) return { holders: [holderOf(written)!] };
    const reader = exchanges.findLast(
      ({ given, offered }) => given.some((row) => isEnough(holderOf(row))) || (offered && isEnough(holderOf(offered))),
    );
    if (reader) return startAt(holders, analysis, reader.span);
  }
  return undefined;
}
