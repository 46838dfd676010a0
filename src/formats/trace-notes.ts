import { Attributes } from '../trace/attributes';
import type { Span } from '../trace/span';
import { byStart } from '../trace/tree';
import { joined } from './attribute-set';

/** Several formats keep a trace's name, session and input in a record that is no span, before or after the spans. */
export class TraceNotes {
  private readonly notes = new Map<string, Attributes>();
  private readonly firstRoots = new Map<string, Span>();

  add(traceId: string, attributes: Attributes): void {
    if (attributes.values.length > 0) this.notes.set(traceId, joined(this.notes.get(traceId) ?? Attributes.NONE, attributes));
  }

  see(span: Span): void {
    if (span.parentId !== undefined || span.isFragment) return;
    const first = this.firstRoots.get(span.traceId);
    // A record that only ends a span has no start, and may not be a root's.
    if (!Number.isNaN(span.start) && (!first || byStart(span, first) < 0)) this.firstRoots.set(span.traceId, span);
  }

  /** One more record of each noted trace's first root, which adds the note to it. */
  *notedRoots(): Generator<Span> {
    for (const [traceId, attributes] of this.notes) {
      const root = this.firstRoots.get(traceId);
      if (root) yield { ...root, attributes: joined(root.attributes, attributes) };
    }
  }
}
