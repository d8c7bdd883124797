import { untrustedEnvironment } from "../../system/environment.ts";
import { Checkout } from "../checkout.ts";
import { execute } from "../execute.ts";
import type { RunRequest } from "../runners/runner.ts";
import { findSuite, type Suite, treeAt } from "./detect.ts";
import { DeadEnd, type Inquiry } from "./inquiry.ts";
import { because, obstacleIn } from "./reasons.ts";
import { indexReport, type Results } from "./results.ts";
import { recordSetup } from "./setup.ts";

export interface TestRun extends Partial<Pick<RunRequest, "only" | "watched">> {
  name: string;
  /** A commit that has the rig's product code and other tests. Left out, the rig's own. */
  grafted?: string;
}

export async function suiteAt({ context }: Inquiry, commit: string): Promise<Suite> {
  const suite = await findSuite(await treeAt(context.bench.git, commit), context.policy.checks);
  if ("runner" in suite) return suite;
  throw new DeadEnd(suite);
}

/**
 * Runs commands against one version of the product. Its runs differ only in their tests, so they share a
 * checkout and its set-up. Nothing is made until the first run.
 */
export class Rig {
  readonly #inquiry: Inquiry;
  readonly #suite: Suite;
  /** Checks name this commit, since a grafted one does not outlive the bench. */
  readonly #revision: string;
  #checkout?: Checkout;
  #testsAreBuilt = false;

  constructor(inquiry: Inquiry, suite: Suite, revision: string) {
    this.#revision = revision;
    this.#inquiry = inquiry;
    this.#suite = suite;
  }

  async test({ name, grafted = this.#revision, only, watched = [] }: TestRun): Promise<Results> {
    const revision = this.#revision;
    const { context, checks } = this.#inquiry;
    const { runner, command } = this.#suite;
    const root = await this.ready(grafted);
    const scratch = await context.bench.folder("run");
    const request: RunRequest = { command, root, scratch, env: untrustedEnvironment(), only, watched };
    const prepared = await runner.prepare(request);
    const { check, stdout } = await execute(context, { name, command, revision, dir: root, scratch, prepared });
    const report = check.result === "unobserved" ? undefined : await runner.parse(request, stdout);
    if (!report) {
      const result = check.result === "blocked" ? "blocked" : "unobserved";
      checks.push({ ...check, result, reason: check.reason ?? "left no test results" });
      throw new DeadEnd(obstacleIn(check) ?? because.noReport(check));
    }
    checks.push(check);
    if (!only && this.#suite.setup) {
      const tracked = new Set(await context.bench.git.listFiles(grafted));
      this.#testsAreBuilt = report.files.some((file) => !tracked.has(file));
    }
    return indexReport(report, check);
  }

  /** The folder, set up and holding the files of `revision`. */
  async ready(revision = this.#revision): Promise<string> {
    const used = this.#checkout;
    // Where set-up builds the tests, other tests need another set-up.
    if (used && !(this.#testsAreBuilt && used.revision !== revision)) {
      await used.reset(revision);
      if (used.setupEditsFiles) await this.#setUp(used);
      return used.dir;
    }
    const fresh = await Checkout.of(this.#inquiry.context.bench, revision);
    await this.#setUp(fresh);
    this.#checkout = fresh;
    return fresh.dir;
  }

  async #setUp(checkout: Checkout): Promise<void> {
    const command = this.#suite.setup;
    if (command) {
      const setup = { name: "set-up", command, revision: this.#revision, dir: checkout.dir };
      const { check } = await execute(this.#inquiry.context, { ...setup, profile: "setup" });
      recordSetup(this.#inquiry.checks, check);
    }
    await checkout.keepInstalled();
  }
}
