import { StoreFault, type FaultKind } from '../../store/faults';

/** Each way in which a request can fail, with its HTTP status and gRPC code. */
const CODES = {
  malformed: { http: 400, grpc: 3 },
  unauthorised: { http: 401, grpc: 16 },
  oversized: { http: 413, grpc: 8 },
  unsupported: { http: 415, grpc: 12 },
  unimplemented: { http: 501, grpc: 12 },
  /** The only one that exporters retry. */
  unavailable: { http: 503, grpc: 14 },
} as const;

export type RefusalKind = keyof typeof CODES;

const FINAL_FAULTS: Partial<Record<FaultKind, RefusalKind>> = {
  malformed: 'malformed',
  oversized: 'oversized',
  unsupported: 'unimplemented',
};

/** Before and after unpacking, as the OTLP specification recommends. */
export const MAX_REQUEST_BYTES = 64 * 1024 * 1024;

/** Its message says what was wrong and what to do. */
export class Refusal extends Error {
  readonly codes;
  readonly isFinal;

  constructor(
    readonly kind: RefusalKind,
    message: string,
  ) {
    super(message);
    this.codes = CODES[kind];
    this.isFinal = kind !== 'unavailable';
  }

  /** Whatever was not foreseen is worth a retry: nothing of the request was acknowledged. */
  static from = (error: unknown): Refusal =>
    error instanceof Refusal
      ? error
      : new Refusal((error instanceof StoreFault && FINAL_FAULTS[error.kind]) || 'unavailable', (error as Error).message);
}

export const oversized = () =>
  new Refusal(
    'oversized',
    'The request is larger than 64 MiB, packed or unpacked. Send smaller batches (OTEL_BSP_MAX_EXPORT_BATCH_SIZE) or shorter values (OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT).',
  );

export const busy = () =>
  new Refusal('unavailable', 'Hopscope is busy with earlier requests. Send this one again in a moment, or send fewer at once.');

export const stalled = () =>
  new Refusal(
    'unavailable',
    'An upload stopped before its end. Check the sender’s network and its time limit, and send it again.',
  );

export const unknownEncoding = (encoding: string) =>
  new Refusal(
    'unsupported',
    `The body is packed with “${encoding.slice(0, 40)}”, which Hopscope does not read. Set the exporter’s compression to gzip or none.`,
  );
