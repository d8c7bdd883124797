import type { Project } from "../../../domain/project.ts";
import type { Db } from "../../../store/schema.ts";
import type { Workbench } from "../../../system/git/workbench.ts";

const COMMIT_ID = /(?:^|\/commits?\/)([0-9a-f]{7,64})(?:$|[/?#\s])/i;

/** The commit that a lesson names, put on the bench. One that never landed is loaded from its attempt's bundle. */
export async function findNamedCommit(
  { git, store }: Project,
  bench: Workbench,
  name: string,
): Promise<string | undefined> {
  const id = COMMIT_ID.exec(name)?.[1]?.toLowerCase();
  const known = await git.findCommit(id ?? name);
  if (known || !id) return known;
  const bundle = await bundleWith(store.db, id);
  // A bundle whose base has left the repository does not load, and then the commit is not found.
  if (bundle) await bench.load(bundle).catch(() => {});
  return bench.git.findCommit(id);
}

async function bundleWith(db: Db, id: string): Promise<Uint8Array | undefined> {
  const row = await db
    .selectFrom("attempts")
    .innerJoin("patches", "patches.attempt_id", "attempts.attempt_id")
    .select("bundle")
    .where("head", "like", `${id}%`)
    .executeTakeFirst();
  return row?.bundle;
}
