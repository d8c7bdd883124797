import { type Check, type Judgement, type Reason, verdictOf } from "../../core/records/evidence.ts";
import type { ProofContext } from "../context.ts";

/** Thrown when the evidence that the next step needs cannot be had. */
export class DeadEnd extends Error {
  readonly reason: Reason;

  constructor(reason: Reason) {
    super(reason.message);
    this.reason = reason;
  }
}

/** The checks and reasons that one judgement has gathered so far. */
export class Inquiry {
  readonly context: ProofContext;
  readonly checks: Check[] = [];
  readonly #reasons: Reason[] = [];
  readonly #waived: readonly string[];

  constructor(context: ProofContext, waived: readonly string[] = []) {
    this.context = context;
    this.#waived = waived;
  }

  /** The first reason that no owner has waived. */
  get obstacle(): Reason | undefined {
    return this.#reasons.find(({ code }) => !this.#waived.includes(code));
  }

  object(reason: Reason): void {
    if (!this.#reasons.some(({ message }) => message === reason.message)) this.#reasons.push(reason);
  }

  objectTo<Item>(items: readonly Item[], reason: (items: readonly Item[]) => Reason): void {
    if (items.length > 0) this.object(reason(items));
  }

  /** Runs `steps` until they end or meet a dead end, which becomes a reason. */
  async attempt<Result>(steps: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await steps();
    } catch (error) {
      if (!(error instanceof DeadEnd)) throw error;
      this.object(error.reason);
      return undefined;
    }
  }

  /** A dead end for one item does not stop the others. Gives the results of those that got through. */
  async attemptEach<Item, Result>(items: readonly Item[], steps: (item: Item) => Promise<Result>): Promise<Result[]> {
    const results: Result[] = [];
    for (const item of items) await this.attempt(async () => results.push(await steps(item)));
    return results;
  }

  judgement(): Judgement {
    const verdict = verdictOf(this.#reasons);
    const decisiveFirst = this.#reasons.toSorted(
      (a, b) => Number(b.verdict === verdict) - Number(a.verdict === verdict),
    );
    return { verdict, reasons: decisiveFirst, checks: this.checks };
  }
}
