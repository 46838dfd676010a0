import type { BodyKind, Receipt } from '../store/store';
import type { StoreClient } from '../store/store-client';
import type { PartialSuccess } from './protobuf-replies';
import { MAX_REQUEST_BYTES, Refusal } from './refusal';

/** Requests wait in memory for their turn at the store. Past this, senders are asked to come back. */
const MAX_WAITING_BYTES = 2 * MAX_REQUEST_BYTES;
const MAX_WAITING_REQUESTS = 1000;

/** The one way into the store, whatever route a request took. */
export class Intake {
  private waitingBytes = 0;
  private waitingRequests = 0;

  constructor(private readonly store: Pick<StoreClient, 'ingest'>) {}

  refuseIfOverloaded(): void {
    if (this.waitingBytes >= MAX_WAITING_BYTES || this.waitingRequests >= MAX_WAITING_REQUESTS) {
      throw new Refusal('unavailable', 'Hopscope is busy storing earlier requests. Send this one again in a moment.');
    }
  }

  /** Resolves once the body's spans are committed. Throws a `Refusal` if none of them is. */
  async take(kind: BodyKind, body: Uint8Array): Promise<Receipt> {
    this.refuseIfOverloaded();
    const size = body.length;
    this.waitingBytes += size;
    this.waitingRequests++;
    try {
      const receipt = await this.store.ingest(kind, body);
      if ('unreadable' in receipt) throw new Refusal('malformed', receipt.unreadable);
      return receipt;
    } catch (error) {
      throw Refusal.from(error);
    } finally {
      this.waitingBytes -= size;
      this.waitingRequests--;
    }
  }
}

export const partialSuccessOf = ({ rejected }: Receipt): PartialSuccess => ({
  rejected,
  message: rejected > 0 ? 'Records without a trace id and a span id belong to no run, and were not stored.' : undefined,
});
