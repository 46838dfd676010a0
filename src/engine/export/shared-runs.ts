import type { Analysis } from '../../analysis/analyse';
import { inSlices } from '../../analysis/work';
import { clean, type Cleaned } from '../../export/clean';
import { Redactor } from '../../redact/redactor';
import { SpanLog } from '../../trace/span-log';
import { RunBuilder } from '../run-builder';

const AGENT_KEYS = ['agent', 'from', 'to'];
const READING_KEYS = ['run', 'agentKey', 'conversation', 'prices'];
const PANEL_KEYS = ['span', 'handoff', 'size', 'panel', 'sort', 'tab', 'section'];
const WATERFALL_KEYS = ['q', 'kind', 'errors', 'plumbing', 'path', 'fold', 'zoom'];
/** Any other key of the view stays behind. Those that name the run's source may hold a signed address. */
const SHARED_KEYS = [...AGENT_KEYS, ...READING_KEYS, ...PANEL_KEYS, ...WATERFALL_KEYS];

/** Runs as a recipient will have them. Whatever is exported comes from here, and never from the originals. */
export class SharedRuns {
  private constructor(
    readonly cleaned: Cleaned,
    private readonly originals: readonly Analysis[],
  ) {}

  static async of(analyses: readonly Analysis[], keepsPayloads: boolean): Promise<SharedRuns> {
    const spans = analyses.flatMap(({ run }) => run.spans);
    return new SharedRuns(await inSlices(clean(spans, keepsPayloads)), analyses);
  }

  private get isUnchanged(): boolean {
    return this.cleaned.redacted.length === 0 && this.cleaned.payloads.size === 0;
  }

  /** Names and goals may quote what was removed, so they are worked out again. */
  analyses(view: URLSearchParams): readonly Analysis[] {
    if (this.isUnchanged) return this.originals;
    const log = new SpanLog();
    for (const span of this.cleaned.spans) log.append(span, '');
    const options = { agentKey: view.get('agentKey') ?? undefined, conversation: view.get('conversation') ?? undefined };
    return new RunBuilder(log, options).runs().map(({ analysis }) => analysis);
  }

  view(original: URLSearchParams): URLSearchParams {
    const redactor = new Redactor();
    const namesAgent = AGENT_KEYS.some((key) => original.has(key));
    const agents = new Set(namesAgent ? this.analyses(original).flatMap(({ turns }) => turns.agents.names) : []);
    const kept = [...original].filter(([key, value]) => {
      if (!SHARED_KEYS.includes(key) || redactor.text(value) !== value) return false;
      // The reader may have searched for the very text that was removed.
      return key === 'q' ? this.isUnchanged : !AGENT_KEYS.includes(key) || agents.has(value);
    });
    return new URLSearchParams(kept);
  }
}
