import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { invalid, messageOf } from "../../core/errors.ts";
import type { Project } from "../../domain/project.ts";
import { openForgeRepository } from "./forge.ts";
import type { ProofOrder } from "./run-proof.ts";

/** For one job's time limit. The rest stay due. */
const MOST_PACKED = 5;

export type PullOrder = ProofOrder & { pull: number };

/**
 * Writes what a job with no token needs for these proofs: `orders`, with one on each line, and `commits.pack`, with the
 * commits that a clone of the target lacks. With no orders it writes nothing.
 */
export async function packOrders(project: Project, due: PullOrder[], dir: string): Promise<PullOrder[]> {
  const orders = due.slice(0, MOST_PACKED);
  if (orders.length === 0) return orders;
  for (const { head } of orders) await openForgeRepository(project).forge.fetchCommit(head);
  const input = orders.map(({ head, target }) => `${head}\n^${target}\n`).join("");
  const pack = await project.git.bytes(["pack-objects", "--quiet", "--revs", "--stdout"], { input });
  const lines = orders.map(({ pull, kind, base, head, target }) => `${pull} ${kind} ${base} ${head} ${target}\n`);
  try {
    await mkdir(dir, { recursive: true });
    await writeFile(join(dir, "commits.pack"), pack);
    await writeFile(join(dir, "orders"), lines);
  } catch (error) {
    const hint = "Name a folder that you may write to.";
    throw invalid("unwritable_file", `Cannot write in ${dir}: ${messageOf(error)}`, hint, { field: "dir" });
  }
  return orders;
}
