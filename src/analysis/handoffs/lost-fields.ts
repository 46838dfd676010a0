import { objectIn } from '../../json/embedded';
import { payloadText } from '../../trace/content';
import { firstPassing } from '../../json/collections';
import { ABOUT_BRIEF, ADDRESS, LABEL, PERSON, SETTING, spaced, STEERING_FLAG } from '../../trace/lexicon';
import type { IndexIntoSpans } from '../../trace/tree';
import type { Analysis } from '../analyse';
import { fieldsOf, leavesOf, type Field } from '../text/fields';
import { NgramIndex, PART, unescaped, WHOLE, wordCount } from '../text/ngram-index';
import { keywords, sharedPart } from '../text/vocabulary';
import { NO_AGENT } from '../turns/agents';
import { timelineOf } from '../turns/timeline';
import type { Work } from '../work';
import type { Handoff } from './handoffs';
import { isRespelled, mayStandFor, timesIn } from './respelling';
import { forwardedIn, producedFor, receivedBy } from './stages';

export interface LostFields {
  /** Where the sender wrote them. */
  span: IndexIntoSpans;
  fields: Field[];
}

/** How many other hand-offs, and how many of the receiver's own spans, are searched for a field. */
const SEARCHED = 8;
/** A value of up to this many words means little without its key. */
const SHORT_WORDS = 3;
/** A longer value that is found in the request is a copy of the request, and not one of its particulars. */
const ASKED_WORDS = 4;
/** A larger brief is data, in which flags and equal values are the rule. */
const MAX_BRIEF_FIELDS = 100;

const hasPhrase = (text: string, phrase: string) => ` ${spaced(text)} `.includes(` ${spaced(phrase)} `);
const isIn = (index: NgramIndex, { value }: Field, share: number) => index.share(leavesOf(value)) >= share;

/** Whether a field is about the hand-off, or is meant for another agent. A `destination` is so only if its value names an agent. */
function isRouting({ turns: { agents }, task }: Analysis, { to }: Handoff, { key, path, value, text }: Field): boolean {
  const words = spaced(key);
  if (ABOUT_BRIEF.test(words) || ![NO_AGENT, to].includes(agents.find(path.split('.')[0]!))) return true;
  const isAskedFor = (phrase: string) => wordCount(phrase) <= ASKED_WORDS && hasPhrase(task.goal?.text ?? '', phrase);
  if (typeof value === 'boolean') return STEERING_FLAG.test(words) && !(words.includes(' ') && isAskedFor(words));
  if (leavesOf(value).every((leaf) => agents.find(leaf) !== NO_AGENT)) return true;
  if (LABEL.test(words) && !isAskedFor(text)) return true;
  if (!ADDRESS.test(words) || wordCount(text) > SHORT_WORDS) return false;
  return sharedPart(keywords(spaced(text)), keywords(spaced(agents.names[to]!))) > 0 || spaced(text).replace(PERSON, '') === '';
}

const keyWords = ({ path }: Field) => keywords(spaced(path));

/**
 * Whether a text lacks a field whose value cannot show that: a flag, or a short value that another field has too.
 * It does if it lacks the key, and holds the value no more often than the fields whose keys it has account for.
 */
function lacksKeyOf(field: Field, fields: readonly Field[], text: string): boolean {
  const isFlag = typeof field.value === 'boolean';
  if (fields.length > MAX_BRIEF_FIELDS || wordCount(field.text) > SHORT_WORDS) return false;
  const twins = isFlag ? [] : fields.filter((other) => other !== field && other.text === field.text);
  if (!isFlag && twins.length === 0) return false;
  const held = keywords(spaced(unescaped(text)));
  const isNamed = (one: Field, others: Field[]) => {
    const own = [...keyWords(one)].filter((word) => !others.some((other) => keyWords(other).has(word)));
    return own.length === 0 || own.some((word) => held.has(word));
  };
  if (isNamed(field, isFlag ? fields.filter((other) => other !== field) : twins)) return false;
  const named = twins.filter((twin) => isNamed(twin, [field])).length;
  return isFlag || (named > 0 && timesIn(text, field.text) <= named);
}

