/** One file or reply that holds spans. Its bytes are fetched when it is opened. */
export interface Download {
  /** How messages refer to it. */
  name: string;
  open(signal: AbortSignal): Promise<{ body: ReadableStream<Uint8Array>; size?: number }>;
}

/** A run as a source lists it, before its spans are read. Whatever the source does not know is left out. */
export interface ListedRun {
  id: string;
  name: string;
  size?: number;
}

export interface RunPage {
  runs: ListedRun[];
  /** Pass it back to get the next page. */
  cursor?: string;
}

/** Where bytes come from. A source knows nothing of what is in them. */
export interface Source {
  list?(query: { cursor?: string }, signal: AbortSignal): Promise<RunPage>;
  /** The parts of one run: a file, several files, or the pages of a reply. */
  downloads(id: string, signal: AbortSignal): AsyncIterable<Download>;
}
