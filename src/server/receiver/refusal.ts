/** Each way in which a request can fail, with its HTTP status and gRPC code. */
const CODES = {
  malformed: { http: 400, grpc: 3 },
  oversized: { http: 413, grpc: 8 },
  unsupported: { http: 415, grpc: 12 },
  /** The only one that exporters retry. */
  unavailable: { http: 503, grpc: 14 },
} as const;

export type RefusalKind = keyof typeof CODES;

/** Before and after unpacking, as the OTLP specification recommends. */
export const MAX_REQUEST_BYTES = 64 * 1024 * 1024;

export class Refusal extends Error {
  readonly codes;

  constructor(kind: RefusalKind, message: string) {
    super(message);
    this.codes = CODES[kind];
  }

  /** Whatever was not foreseen is worth a retry: nothing of the request was acknowledged. */
  static from = (error: unknown): Refusal =>
    error instanceof Refusal ? error : new Refusal('unavailable', (error as Error).message);
}

export const oversized = () =>
  new Refusal('oversized', 'The request is larger than 64 MiB, packed or unpacked. Send smaller batches.');