/** Everywhere else that a field may rightly have gone: to the sender's other workers, or to the receiver's tools and later prompts. */
function elsewhere(analysis: Analysis, handoff: Handoff, written: IndexIntoSpans): string[] {
  const timeline = timelineOf(analysis);
  const sent = timeline.handoffsFrom(handoff.sender!);
  const first = firstPassing(sent, ({ span }) => timeline.byStart(span, written) > 0);
  const others = sent.slice(first, first + SEARCHED).filter((other) => other !== handoff);
  return [
    ...others.map((other) => receivedBy(analysis, other)?.text ?? ''),
    ...handoff
      .receiver!.spans.filter((span) => ['model', 'tool', 'retrieval'].includes(analysis.turns.kinds[span]!))
      .slice(0, SEARCHED)
      .map((span) => payloadText(analysis.run.content(span).input)),
  ];
}

/** The fields of the sender's structured brief that did not reach the receiver, where the rest of it did. */
export function lostFields(analysis: Analysis, handoff: Handoff): LostFields | undefined {
  if (!handoff.sender || !handoff.receiver) return undefined;
  const forwarded = forwardedIn(analysis, handoff);
  if (!forwarded) return undefined;
  const passed = objectIn(forwarded.text);
  if (!passed && forwarded.evidence !== 'recorded') return undefined;
  const produced = producedFor(analysis, handoff, forwarded);
  const brief = objectIn(produced?.text);
  if (!brief && !forwarded.isArguments) return undefined;
  // An input with fields of its own is the framework's, and not the sender's brief passed on.
  if (
    forwarded.evidence !== 'recorded' &&
    !forwarded.isArguments &&
    !Object.keys(passed!).every((key) => Object.hasOwn(brief!, key))
  )
    return undefined;
  const span = brief ? produced!.span : forwarded.span;
  const fields = fieldsOf(brief ?? passed!).filter((field) => !isRouting(analysis, handoff, field));
  const prompt = fields.length > 1 ? receivedBy(analysis, handoff) : undefined;
  if (!prompt || prompt.isPartial) return undefined;

  const [sent, received] = [new NgramIndex(forwarded.text), new NgramIndex(prompt.text)];
  if (!fields.some((field) => isIn(sent, field, WHOLE) && isIn(received, field, WHOLE))) return undefined;
  const lacks = (index: NgramIndex, text: string, field: Field) =>
    lacksKeyOf(field, fields, text) ||
    (typeof field.value !== 'boolean' && index.share(leavesOf(field.value)) < PART && !isRespelled(text, field));
  // A payload or an input may carry more than the prompt needs; the arguments of a call were written to be read.
  const isToBeRead = (field: Field) =>
    forwarded.isArguments &&
    handoff.kind !== 'transfer' &&
    typeof field.value !== 'boolean' &&
    !SETTING.test(spaced(field.key)) &&
    !mayStandFor(prompt, field, fields);
  // A sentence that names the receiver may only say why that agent was chosen, whatever its key.
  const isAboutReceiver = ({ text }: Field) =>
    wordCount(text) > SHORT_WORDS && hasPhrase(text, analysis.turns.agents.names[handoff.to]!);
  const missing = fields.filter(
    (field) =>
      !isAboutReceiver(field) && lacks(received, prompt.text, field) && (lacks(sent, forwarded.text, field) || isToBeRead(field)),
  );
  if (missing.length === 0) return undefined;
  const others = elsewhere(analysis, handoff, span);
  const [seen, promptWords] = [new NgramIndex(...others), keywords(prompt.text)];
  const isReworded = ({ value }: Field) => sharedPart(keywords(leavesOf(value).join(' ')), promptWords) > 0.7;
  const lost = missing.filter((field) =>
    lacksKeyOf(field, fields, prompt.text)
      ? others.every((text) => lacks(new NgramIndex(text), text, field))
      : !isIn(seen, field, PART) && !others.some((text) => isRespelled(text, field)) && !isReworded(field),
  );
  return lost.length > 0 ? { span, fields: lost } : undefined;
}

export function* findLosses(analysis: Analysis): Work<Map<Handoff, LostFields>> {
  const losses = new Map<Handoff, LostFields>();
  for (const handoff of analysis.handoffs) {
    yield;
    const loss = lostFields(analysis, handoff);
    if (loss) losses.set(handoff, loss);
  }
  return losses;
}
