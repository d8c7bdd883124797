/** Collects a stream's text within a fixed size, keeping its start and its end. */
export class CappedText {
  readonly #half: number;
  #start = "";
  #end = "";
  #dropped = 0;

  constructor(limit: number) {
    this.#half = Math.floor(limit / 2);
  }

  append(text: string): void {
    const room = this.#half - this.#start.length;
    this.#start += text.slice(0, room);
    this.#end += text.slice(room);
    // Trimming only now and then keeps an endless stream from costing a copy per chunk.
    if (this.#end.length > this.#half * 2) this.#trim();
  }

  #trim(): void {
    const excess = Math.max(0, this.#end.length - this.#half);
    this.#dropped += excess;
    this.#end = this.#end.slice(excess);
  }

  toString(): string {
    this.#trim();
    const gap = this.#dropped > 0 ? `\n[… ${this.#dropped} characters left out …]\n` : "";
    return this.#start + gap + this.#end;
  }
}
