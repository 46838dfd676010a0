import type { Analysis } from '../analysis/analyse';
import { spanAt, spanHandle, type SpanHandle } from '../analysis/span-label';
import { timelineOf } from '../analysis/turns/timeline';
import { estimateTokens, type ModelClient } from '../replay/chat';
import { serverPatterns } from '../session/server-patterns';
import type { Failure } from '../trace/input-error';
import { docketOf, type Case } from './cases';
import { judge } from './judge';
import { JUDGED } from './judged-types';
import type { Quote, Ruling } from './verdicts';

export interface ShownQuote {
  span: SpanHandle;
  text: string;
}

/** The whole run, or the turn of the span `within`; less the requests that are already answered. */
export interface JudgeScope {
  within?: string;
  answered: string[];
  /** The address of the server whose patterns apply. They must, before long texts are cut. */
  server?: string;
}

export type JudgeForecast = { blocked: string } | { blocked?: undefined; requests: number; tokens: number; unreadable: number };

async function openDocket(analysis: Analysis, { within, answered, server }: JudgeScope) {
  const patterns = await serverPatterns(analysis, server);
  const docket = await docketOf(analysis, within === undefined ? undefined : spanAt(analysis, within), patterns);
  const done = new Set(answered);
  return typeof docket === 'string' ? docket : { ...docket, cases: docket.cases.filter(({ id }) => !done.has(id)) };
}

export async function judgeForecast(analysis: Analysis, scope: JudgeScope): Promise<JudgeForecast> {
  const docket = await openDocket(analysis, scope);
  if (typeof docket === 'string') return { blocked: docket };
  const { cases, unreadable } = docket;
  return { requests: cases.length, tokens: cases.reduce((sum, asked) => sum + estimateTokens(asked), 0), unreadable };
}

export function shownRuling(
  analysis: Analysis,
  asked: Pick<Case, 'id' | 'span'>,
  { verdicts, score, discarded, unsure }: Ruling,
) {
  const span = spanHandle(analysis, asked.span);
  const quoted = (quotes: Quote[]) => quotes.map((quote) => ({ span: spanHandle(analysis, quote.span), text: quote.text }));
  return {
    id: asked.id,
    span,
    /** Orders rulings as their spans began. */
    moment: timelineOf(analysis).start(asked.span),
    detections: verdicts.map(({ type, reason, quotes }) => {
      const { title, mast } = JUDGED[type];
      return { type, title, mast, message: reason, span, quotes: quoted(quotes) };
    }),
    score: score && { ...score, span, quotes: quoted(score.quotes) },
    discarded,
    unsure,
  };
}

/** The judge's answer to one request. */
export type ShownRuling = ReturnType<typeof shownRuling>;
/** Its `span` is the model call or the merge that was judged. */
export type JudgedDetection = ShownRuling['detections'][number];

/** Resolves to the first failure, if any request is left unanswered. */
export async function runJudge(
  analysis: Analysis,
  scope: JudgeScope,
  model: string,
  client: ModelClient,
  report: (ruling: ShownRuling) => void | Promise<void>,
): Promise<Failure | undefined> {
  const docket = await openDocket(analysis, scope);
  if (typeof docket === 'string') return { cause: 'This cannot be judged.', nextStep: docket };
  return judge(docket.cases, model, client, (asked, ruling) => report(shownRuling(analysis, asked, ruling)));
}
