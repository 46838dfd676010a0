import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

/** What became of an export request that was taken. With no message, all of it was stored. */
export interface PartialSuccess {
  rejected: number;
  message?: string;
}

const numberAndText = (number: number, text: string) =>
  new BinaryWriter().tag(1, WireType.Varint).int64(number).tag(2, WireType.LengthDelimited).string(text).finish();

/** An Export…ServiceResponse, which has the same fields for every signal. */
export const exportResponse = ({ rejected, message }: PartialSuccess): Uint8Array<ArrayBuffer> =>
  message === undefined
    ? new Uint8Array()
    : new BinaryWriter().tag(1, WireType.LengthDelimited).bytes(numberAndText(rejected, message)).finish();

/** A google.rpc.Status. */
export const rpcStatus = numberAndText;
