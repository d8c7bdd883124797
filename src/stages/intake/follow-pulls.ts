import type { ForgePull } from "../../core/ports/contributions.ts";
import { contributionScope } from "../../core/records/contribution.ts";
import { openForge } from "../../domain/outward/forge.ts";
import type { Project } from "../../domain/project.ts";
import { firstLookFrom, listedUpTo, saveForgePull, saveListedUpTo } from "../../store/contributions.ts";
import type { Scope } from "../../store/signals/read.ts";
import { storePulls } from "./pulls.ts";

/** The list of issues that `collect` reads gives no pull request's head, so this asks the forge, in one request. */
export async function readForgePulls(project: Project): Promise<void> {
  const { store, config } = project;
  const [scope, forge] = [contributionScope(config), openForge(project)];
  if (!scope || !forge) return;
  const listed = await listedUpTo(store.db, scope);
  const pulls = await forge.contributions.list(listed ?? firstLookFrom(store.now()));
  await storeForgePulls(project, scope, pulls);
  const latest = [listed ?? "", ...pulls.map(({ updated_at }) => updated_at)].sort().at(-1) ?? "";
  if (latest !== listed) await store.transaction((tx) => saveListedUpTo(tx, scope, latest));
}

export async function storeForgePulls(project: Project, scope: Scope, pulls: readonly ForgePull[]): Promise<void> {
  await storePulls(
    project,
    pulls.map(({ number, url, author, state, closes, refers, updated_at }) => ({
      ...{ ...scope, number, url, author, state, closes, refers },
      source_updated_at: updated_at,
    })),
  );
  await project.store.transaction(async (tx) => {
    for (const pull of pulls) await saveForgePull(tx, scope, pull);
  });
}
