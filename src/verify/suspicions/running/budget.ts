/** The extra runs get a third of the time that the proof has taken before them, and so a quarter of the whole. */
const SHARE_OF_EARLIER_RUNS = 1 / 3;
const FLOOR_MS = 2500;
/** The floor for runs that confirm or clear a doubt, which few honest fixes raise. */
const DOUBT_FLOOR_MS = 10_000;
/** Broken code may hang, so a run is stopped at three times the usual time, plus 2 s. */
const TIMEOUT = { factor: 3, extraMs: 2000 };

/** Decides how many extra runs fit into a proof, from the time that its runs have really taken. */
export class Budget {
  readonly #shareMs: number;
  #runMs: number;
  #spentMs = 0;

  /** `runMs` is what one run of only the patch's tests took. */
  constructor({ proofMs, runMs }: { proofMs: number; runMs: number }) {
    this.#shareMs = proofMs * SHARE_OF_EARLIER_RUNS;
    this.#runMs = runMs;
  }

  get timeoutMs(): number {
    return this.#runMs * TIMEOUT.factor + TIMEOUT.extraMs;
  }

  allows(runs: number, { hasDoubt = false } = {}): boolean {
    return this.#spentMs + runs * this.#runMs <= Math.max(this.#shareMs, hasDoubt ? DOUBT_FLOOR_MS : FLOOR_MS);
  }

  /** Records one run. The next is expected to take as long, give or take. */
  spend(ms: number): void {
    this.#spentMs += ms;
    this.#runMs = (this.#runMs + ms) / 2;
  }
}
