import { untrustedEnvironment } from "../../system/environment.ts";
import { Checkout } from "../checkout.ts";
import { execute } from "../execute.ts";
import type { RunRequest } from "../runners/runner.ts";
import type { Suite } from "./detect.ts";
import { DeadEnd, type Inquiry } from "./inquiry.ts";
import { checkName } from "./plans.ts";
import { because, obstacleIn, whileOffline } from "./reasons.ts";
import { indexReport, type Results } from "./results.ts";
import { filesToRun, setUp } from "./setup.ts";

export interface TestRun extends Partial<Pick<RunRequest, "only" | "watched">> {
  name: string;
  /** A commit that has the rig's product code and other tests. Left out, the rig's own. */
  grafted?: string;
  timeoutMs?: number;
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

  async test({ name, grafted = this.#revision, only, watched = [], timeoutMs }: TestRun): Promise<Results> {
    const revision = this.#revision;
    const { context, checks } = this.#inquiry;
    const { runner, command, cwd, setup, reports } = this.#suite;
    const root = await this.ready(grafted);
    const scratch = await context.bench.folder("run");
    const request: RunRequest = { command, root, scratch, env: untrustedEnvironment(), only, watched, reports };
    const prepared = await runner.prepare(request);
    const subject = { name: checkName(this.#suite, name), command, revision, cwd };
    const { check, stdout } = await execute(context, { ...subject, dir: root, scratch, prepared, timeoutMs });
    const report = check.result === "unobserved" ? undefined : await runner.parse(request, stdout);
    if (!report) {
      const result = check.result === "blocked" ? "blocked" : "unobserved";
      checks.push({ ...check, result, reason: check.reason ?? "left no test results" });
      const reason = obstacleIn(check) ?? because.noReport(check);
      const mayLackDownloads = context.sandbox.name !== "none" && setup.length === 0 && check.result !== "unobserved";
      throw new DeadEnd(mayLackDownloads ? whileOffline(reason) : reason);
    }
    checks.push(check);
    if (setup.length > 0) {
      const tracked = new Set(await context.bench.git.listFiles(grafted));
      this.#testsAreBuilt ||= report.files.some((file) => !tracked.has(file));
    }
    return indexReport(report, check);
  }

  /** The folder, set up and holding the files of `commit`. */
  async ready(commit = this.#revision): Promise<string> {
    const revision = await filesToRun(this.#inquiry.context, commit);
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
    await setUp(this.#inquiry, this.#suite.setup, checkout.dir, this.#revision);
    await checkout.keepInstalled();
  }
}
