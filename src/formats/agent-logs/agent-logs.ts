import { append } from '../../json/collections';
import type { LogRecord } from './log';
import { LogInput } from './log-input';
import type { LogChanges, LogTraces } from './log-traces';

/**
 * The coding agents' logs among the inputs. A later record or another file can change any span of a session, such as
 * by naming a sub-agent, so the records are kept and a session's spans are made anew.
 */
export class AgentLogs {
  isEmpty = true;
  private added = new Map<LogInput, LogRecord[]>();
  private traces: LogTraces | undefined;

  input(name: string): LogInput {
    return new LogInput(name, (input, record) => {
      this.isEmpty = false;
      append(this.added, input, record);
    });
  }

  /** Loads the readers, if an input is a log. Until then no trace has changed. */
  async load(): Promise<void> {
    if (this.isEmpty) return;
    const { LogTraces } = await import('./log-traces');
    this.traces ??= new LogTraces();
  }

  /** What has become of the traces since the last call. */
  changes(): LogChanges {
    if (!this.traces) return { changed: [], gone: [] };
    const { added } = this;
    this.added = new Map();
    return this.traces.update(added);
  }
}
