import type { Content } from '../trace/content';
import type { Facts } from '../trace/facts';
import type { DescribedTree } from '../trace/run';
import type { Span } from '../trace/span';
import type { IndexIntoSpans } from '../trace/tree';

/**
 * Turns one vendor's attributes into neutral facts. Several conventions may apply to one span; they
 * run in the order of the list, and each fills only what is still unset (`??=`).
 */
export interface Convention {
  name: string;
  /** The convention applies to spans with an attribute key that matches. Without it, to every span. */
  keys?: RegExp;
  /** Step one: what this span says about itself. Runs on every span before the first paint: decode no payload here. */
  describe?(span: Span, facts: Facts): void;
  /** Step two: what follows from a span's neighbours. Gets the spans that the convention applies to, in tree order. */
  relate?(tree: DescribedTree, spans: readonly IndexIntoSpans[]): void;
  /** Messages, settings and everything else that is read on demand. */
  content?(span: Span, content: Content, facts: Facts): void;
}
