import * as z from 'zod/mini';
import { unescaped } from '../analysis/text/ngram-index';
import { parseJson } from '../json/value';
import type { IndexIntoSpans } from '../trace/tree';
import { excerpt } from '../trace/wording';
import type { Case, Exhibit } from './cases';
import { JUDGED, type JudgedType } from './judged-types';

export type Quote = Pick<Exhibit, 'span' | 'text'>;

export interface Verdict {
  type: JudgedType;
  reason: string;
  /** Each was found in its span. The first shows the fault. */
  quotes: Quote[];
}

export interface Score {
  span: IndexIntoSpans;
  /** From 1 to 5. */
  score: number;
  reason: string;
  quotes: Quote[];
}

/** What is kept of the judge's reply to one case. */
export interface Ruling {
  verdicts: Verdict[];
  score?: Score;
  /** Verdicts and scores without a quote that is found in their span. */
  discarded: number;
  unsure: number;
}

/** A shorter quote, such as "the", is found anywhere and proves nothing. */
const MIN_QUOTE_LENGTH = 8;
const REASON_LENGTH = 500;

const evidence = z.catch(z.array(z.object({ span: z.string(), quote: z.string() })), []);
const reason = z.catch(z.string(), '');
const verdictsReply = z.object({
  verdicts: z.array(z.object({ type: z.string(), sure: z.optional(z.boolean()), reason, evidence })),
});
const scoreReply = z.object({ score: z.nullable(z.literal([1, 2, 3, 4, 5])), reason, evidence });

/** Models wrap JSON in a code fence, or think aloud before it. */
function jsonIn(reply: string): unknown {
  const text = reply.replace(/^\s*<think>[^]*?<\/think>/, '');
  return parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
}

const plain = (text: string) => unescaped(text).replace(/\s+/g, ' ').trim();

/** The quotes, if every one is found in the span that it names and the first is from what is being judged. */
function verified({ exhibits }: Case, cited: z.infer<typeof evidence>): Exhibit[] | undefined {
  const quotes = cited.flatMap(({ span, quote }) => {
    const sought = plain(quote);
    const exhibit = exhibits.find(({ key, text }) => key === span && plain(text).includes(sought));
    return exhibit && sought && (sought.length >= MIN_QUOTE_LENGTH || sought === plain(exhibit.text))
      ? { ...exhibit, text: sought }
      : [];
  });
  return quotes.length === cited.length && quotes[0]?.isJudged ? quotes : undefined;
}

/** `undefined` for a reply that is not in the form asked for. */
export function readRuling(asked: Case, reply: string): Ruling | undefined {
  const ruling: Ruling = { verdicts: [], discarded: 0, unsure: 0 };
  if (asked.kind === 'score') {
    const { data } = scoreReply.safeParse(jsonIn(reply));
    if (!data) return undefined;
    if (data.score === null) return { ...ruling, unsure: 1 };
    const quotes = verified(asked, data.evidence);
    return quotes
      ? { ...ruling, score: { span: asked.span, score: data.score, reason: excerpt(data.reason, REASON_LENGTH), quotes } }
      : { ...ruling, discarded: 1 };
  }
  const { data } = verdictsReply.safeParse(jsonIn(reply));
  for (const verdict of data?.verdicts ?? []) {
    const type = verdict.type as JudgedType;
    const quotes =
      Object.hasOwn(JUDGED, type) && JUDGED[type].askedIn === asked.kind ? verified(asked, verdict.evidence) : undefined;
    const sides = new Set(quotes?.filter(({ isJudged }) => isJudged).map(({ span }) => span));
    if (verdict.sure === false) ruling.unsure++;
    else if (!quotes || (asked.kind === 'merge' && sides.size < 2)) ruling.discarded++;
    else ruling.verdicts.push({ type, reason: excerpt(verdict.reason, REASON_LENGTH), quotes });
  }
  return data && ruling;
}
