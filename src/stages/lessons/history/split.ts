/** The records of a stream, a batch at a time, each cut to `limit` bytes. Every byte is one character (Latin-1). */
export async function* splitRecords(
  chunks: AsyncIterable<Buffer>,
  separator: string,
  limit: number,
): AsyncGenerator<string[]> {
  let unfinished = "";
  for await (const chunk of chunks) {
    const records = (unfinished + chunk.toString("latin1")).split(separator);
    unfinished = (records.pop() ?? "").slice(0, limit);
    yield records.map((record) => record.slice(0, limit));
  }
}

/** Decodes such a record as UTF-8. The result is a copy, so it keeps no chunk of the stream in memory. */
export function decodeRecord(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}
