import { join } from "node:path";
import { z } from "zod";
import { CASES_FOLDER, isAdmitted } from "../../core/cases/case.ts";
import { PlanRun } from "../../core/cases/plan.ts";
import { notFound } from "../../core/errors.ts";
import { closest } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import { sandboxForCaller } from "../../domain/sandbox.ts";
import type { Git } from "../../system/git/git.ts";
import { readPolicy } from "../../system/policy.ts";
import { withScratch } from "../../system/scratch.ts";
import { findImporters } from "../../verify/cases/imports/index.ts";
import { type LoadedCase, loadCases } from "../../verify/cases/load.ts";
import { runPlan } from "../../verify/cases/plan.ts";
import { chooseAllCases, chooseCasesForChange, type Scope } from "../../verify/cases/scope.ts";
import { filesAt, filesOnDisk } from "../../verify/cases/source.ts";
import { changedSince, workingFiles, workingRevision } from "../../verify/cases/working-tree.ts";
import { Count, Flag, operation, Text, Texts } from "../operation.ts";
import { mergeBase, repositoryAt } from "../repository.ts";

/** A change is judged by its base's cases and baselines, so that editing or deleting one gains it nothing. */
async function scopeOfChange(git: Git, base: string, onDisk: readonly LoadedCase[]): Promise<Scope> {
  const cases = await loadCases(filesAt(git, base));
  const known = new Set(cases.filter(isAdmitted).map(({ id }) => id));
  const added = onDisk.filter(({ id }) => !known.has(id));
  const paths = await changedSince(git, base);
  const importers = await findImporters(filesOnDisk(git.dir), await workingFiles(git), paths);
  return chooseCasesForChange(cases.filter(isAdmitted), { paths, importers }, added);
}

function scopeOfNames(cases: readonly LoadedCase[], ids: readonly string[], withDrafts: boolean): Scope {
  const named = [...new Set(ids)].map((id) => {
    const loaded = cases.find((each) => each.id === id);
    if (loaded) return loaded;
    const meant = closest(
      id,
      cases.map((each) => each.id),
    );
    throw notFound(
      "not_found",
      `${CASES_FOLDER} has no case ${id}.`,
      meant ? `Did you mean ${meant}?` : "`hearsay case list` shows the ids.",
    );
  });
  const because = "it was named";
  if (withDrafts) return { choices: named.map((loaded) => ({ loaded, because })), uncovered: [], drafts: [] };
  // The others passing must not be taken for an answer about a draft that was asked for.
  const scope = chooseAllCases(named, because);
  return scope.drafts.length > 0 ? { ...scope, choices: [] } : scope;
}

export const verify = operation({
  permission: "check",
  // A draft's commands are ones that nobody has admitted.
  remote: { clearance: "public", subjects: {}, without: ["draft", "jobs", "repeat"] },
  input: z
    .object({
      all: Flag,
      base: Text.optional(),
      case: Texts,
      draft: Flag,
      mode: PlanRun.shape.mode.optional(),
      jobs: Count.max(64).optional(),
      repeat: Count.max(100).optional(),
    })
    .refine(
      (input) => [input.all, input.base, input.case.length].filter(Boolean).length === 1,
      "pass one of `all`, `base` and `case`",
    )
    .refine((input) => !input.draft || input.case.length > 0, { path: ["draft"], error: "goes only with `case`" }),
  async run(input, session, actor): Promise<PlanRun> {
    const settings = await session.settings();
    const { root } = settings;
    const sandbox = await sandboxForCaller(settings, actor);
    const git = await repositoryAt(root);
    const cases = await loadCases(filesOnDisk(root));
    const base = input.base && (await mergeBase(git, input.base, "HEAD"));
    const scope = base
      ? await scopeOfChange(git, base, cases)
      : input.all
        ? chooseAllCases(cases, "all cases were asked for")
        : scopeOfNames(cases, input.case, input.draft);
    const { checks } = base ? await readPolicy(git, settings, base, "HEAD") : settings.config;

    return withScratch(async (scratch) => {
      const place = {
        root,
        home: join(scratch, "home"),
        readable: [],
        sandbox,
        signal: session.signal,
        timeoutMs: milliseconds(checks.timeout),
      };
      return await runPlan(place, {
        ...scope,
        projectRoot: root,
        revision: await workingRevision(git),
        // A draft's verdict never stops anything.
        mode: input.draft ? "report" : (input.mode ?? checks.cases.mode),
        jobs: input.jobs,
        repeat: input.repeat,
        progress: (done, total) => session.progress({ message: "Cases run", done, total }),
      });
    });
  },
});
