import type { Check } from "../../core/records/evidence.ts";
import { Checkout } from "../checkout.ts";
import { type CheckSubject, execute } from "../execute.ts";
import type { RunRequest } from "../runners/runner.ts";
import type { RestOfSetup } from "../setup/reuse.ts";
import { checkoutEnvironment } from "../tools-folder.ts";
import type { Suite } from "./detect.ts";
import { CannotContinue, type JudgementBuilder } from "./judgement-builder.ts";
import { explainNoReport } from "./no-report.ts";
import { indexReport, type Results } from "./results.ts";
import { commitToCheckOut, finishSetup, setUp } from "./setup.ts";
import { checkName } from "./suite-config.ts";

export interface TestRun extends Partial<Pick<RunRequest, "only" | "watched" | "lacking" | "withCheckers">> {
  name: string;
  /** A commit with the same product code and other tests, to run in place of the checkout's own revision. */
  grafted?: string;
  timeoutMs?: number;
}

/**
 * Runs one suite against one version of the product. Its runs differ only in their tests, so they share a checkout and
 * its set-up. The checkout is created by the first run.
 */
export class SuiteCheckout {
  readonly #builder: JudgementBuilder;
  readonly #suite: Suite;
  /** Checks record this commit, because a grafted one is deleted with the workbench. */
  readonly #revision: string;
  readonly #isBase: boolean;
  #checkout?: Checkout;
  #setup?: RestOfSetup;
  #testsAreBuilt = false;

  constructor(builder: JudgementBuilder, suite: Suite, revision: string, { isBase = false } = {}) {
    this.#isBase = isBase;
    this.#revision = revision;
    this.#builder = builder;
    this.#suite = suite;
  }

  /** Whether its runs share no port, home or temporary folder with those of another checkout. */
  get isIsolated(): boolean {
    const { bench, sandbox } = this.#builder.context;
    return sandbox.name === "bubblewrap" && !!this.#checkout && bench.placeOf(this.#checkout.dir).home !== bench.home;
  }

  async runTests({
    name,
    grafted = this.#revision,
    only,
    watched = [],
    lacking,
    withCheckers,
    timeoutMs,
  }: TestRun): Promise<Results> {
    const revision = this.#revision;
    const { context, checks } = this.#builder;
    const { runner, command, cwd, setup, reports } = this.#suite;
    const root = await this.prepare(grafted);
    const scratch = await context.bench.folder("run");
    const request: RunRequest = {
      command,
      root,
      scratch,
      env: checkoutEnvironment(root),
      only,
      watched,
      lacking,
      withCheckers,
      reports,
    };
    const prepared = await runner.prepare(request);
    const subject = { name: checkName(this.#suite, name), command, revision, cwd };
    const { check, stdout } = await execute(context, { ...subject, dir: root, scratch, prepared, timeoutMs });
    const report = check.result === "unobserved" ? undefined : await runner.parse(request, stdout);
    if (!report) {
      const result = check.result === "blocked" ? "blocked" : "unobserved";
      checks.push({ ...check, result, reason: check.reason ?? "left no test results" });
      throw new CannotContinue(await explainNoReport(context, this.#suite, request, check));
    }
    checks.push(check);
    this.#builder.addNotes(report.notes);
    if (setup.length > 0 && !runner.buildsTests) {
      const tracked = new Set(await context.bench.git.listFiles(grafted));
      this.#testsAreBuilt ||= report.files.some((file) => !tracked.has(file));
    }
    return indexReport(report, check);
  }

  /** Runs a command that reports no tests, on the files of `commit`. */
  async runCommand({ name, ...subject }: Omit<CheckSubject, "revision">, commit: string): Promise<Check> {
    const { context, checks } = this.#builder;
    const named = { ...subject, name: checkName(this.#suite, name), revision: this.#revision };
    const { check } = await execute(context, { ...named, dir: await this.prepare(commit) });
    checks.push(check);
    return check;
  }

  /** Keeps the base's package caches for later proofs. Call it before any of the patch's tests have run here. */
  async savePackages(): Promise<void> {
    await this.#setup?.savePackages?.();
  }

  /** Returns the checkout's folder, once it holds the files of `commit` and is set up. */
  async prepare(commit = this.#revision): Promise<string> {
    const revision = await commitToCheckOut(this.#builder.context, commit);
    const used = this.#checkout;
    // If the set-up compiles the tests, a commit with different tests needs a fresh checkout and set-up.
    if (used && !(this.#testsAreBuilt && used.revision !== revision)) {
      await used.reset(revision);
      if (used.setupEditsFiles) {
        await finishSetup(this.#builder, this.#setup?.steps ?? [], { dir: used.dir, revision: this.#revision });
        await used.keepInstalled();
      }
      return used.dir;
    }
    const fresh = await Checkout.of(this.#builder.context.bench, revision);
    const isBase = this.#isBase && revision === this.#revision;
    const target = { dir: fresh.dir, commit: revision, revision: this.#revision, isBase };
    this.#setup = await setUp(this.#builder, this.#suite.setup, target);
    await fresh.keepInstalled();
    this.#checkout = fresh;
    return fresh.dir;
  }
}
