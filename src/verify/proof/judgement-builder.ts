import { type Check, type Judgement, type Reason, verdictOf } from "../../core/records/evidence.ts";
import type { ProofContext } from "../context.ts";

/** Thrown when a step cannot get the evidence that later steps need, say because the set-up failed. */
export class CannotContinue extends Error {
  readonly reason: Reason;

  constructor(reason: Reason) {
    super(reason.message);
    this.reason = reason;
  }
}

/** Collects the checks that were run, and the reasons against a pass. With no reason, the verdict is `pass`. */
export class JudgementBuilder {
  readonly context: ProofContext;
  readonly checks: Check[] = [];
  /** On the clock of `performance.now()`. */
  readonly startedAt = performance.now();
  readonly #notes = new Set<string>();
  readonly #reasons: Reason[] = [];
  readonly #waived: readonly string[];

  constructor(context: ProofContext, waived: readonly string[] = []) {
    this.context = context;
    this.#waived = waived;
  }

  /** The first reason that no owner has waived. */
  get unwaivedReason(): Reason | undefined {
    return this.#reasons.find(({ code }) => !this.#waived.includes(code));
  }

  addReason(reason: Reason): void {
    if (!this.#reasons.some(({ message }) => message === reason.message)) this.#reasons.push(reason);
  }

  addNotes(notes: readonly string[] = []): void {
    for (const note of notes) this.#notes.add(note);
  }

  addReasonIfAny<Item>(items: readonly Item[], reason: (items: readonly Item[]) => Reason): void {
    if (items.length > 0) this.addReason(reason(items));
  }

  /** Runs `steps`. If they throw `CannotContinue`, its reason is added and the result is undefined. */
  async tryStep<Result>(steps: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await steps();
    } catch (error) {
      if (!(error instanceof CannotContinue)) throw error;
      this.addReason(error.reason);
      return undefined;
    }
  }

  /** Runs `tryStep` for each item, so one failure does not stop the rest. Returns the results that it got. */
  async tryEach<Item, Result>(items: readonly Item[], steps: (item: Item) => Promise<Result>): Promise<Result[]> {
    const results: Result[] = [];
    for (const item of items) await this.tryStep(async () => results.push(await steps(item)));
    return results;
  }

  build(): Judgement {
    const verdict = verdictOf(this.#reasons);
    const decisiveFirst = this.#reasons.toSorted(
      (a, b) => Number(b.verdict === verdict) - Number(a.verdict === verdict),
    );
    return {
      verdict,
      reasons: decisiveFirst,
      checks: this.checks,
      ...(this.#notes.size > 0 && { notes: [...this.#notes] }),
    };
  }
}
