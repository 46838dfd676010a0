import type { Analysis } from '../analysis/analyse';
import { conversationOf } from '../analysis/summary';
import { inSlices } from '../analysis/work';
import type { Note } from '../notes/note';
import { Redactor, type Patterns } from '../redact/redactor';
import { runsOf, type ReadOptions } from '../session/run-builder';
import { AGENT_KEYS, RUN_KEYS } from '../session/view-keys';
import type { Span, SpanRef } from '../trace/span';
import { clean, type Cleaned } from './clean';
import { sharedNotes } from './shared-notes';

const isIn = (keys: readonly string[], key: string) => keys.includes(key);

/** A trace without an id of its own leaves under its key, since the name of its file would tell it from no other. */
function keyedSpans({ run }: Analysis): Span[] {
  const keys = new Map(run.traceIds.map((traceId) => [traceId, run.keyOf(traceId)]));
  const keyed = <Ref extends SpanRef>(ref: Ref): Ref => ({ ...ref, traceId: keys.get(ref.traceId) ?? ref.traceId });
  return run.spans.map((span) =>
    keys.get(span.traceId) === span.traceId ? span : { ...keyed(span), links: span.links.map(keyed) },
  );
}

/** Runs as a recipient will have them. Whatever is exported comes from here, and never from the originals. */
export class SharedRuns {
  private constructor(
    readonly cleaned: Cleaned,
    readonly originals: readonly Analysis[],
    private readonly keepsPayloads: boolean,
  ) {}

  static async of(
    analyses: readonly Analysis[],
    keepsPayloads: boolean,
    { patterns, agentKey }: { patterns?: Patterns; agentKey?: string } = {},
  ): Promise<SharedRuns> {
    const spans = analyses.flatMap(keyedSpans);
    return new SharedRuns(await inSlices(clean(spans, { keepsPayloads, patterns, agentKey })), analyses, keepsPayloads);
  }

  private build(options: ReadOptions): Analysis[] {
    return runsOf(this.cleaned.spans, options).map(({ analysis }) => analysis);
  }

  /** The id that joins the traces may itself have been replaced. */
  private conversation(view: URLSearchParams): string | undefined {
    const id = view.get('conversation');
    if (!this.originals.every(({ run }) => conversationOf(run) === id)) return undefined;
    return this.cleaned.isUnchanged ? id! : conversationOf(this.build({})[0]!.run);
  }

  /** Names and goals may quote what was removed, so they are worked out again. */
  analyses(view: URLSearchParams): readonly Analysis[] {
    if (this.cleaned.isUnchanged) return this.originals;
    return this.build({ agentKey: view.get('agentKey') ?? undefined, conversation: this.conversation(view) });
  }

  /** Here and in `view`, `patterns` apply beside those that the spans were cleaned with. */
  notes(notes: readonly Note[], patterns?: Patterns): Note[] {
    return sharedNotes(notes, this.keepsPayloads, [this.cleaned.redactor, new Redactor(patterns)]);
  }

  view(original: URLSearchParams, patterns?: Patterns): URLSearchParams {
    const redactors = [this.cleaned.redactor, new Redactor(patterns)];
    const namesAgent = AGENT_KEYS.some((key) => original.has(key));
    const agents = new Set(namesAgent ? this.analyses(original).flatMap(({ turns }) => turns.agents.names) : []);
    const keyed = (key: string, value: string) => (key === 'run' ? this.originals[0]!.run.keyOf(value) : value);
    const kept = Array.from(original, ([key, value]): [string, string] => [key, keyed(key, value)]).filter(([key, value]) => {
      if (!isIn(RUN_KEYS, key) || redactors.some((redactor) => redactor.text(value) !== value)) return false;
      // The reader may have searched for, or traced, the very text that was removed.
      return key === 'q' || key === 'origin' ? this.cleaned.isUnchanged : !isIn(AGENT_KEYS, key) || agents.has(value);
    });
    const conversation = this.conversation(original);
    return new URLSearchParams(conversation ? [...kept, ['conversation', conversation]] : kept);
  }
}
