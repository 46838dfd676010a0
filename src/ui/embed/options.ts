/** A trace in any format that Hopscope reads, packed or not. A stream is shown as it arrives. */
export type TraceData = string | Blob | ArrayBuffer | Uint8Array | Response | ReadableStream<Uint8Array>;

/** Your own way to a run's bytes, such as a request that carries the user's session. */
export interface TraceSource {
  /** May be called again for the same run. `signal` aborts when the viewer no longer shows it. */
  open(runId: string, signal: AbortSignal): TraceData | Promise<TraceData>;
}

/** What the reader has chosen, under the same keys as in the app's address. */
export interface View {
  span?: string;
  agent?: string;
  tab?: string;
  /** The search text. */
  q?: string;
  [key: string]: string | string[] | undefined;
}

type Input =
  | { url: string; data?: never; source?: never; runId?: never }
  | { data: Exclude<TraceData, Response | ReadableStream>; url?: never; source?: never; runId?: never }
  | { source: TraceSource; runId: string; url?: never; data?: never };

export type ViewerOptions = Input & {
  /** Shown at first, and again whenever its content changes. In between, the reader is free to move. */
  view?: View;
  onViewChange?(view: View): void;
  /** Without it, the system's setting is followed. */
  theme?: 'light' | 'dark';
};

/** @internal */
export interface MountedViewer {
  update(options: ViewerOptions): void;
  unmount(): void;
}
