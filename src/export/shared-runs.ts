import type { Analysis } from '../analysis/analyse';
import { conversationOf } from '../analysis/summary';
import { inSlices } from '../analysis/work';
import { Redactor, type Patterns } from '../redact/redactor';
import { runsOf, type ReadOptions } from '../session/run-builder';
import { AGENT_KEYS, RUN_KEYS } from '../session/view-keys';
import { clean, type Cleaned } from './clean';

const isIn = (keys: readonly string[], key: string) => keys.includes(key);

/** Runs as a recipient will have them. Whatever is exported comes from here, and never from the originals. */
export class SharedRuns {
  private constructor(
    readonly cleaned: Cleaned,
    readonly originals: readonly Analysis[],
  ) {}

  static async of(
    analyses: readonly Analysis[],
    keepsPayloads: boolean,
    { patterns, agentKey }: { patterns?: Patterns; agentKey?: string } = {},
  ): Promise<SharedRuns> {
    const spans = analyses.flatMap(({ run }) => run.spans);
    return new SharedRuns(await inSlices(clean(spans, { keepsPayloads, patterns, agentKey })), analyses);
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

  /** `patterns` apply beside those that the spans were cleaned with. */
  view(original: URLSearchParams, patterns?: Patterns): URLSearchParams {
    const redactors = [this.cleaned.redactor, new Redactor(patterns)];
    const namesAgent = AGENT_KEYS.some((key) => original.has(key));
    const agents = new Set(namesAgent ? this.analyses(original).flatMap(({ turns }) => turns.agents.names) : []);
    const kept = [...original].filter(([key, value]) => {
      if (!isIn(RUN_KEYS, key) || redactors.some((redactor) => redactor.text(value) !== value)) return false;
      // The reader may have searched for, or traced, the very text that was removed.
      return key === 'q' || key === 'origin' ? this.cleaned.isUnchanged : !isIn(AGENT_KEYS, key) || agents.has(value);
    });
    const conversation = this.conversation(original);
    return new URLSearchParams(conversation ? [...kept, ['conversation', conversation]] : kept);
  }
}
