import { objectIn, parseEmbedded } from '../../json/embedded';
import { asList } from '../../json/value';
import { payloadText } from '../../trace/content';
import { ANSWER_TOOL, MASK, spaced } from '../../trace/lexicon';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { statementsIn } from '../text/fields';
import { timelineOf } from '../turns/timeline';
import { partsOf } from '../turns/turn-text';

/** A mask is short, which spares parsing long payloads. */
const MASKED_LENGTH = 500;
const EMPTY = /^\s*(?:\{\s*\}|\[\s*\]|null|None|"")?\s*$/;

export const isEmpty = (text: string): boolean => EMPTY.test(text);

/** An object whose keys were kept and whose values were blanked. */
const hasNoValue = (text: string) => text.length < MASKED_LENGTH && !isEmpty(text) && statementsIn(text).every(isEmpty);

export function isMasked(text: string): boolean {
  const values = text.length < MASKED_LENGTH ? statementsIn(text) : [];
  return values.some((value) => MASK.test(value.trim()));
}

/** Whether a tool needs no argument, going by its definition or else by the model's request. `undefined` when neither is recorded. */
export function takesNoArguments(analysis: Analysis, span: IndexIntoSpans): boolean | undefined {
  const { run, turns } = analysis;
  const caller = timelineOf(analysis).callBefore(turns.turnOf[span], span);
  if (caller === undefined) return undefined;
  const { tool } = run.facts[span]!;
  const { tools, output } = run.content(caller);
  const schema = objectIn(tools?.find(({ name }) => name === tool)?.parameters);
  if (asList(schema?.required).length > 0) return false;
  const request = partsOf(output).find((part) => part.type === 'tool-call' && part.name === tool);
  return request?.type === 'tool-call' ? isEmpty(request.arguments) : schema && true;
}

/** Whether what a call records as its arguments only stands in for them, so that calls which look alike may differ. */
export function hidesArguments(analysis: Analysis, span: IndexIntoSpans): boolean {
  const { input, output } = analysis.run.content(span);
  const text = payloadText(input);
  // An exporter that masks both sides writes one and the same thing for each. So does a tool that only takes the answer.
  const isAsResult = text === payloadText(output) && !ANSWER_TOOL.test(spaced(analysis.run.facts[span]!.tool ?? ''));
  if (isEmpty(text)) return isAsResult || takesNoArguments(analysis, span) === false;
  return (
    isMasked(text) || (hasNoValue(text) && hasNoValue(payloadText(output))) || (isAsResult && parseEmbedded(text) === undefined)
  );
}
