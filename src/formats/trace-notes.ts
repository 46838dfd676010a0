import { Attributes } from '../trace/attributes';
import type { Span } from '../trace/span';
import { byStart } from '../trace/tree';
import type { TraceNote } from './format';

/** Several formats keep a trace's name, session and input in a record that is no span, before or after the spans. */
export class TraceNotes {
  private readonly notes = new Map<string, TraceNote>();
  private readonly firstRoots = new Map<string, Span>();

  add(note: TraceNote | undefined): void {
    if (!note || note.attributes.values.length === 0) return;
    const earlier = this.notes.get(note.traceId)?.attributes ?? Attributes.NONE;
    this.notes.set(note.traceId, { traceId: note.traceId, attributes: joined(earlier, note.attributes) });
  }

  see(span: Span): void {
    if (span.parentId !== undefined || span.isFragment) return;
    const first = this.firstRoots.get(span.traceId);
    // A record that only ends a span has no start, and may not be a root's.
    if (!Number.isNaN(span.start) && (!first || byStart(span, first) < 0)) this.firstRoots.set(span.traceId, span);
  }

  /** One more record of each noted trace's first root, which adds the note to it. */
  *notedRoots(): Generator<Span> {
    for (const { traceId, attributes } of this.notes.values()) {
      const root = this.firstRoots.get(traceId);
      if (root) yield { ...root, attributes: joined(root.attributes, attributes) };
    }
  }
}

const joined = (own: Attributes, more: Attributes) =>
  Attributes.of([...own.entries(), ...more.entries().filter(([key]) => !own.has(key))]);
