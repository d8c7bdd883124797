import { z } from "zod";
import { BadInput } from "../../core/errors.ts";
import type { Proof, ProofClaim, Reason } from "../../core/records/evidence.ts";
import { authorize } from "../../core/roles.ts";
import { listOf, shortCommit } from "../../core/text.ts";
import { isWaivable, reasonsAfterWaivers, WAIVABLE } from "../../core/waivers.ts";
import { sandboxForCaller } from "../../domain/sandbox.ts";
import { proofCacheDir } from "../../system/cache.ts";
import type { Git } from "../../system/git/git.ts";
import { shellQuote } from "../../system/process.ts";
import type { Settings } from "../../system/settings.ts";
import { Flag, operation, ShortText, Text } from "../operation.ts";
import { mergeBase, repositoryAt } from "../repository.ts";
import { proveCommits } from "./prove-commits.ts";

export const proofOperations = {
  prove: operation({
    permission: "check",
    remote: { clearance: "public", subjects: {} },
    input: z.object({
      base: z.string("name the commit that the patch starts from, such as main").pipe(Text),
      head: Text.default("HEAD"),
      feature: Flag,
      fix: z.boolean().default(true),
      waive: z
        .array(z.enum(WAIVABLE, `only a reason that asks for a person can be waived: ${listOf(WAIVABLE, "or")}`))
        .max(20)
        .default([]),
      reason: ShortText.optional(),
      cache: z.boolean().default(true),
    }),
    async run(input, session, actor): Promise<Proof & { notes: string[] }> {
      const kind = claimOf(input);
      const waivers = waiversOf(input);
      if (waivers.length > 0) authorize(actor, "waive");
      const settings = await session.settings();
      const sandbox = await sandboxForCaller(settings, actor);
      const git = await repositoryAt(settings.root);
      const [named, head] = [await git.commit(input.base), await git.commit(input.head)];
      const base = await mergeBase(git, input.base, input.head);
      const notes: string[] = [];
      if (base !== named)
        notes.push(`${input.base} has moved on, so the base is the merge base, ${shortCommit(base)}.`);
      if (await hasUncommittedWork(git, head))
        notes.push("There are uncommitted changes, which the proof does not see.");

      const cacheDir = input.cache ? proofCacheDir() : undefined;
      const progress = (message: string): void => session.progress({ message });
      const proof = await proveCommits(
        { git, settings, sandbox, cacheDir, signal: session.signal, progress },
        { base, head, kind, waived: input.waive },
      );
      if (kind === "none") notes.push("No fix was claimed, and none is proven: this only checks that nothing broke.");
      const waived = waivers.filter(({ code }) => proof.reasons.some((reason) => reason.code === code));
      const judged = { ...proof, waived, notes: [...notes, ...(proof.notes ?? [])] };
      return session.remote ? judged : { ...judged, reasons: withWaiveCommand(judged, settings) };
    },
  }),
};

function claimOf({ feature, fix }: { feature: boolean; fix: boolean }): ProofClaim {
  if (feature && !fix) throw new BadInput("fix: a patch that claims nothing cannot be a `feature`", "fix");
  if (feature) return "feature";
  return fix ? "bug" : "none";
}

function waiversOf({ waive, reason }: { waive: string[]; reason?: string }): NonNullable<Proof["waived"]> {
  if (reason === undefined) {
    if (waive.length > 0) throw new BadInput("reason: missing; say why you agree", "reason");
    return [];
  }
  if (waive.length === 0) throw new BadInput("waive: missing; name the code that the reason is for", "waive");
  return [...new Set(waive)].map((code) => ({ code, reason }));
}

/** Ends the last reason that asks for a person with the command that agrees to all of them, for this head only. */
function withWaiveCommand(proof: Proof, { isNamed, configFile }: Settings): Reason[] {
  const { base, head, claim = "bug", reasons, verdict } = proof;
  const last = reasonsAfterWaivers(proof).findLast(isWaivable);
  if (verdict === "fail" || !last) return reasons;
  const words = [
    ...["hearsay", "prove", "--base", shortCommit(base), "--head", shortCommit(head)],
    ...{ bug: [], feature: ["--feature"], none: ["--no-fix"] }[claim],
    ...(isNamed ? ["--config", configFile] : []),
    ...[...new Set(reasons.filter(isWaivable).map(({ code }) => code))].flatMap((code) => ["--waive", code]),
  ];
  const message = `${last.message}\nAn owner agrees with: ${words.map(shellQuote).join(" ")} --reason "..."`;
  return reasons.map((reason) => (reason === last ? { ...reason, message } : reason));
}

async function hasUncommittedWork(git: Git, head: string): Promise<boolean> {
  if (head !== (await git.findCommit("HEAD"))) return false;
  // A plain `git status` would rewrite the index.
  return Boolean(await git.ask(["--no-optional-locks", "status", "--porcelain"]));
}
