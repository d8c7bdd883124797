import { resolve } from "node:path";
import type { Proof } from "../../core/records/evidence.ts";
import type { Contract } from "../../core/records/task.ts";
import type { Project } from "../../domain/project.ts";
import { sandboxForStranger } from "../../domain/sandbox.ts";
import { proofCacheDir } from "../../system/cache.ts";
import { Git } from "../../system/git/git.ts";
import { Workbench } from "../../system/git/workbench.ts";
import { readPolicy } from "../../system/policy.ts";
import { requireSandbox } from "../../system/sandbox/index.ts";
import { withScratch } from "../../system/scratch.ts";
import type { ProofContext } from "../../verify/context.ts";

/** All that the proof of a pull request needs to be told. */
export interface ProofOrder {
  base: string;
  head: string;
  /** The commit whose policy applies. */
  target: string;
  kind: Contract["kind"];
}

/** It needs a repository that has the order's commits, and neither a store nor a token. */
type Proving = Omit<Project, "store" | "sandbox">;

/**
 * A stranger's code sees a copy of the repository that holds these two commits' history, and no other branch or stash.
 * Its set-ups last as long as that copy, so no later proof starts from them.
 */
export async function proveStrangersCode(project: Proving, order: ProofOrder): Promise<Proof> {
  const sandbox = await sandboxForStranger(project);
  return withScratch(async (dir) => runProof(project, order, await copyCommits(project.git, order, dir), { sandbox }));
}

async function copyCommits(git: Git, { base, head }: ProofOrder, dir: string): Promise<Git> {
  const [gitDir = "", format] = (await git.run(["rev-parse", "--git-common-dir", "--show-object-format"])).split("\n");
  const copy = new Git(dir);
  await copy.run(["init", "--quiet", "--bare", "--template=", `--object-format=${format}`]);
  // Older versions of the protocol serve no commit that lacks a ref.
  const fetch = ["-c", "protocol.version=2", "fetch", "--quiet", "--no-tags", "--update-shallow"];
  await copy.run([...fetch, resolve(git.dir, gitDir), `${base}:refs/heads/base`, `${head}:refs/heads/head`]);
  return copy;
}

export async function proveWritersCode(project: Project, order: ProofOrder): Promise<Proof> {
  const sandbox = await project.sandbox();
  requireSandbox(sandbox);
  return runProof(project, order, project.git, { sandbox, cacheDir: proofCacheDir() });
}

async function runProof(
  project: Proving,
  { base, head, target, kind }: ProofOrder,
  repository: Git,
  confinement: Pick<ProofContext, "sandbox" | "cacheDir">,
): Promise<Proof> {
  const { git, prover, signal } = project;
  const policy = await readPolicy(git, project, target, head);
  const progress = (message: string): void => project.progress({ message });
  return Workbench.use(repository, (bench) =>
    prover.prove({ ...confinement, bench, policy, signal, progress }, { base, head, kind }),
  );
}
