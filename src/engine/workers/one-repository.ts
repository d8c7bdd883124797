import { randomUUID } from "node:crypto";
import { link, readFile, rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { isMirrored } from "../../adapters/forges/git/refs.ts";
import { codeOf, invalid } from "../../core/errors.ts";
import type { Project } from "../../domain/project.ts";
import { acquireLease, liveLeases, renewLease, WORKERS_PREFIX } from "../../store/leases.ts";

const SUBJECT = `${WORKERS_PREFIX}repository`;
const THE_REMOTE = "remote";
export const CLAIM_MS = 15_000;

/** Neither a path nor a host name tells clones apart: containers repeat the one and change the other. */
async function cloneId({ git }: Project): Promise<string | undefined> {
  const folder = await git.ask(["rev-parse", "--git-common-dir"]);
  if (folder === undefined) return undefined;
  const file = resolve(git.dir, folder, "hearsay-clone");
  const known = await readFile(file, "utf8").catch(() => undefined);
  if (known) return known;
  const id = randomUUID();
  await writeFile(`${file}-${id}`, id);
  // Of two workers that start together, one links first, and both read that.
  await link(`${file}-${id}`, file).catch((error: unknown) => {
    if (codeOf(error) !== "EEXIST") throw error;
  });
  await rm(`${file}-${id}`);
  return readFile(file, "utf8");
}

/**
 * Refuses unless all running workers mean the same target branch: the remote's, or that of one shared clone.
 * Otherwise a fix would be merged where no other worker can see it.
 */
export async function claimRepository(project: Project): Promise<void> {
  const { db } = project.store;
  const holder = isMirrored(project.config) ? THE_REMOTE : await cloneId(project);
  if (!holder || (await acquireLease(db, SUBJECT, holder, CLAIM_MS))) return;
  const [claim] = await liveLeases(db, SUBJECT);
  if (!claim) return claimRepository(project);
  if (claim.holder === holder) return void (await renewLease(db, claim, CLAIM_MS));
  const { target } = project.config.project;
  const [theirs, ours] = [claim.holder, holder].map((id) => (id === THE_REMOTE ? "the remote's" : "its own clone's"));
  throw invalid(
    "separate_clones",
    `Another worker merges into ${theirs} ${target}, and this one would merge into ${ours}.`,
    "Set `forge: { kind: git, remote: origin }` in every worker's hearsay.yaml, or use a GitHub or Gitea forge. " +
      `A worker that has stopped still counts for ${CLAIM_MS / 1000} seconds.`,
  );
}
