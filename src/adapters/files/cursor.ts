/** Buffers streamed text and counts its lines. Readers look ahead in `text`, then `take` what they have used. */
export class Cursor {
  /** What has been read and not yet taken. */
  text = "";
  line: number;
  /** Whether `text` reaches the end of the file. */
  ended = false;
  readonly #pieces: AsyncIterator<string> | Iterator<string>;

  constructor(pieces: AsyncIterator<string> | Iterator<string>, line = 1) {
    this.#pieces = pieces;
    this.line = line;
  }

  /**
   * Reads until `text` is twice as long, and returns whether it grew. Doubling keeps the total time linear for a reader
   * that parses a long row from its start after each call.
   */
  async grow(): Promise<boolean> {
    const before = this.text.length;
    const pieces = [this.text];
    for (let added = 0; added <= before && !this.ended; ) {
      const next = await this.#pieces.next();
      if (next.done) this.ended = true;
      else {
        pieces.push(next.value);
        added += next.value.length;
      }
    }
    this.text = pieces.join("");
    return this.text.length > before;
  }

  take(length: number): string {
    const taken = this.text.slice(0, length);
    this.text = this.text.slice(length);
    for (let at = taken.indexOf("\n"); at >= 0; at = taken.indexOf("\n", at + 1)) this.line++;
    return taken;
  }

  /** Passes over white space, and gives the next character without taking it; at the end, "". */
  async peek(): Promise<string> {
    do {
      const start = this.text.search(/\S/);
      this.take(start < 0 ? this.text.length : start);
    } while (this.text === "" && (await this.grow()));
    return this.text.charAt(0);
  }

  /** Passes over the rest of the line without holding it. */
  async skipLine(): Promise<void> {
    while (!this.text.includes("\n")) {
      this.text = "";
      if (!(await this.grow())) return;
    }
    this.take(this.text.indexOf("\n") + 1);
  }

  async close(): Promise<void> {
    await this.#pieces.return?.();
  }
}
