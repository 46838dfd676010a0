/** Chunks as a stream, or `undefined` if there are none. A failure before the first chunk is thrown here. */
export async function streamOf(
  chunks: AsyncIterable<Uint8Array> | Uint8Array[],
): Promise<ReadableStream<Uint8Array> | undefined> {
  const iterator = Array.isArray(chunks) ? chunks.values() : chunks[Symbol.asyncIterator]();
  const first = await iterator.next();
  if (first.done) return undefined;
  return new ReadableStream({
    start: (controller) => controller.enqueue(first.value),
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
}
