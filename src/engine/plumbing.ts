import type { Analysis } from '../analysis/analyse';
import type { SpanKind } from '../trace/facts';
import { isPlaceholder } from '../trace/span';
import { NO_SPAN, type IndexIntoSpans } from '../trace/tree';

const PLAIN = new Set<SpanKind>(['other', 'step']);
/** The words with which any agent loop names its own parts. */
const LOOP_WORDS = new Set(
  'agent call cycle event execute execution generation iteration llm loop model node request run step task tool tools turn workflow'.split(
    ' ',
  ),
);
/** OpenTelemetry names a request by its method, and by its route where it knows one. */
const REQUEST = /^(?:HTTP )?(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)( \S+)?$/;

/** What a name says besides that it is part of a loop. */
const ownWords = (name: string): string =>
  name
    .toLowerCase()
    .split(/\P{L}+/u)
    .filter((word) => word && !LOOP_WORDS.has(word))
    .join(' ');

/**
 * By span: 1 if it is a framework's machinery. That is what a convention says is, a model call's requests, a request
 * with no route, and a wrapper whose name adds nothing to the rows inside it. Any other step may be the reader's own.
 */
export function plumbingOf({ run: { spans, facts, parent }, turns: { kinds, turnOf, agents } }: Analysis): Uint8Array {
  const plumbing = new Uint8Array(spans.length);
  // In a trace with no model, tool or agent at all, the plain spans are the content.
  if (kinds.every((kind) => PLAIN.has(kind) || kind === 'workflow')) return plumbing;

  // By span: the first span below it that is not plain.
  const work = new Int32Array(spans.length).fill(NO_SPAN);
  for (let span = spans.length - 1; span >= 0; span--) {
    const found = PLAIN.has(kinds[span]!) ? work[span]! : span;
    if (found !== NO_SPAN && parent[span] !== NO_SPAN) work[parent[span]!] = found;
  }

  const said = new Map<string, string>();
  const says = (name = '') => said.get(name) ?? said.set(name, ownWords(name)).get(name)!;
  const agentOf = (span: IndexIntoSpans) => agents.names[turnOf[span]?.agent ?? -1];
  function addsNothing(span: IndexIntoSpans): boolean {
    const [words, inner] = [says(spans[span]!.name), work[span]!];
    return (
      !words || [agentOf(span), agentOf(inner), facts[span]!.model, facts[inner]!.model].some((name) => says(name) === words)
    );
  }

  const inModelCall = new Uint8Array(spans.length);
  function looksLikePlumbing(span: IndexIntoSpans): boolean {
    if (!PLAIN.has(kinds[span]!) || parent[span] === NO_SPAN) return false;
    const request = REQUEST.exec(spans[span]!.name);
    return request ? !request[1] || inModelCall[span] === 1 : work[span] !== NO_SPAN && addsNothing(span);
  }
  spans.forEach((record, span) => {
    const { error, plumbing: isKnown } = facts[span]!;
    if (kinds[span] === 'model' || (PLAIN.has(kinds[span]!) && inModelCall[parent[span]!])) inModelCall[span] = 1;
    if (error || turnOf[span]?.span === span || isPlaceholder(record)) return;
    plumbing[span] = Number(isKnown ?? looksLikePlumbing(span));
  });
  return plumbing;
}
