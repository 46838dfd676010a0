import { searchAround } from '../json/undecoded';
import { asNumber, isText, type Json } from '../json/value';
import { perLayout, type Layout } from '../trace/attributes';
import type { Notice } from '../trace/notice';
import type { DescribedTree } from '../trace/run';
import { fromAnyTime, MATCHING_SLACK, type Micros } from '../trace/time';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';
import { excerpt, listed, plural } from '../trace/wording';
import { isAboutUsage } from './inference/token-counts';
import { wordsOf } from './usage-object';

const WHEN = '(?:_?(?:at|on|ts|time|date|timestamp|utc|epoch|unix|[mun]s))*';
const START = new RegExp(`^(?:t_|time_)?(?:start(?:ed)?|beg[ia]n|created|opened|time|timestamp|date|when)${WHEN}$`);
const END = new RegExp(
  `^(?:t_|time_)?(?:end(?:ed)?|finish(?:ed)?|stop(?:ped)?|completed|closed|done)${WHEN}$|^(?:\\w+_)?(?:dur|duration|latency|elapsed|took|(?:run|wall|execution)_?(?:time|[mun]s))(?:_\\w+)?$`,
);
/** A length of time, unless it is one that was allowed or that measures a part. */
const LENGTH = /^(?!.*(?:timeout|budget|limit|max|first|ttft|ttl|interval|delay)).*(?:^|_)(?:[mun]s|secs?|seconds|millis|time)$/;
const INPUT =
  /(?:^|_)(?:prompts?|inputs?|messages(?:_\d+)?|chat|conversation|dialog(?:ue)?|transcript|question|user_(?:message|query)|req(?:uest)?_(?:body|text|payload))(?:_(?:text|content|json|data|history|preview))?$/;
const OUTPUT =
  /(?:^|_)(?:completions?|outputs?|res(?:ponses?|p)|res_body|answer|reply|generated|assistant_(?:message|text))(?:_(?:text|content|json|data|body|messages?|preview))?$/;
/** The conventions read these, so what they make nothing of holds no message. None reads a preview, which is only part of one. */
const READ =
  /^(?:ai|langfuse|mlflow|traceloop|gcp)\.|^gen_ai\.(?:input|output|prompt|completion|content|system|tool|task|usage)(?!.*preview$)|^llm\.(?:in|out)put_messages\./;

const suspectsIn = perLayout((keys) => {
  const matching = (pattern: RegExp) => keys.filter((key) => !READ.test(key) && pattern.test(wordsOf(key)));
  const output = matching(OUTPUT);
  return {
    start: matching(START),
    end: matching(END),
    lengths: matching(LENGTH),
    others: keys.filter((key) => !READ.test(key)),
    tokens: keys.filter(isAboutUsage),
    input: matching(INPUT).filter((key) => !output.includes(key)),
    output,
  };
});

/** In ISO 8601, or since the epoch in seconds or a finer unit. */
const INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d|^1[6-9]\d{8}(?:\d{3}){0,3}(?:\.\d+)?$/;
const HOUR: Micros = 3.6e9;

/** A time that may be a span's own is known by its value, whatever its key. */
function holdsTimeAfter(value: Json | undefined, start: Micros): boolean {
  const time = typeof value !== 'object' && INSTANT.test(String(value)) ? fromAnyTime(value)?.micros : undefined;
  return time !== undefined && (Number.isNaN(start) || (time > start + MATCHING_SLACK && time < start + HOUR));
}

const isCount = (value: Json | undefined) => (asNumber(value) ?? 0) > 0;
const isSet = (value: Json | undefined) =>
  isCount(value) || (typeof value === 'string' && !/^(?:[-0.:]*|none|null|na[nt])$/i.test(value));
