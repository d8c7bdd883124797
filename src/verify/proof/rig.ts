import type { Check } from "../../core/records/evidence.ts";
import { untrustedEnvironment } from "../../system/environment.ts";
import { Checkout } from "../checkout.ts";
import { execute } from "../execute.ts";
import type { RunRequest } from "../runners/runner.ts";
import { findSuite, type Suite, treeAt } from "./detect.ts";
import { DeadEnd, type Inquiry, REQUIRED_CHECK } from "./inquiry.ts";
import { because } from "./reasons.ts";
import { indexReport, type Results } from "./results.ts";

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
    const root = await this.#ready(grafted);
    const scratch = await context.bench.folder("run");
    const request: RunRequest = { command, root, scratch, env: untrustedEnvironment(), only, watched };
    const prepared = await runner.prepare(request);
    const { check, stdout } = await execute(context, { name, command, revision, dir: root, prepared });
    const report = check.result === "unobserved" ? undefined : await runner.parse(request, stdout);
    if (!report) {
      const result = check.result === "blocked" ? "blocked" : "unobserved";
      checks.push({ ...check, result, reason: check.reason ?? "left no test results" });
      throw new DeadEnd((obstacleIn(check) ?? because.noReport)(check));
    }
    checks.push(check);
    if (!only && this.#suite.setup) {
      const tracked = new Set(await context.bench.git.listFiles(grafted));
      this.#testsAreBuilt = report.files.some((file) => !tracked.has(file));
    }
    return indexReport(report, check);
  }

  /** Runs every required check, unless the verdict is already lost. */
  async runRequired(): Promise<void> {
    const revision = this.#revision;
    const inquiry = this.#inquiry;
    const { required } = inquiry.context.policy.checks;
    if (inquiry.obstacle || required.length === 0) return;
    const dir = await this.#ready(revision);
    for (const command of required) {
      const { check } = await execute(inquiry.context, { name: REQUIRED_CHECK, command, revision, dir });
      inquiry.checks.push(check);
      if (check.result !== "pass") inquiry.object((obstacleIn(check) ?? because.requiredFailed)(check));
    }
  }

  async #ready(revision: string): Promise<string> {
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
      const { check } = await execute(this.#inquiry.context, setup);
      this.#inquiry.checks.push(check.result === "pass" ? check : { ...check, result: "blocked" });
      if (check.result !== "pass") throw new DeadEnd(because.setupFailed(check));
    }
    await checkout.keepInstalled();
  }
}

function obstacleIn({ result }: Check): typeof because.timedOut | undefined {
  if (result === "unobserved") return because.timedOut;
  return result === "blocked" ? because.cannotStart : undefined;
}