/** A word or two is more likely a name or a placeholder. */
const isSaid = (value: Json | undefined): boolean =>
  Array.isArray(value) ? value.length > 0 : isText(value) && (typeof value !== 'string' || /\S \S+ \S|^[[{]/.test(value));

const holdsChat = searchAround('role', /["']role["']: ?["']user["'], ?["'](?:content|parts)/);

/** Content is decoded for one span of each layout, and for no more layouts than this, since the first rows wait for it. */
const MAX_LAYOUTS_TRIED = 16;

const ADVICE = {
  times: 'Record start_time, and end_time or a duration that names its unit, such as duration_ms.',
  'token counts': 'Record gen_ai.usage.input_tokens and gen_ai.usage.output_tokens.',
  messages: 'Record input.value and output.value, or gen_ai.input.messages and gen_ai.output.messages.',
};
type Lack = keyof typeof ADVICE;

/** Says where a span has no time, tokens or messages, and yet has an attribute that looks like them. */
export function unreadNotices({ spans, facts, parent, content }: DescribedTree): Notice[] {
  const found = new Map<Lack, { spanIds: Set<string>; keys: Set<string> }>();
  function note(
    lack: Lack,
    index: IndexIntoSpans,
    keys: readonly string[],
    holdsOne: (value: Json | undefined) => boolean,
    attributes = spans[index]!.attributes,
  ): void {
    const { spanId } = spans[index]!;
    for (const key of keys) {
      if (!holdsOne(attributes.get(key))) continue;
      if (!found.has(lack)) found.set(lack, { spanIds: new Set(), keys: new Set() });
      found.get(lack)!.spanIds.add(spanId);
      found.get(lack)!.keys.add(key);
    }
  }

  const hasTokens = new Uint8Array(spans.length);
  for (let index = spans.length - 1; index >= 0; index--) {
    if (facts[index]!.tokens) hasTokens[index] = 1;
    if (hasTokens[index] && parent[index] !== NO_SPAN) hasTokens[parent[index]!] = 1;
  }
  const hasEnds = spans.some(({ end }) => !Number.isNaN(end));
  const unreadMessages = new Map<Layout, string[]>();
  spans.forEach(({ attributes, events, start, end }, index) => {
    const keys = suspectsIn(attributes);
    const { kind, tokens } = facts[index]!;
    if (Number.isNaN(start)) note('times', index, keys.start, isSet);
    if (Number.isNaN(end)) note('times', index, keys.end, isSet);
    // Where some span has ended, the file's way to say so is known, and any other time is data.
    if (!hasEnds) note('times', index, keys.others, (value) => holdsTimeAfter(value, start));
    if (!hasEnds) note('times', index, keys.lengths, isCount);
    // Counts beside a call, or inside it, are most likely that call's.
    const isCounted = hasTokens[index] || (kind === 'model' ? facts[parent[index]!]?.tokens : hasTokens[parent[index]!]);
    if (!isCounted && kind !== 'tool')
      for (const holder of [attributes, ...events.map((event) => event.attributes)])
        note('token counts', index, suspectsIn(holder).tokens, isCount, holder);
    const isCall = kind === 'model' || tokens !== undefined;
    if (isCall ? keys.others.length === 0 : kind !== undefined || keys.input.length + keys.output.length === 0) return;
    if (!unreadMessages.has(attributes.layout) && unreadMessages.size < MAX_LAYOUTS_TRIED) {
      const chats = isCall ? keys.others.filter((key) => holdsChat(attributes.get(key))) : [];
      const [inputs, outputs] = [[...keys.input, ...chats.filter((key) => !keys.output.includes(key))], keys.output];
      const { input, output, gone } = inputs.length + outputs.length > 0 ? content(index) : {};
      unreadMessages.set(attributes.layout, gone ? [] : [...(input ? [] : inputs), ...(output ? [] : outputs)]);
    }
    note('messages', index, unreadMessages.get(attributes.layout) ?? [], isSaid);
  });

  return Array.from(found, ([lack, { spanIds, keys }]) => ({
    type: lack === 'times' ? 'unreadable-time' : 'unknown-field',
    spanIds: [...spanIds],
    message: `${plural(spanIds.size, 'span seems', 'spans seem')} to hold ${lack} that were not read, in ${listed([...keys].map((key) => `“${excerpt(key, 60)}”`))}. ${ADVICE[lack]}`,
  }));
}

/** Says where a span's total is more than the calls below it add up to, and some of those calls record no tokens. */
export function uncountedNotices({ spans, facts, parent }: DescribedTree): Notice[] {
  const [counted, lacksCount] = [new Float64Array(spans.length), new Uint8Array(spans.length)];
  const spanIds: string[] = [];
  for (let index = spans.length - 1; index >= 0; index--) {
    const { kind, tokens, error } = facts[index]!;
    const [own, below, up] = [tokens ? tokens.input + tokens.output : 0, counted[index]!, parent[index]!];
    const isShort = below > 0 && own > below && lacksCount[index] === 1;
    if (isShort) spanIds.push(spans[index]!.spanId);
    if (up === NO_SPAN) continue;
    counted[up]! += below || own;
    if (own === 0 && (lacksCount[index] || (kind === 'model' && below === 0 && !error))) lacksCount[up] = 1;
  }
  const message = `Some model calls record no tokens, and the total of ${plural(spanIds.length, 'span')} above them is higher than the other calls’ sum. That sum is shown. ${ADVICE['token counts']}`;
  return spanIds.length > 0 ? [{ type: 'unknown-field', spanIds, message }] : [];
}
