import { sql } from "kysely";
import { blocked } from "../core/errors.ts";
import { records } from "./migrations/001-records.ts";
import { intake } from "./migrations/002-intake.ts";
import { grouping } from "./migrations/003-grouping.ts";
import { agentRuns } from "./migrations/004-agent-runs.ts";
import { candidates } from "./migrations/005-candidates.ts";
import { sources } from "./migrations/006-sources.ts";
import { pullRequests } from "./migrations/007-pull-requests.ts";
import { followUps } from "./migrations/008-follow-ups.ts";
import { links } from "./migrations/009-links.ts";
import { models } from "./migrations/010-models.ts";
import { vectors } from "./migrations/011-vectors.ts";
import { indexState } from "./migrations/012-index-state.ts";
import { inbox } from "./migrations/013-inbox.ts";
import { modelVerdicts } from "./migrations/014-model-verdicts.ts";
import { screening } from "./migrations/015-screening.ts";
import { proposals } from "./migrations/016-proposals.ts";
import { lessonProofs } from "./migrations/017-lesson-proofs.ts";
import { lessonProposals } from "./migrations/018-lesson-proposals.ts";
import { lessonReviews } from "./migrations/019-lesson-reviews.ts";
import { tokens } from "./migrations/020-tokens.ts";
import { screeningQueue } from "./migrations/021-screening-queue.ts";
import { audiences } from "./migrations/022-audiences.ts";
import { overview } from "./migrations/023-overview.ts";
import { idempotency } from "./migrations/024-idempotency.ts";
import { upkeep } from "./migrations/025-upkeep.ts";
import { access } from "./migrations/026-access.ts";
import { target } from "./migrations/027-target.ts";
import { assertedFacts } from "./migrations/028-asserted-facts.ts";
import { connectors } from "./migrations/029-connectors.ts";
import { fingerprints } from "./migrations/030-fingerprints.ts";
import { answers } from "./migrations/031-answers.ts";
import { earlierGuesses } from "./migrations/032-earlier-guesses.ts";
import { undo } from "./migrations/033-undo.ts";
import { chatParts } from "./migrations/034-chat-parts.ts";
import { facts } from "./migrations/035-facts.ts";
import { votesAndPulls } from "./migrations/036-votes-and-pulls.ts";
import { boilerplate } from "./migrations/037-boilerplate.ts";
import { keptComments } from "./migrations/038-kept-comments.ts";
import { trackerIssues } from "./migrations/039-tracker-issues.ts";
import { notices } from "./migrations/040-notices.ts";
import { trackerCommands } from "./migrations/041-tracker-commands.ts";
import { contributions } from "./migrations/042-contributions.ts";
import { forgeReviews } from "./migrations/043-forge-reviews.ts";
import type { Migration, Spelling } from "./migrations/migration.ts";
import type { Db } from "./schema.ts";
import { saveRulesVersion } from "./signals/outdated.ts";
import { insertRows } from "./writing.ts";

/** A store's format version is the number of these that it has had. */
const MIGRATIONS: readonly Migration[] = [
  records,
  intake,
  grouping,
  agentRuns,
  candidates,
  sources,
  pullRequests,
  followUps,
  links,
  models,
  vectors,
  indexState,
  inbox,
  modelVerdicts,
  screening,
  proposals,
  lessonProofs,
  lessonProposals,
  lessonReviews,
  tokens,
  screeningQueue,
  audiences,
  overview,
  idempotency,
  upkeep,
  access,
  target,
  assertedFacts,
  connectors,
  fingerprints,
  answers,
  earlierGuesses,
  undo,
  chatParts,
  facts,
  votesAndPulls,
  boilerplate,
  keptComments,
  trackerIssues,
  notices,
  trackerCommands,
  contributions,
  forgeReviews,
];

export const FORMAT: number = MIGRATIONS.length;

/** It throws for a store that a newer Hearsay has migrated. */
export async function formatVersion(db: Db): Promise<number> {
  const latest = await db.selectFrom("migrations").select("version").orderBy("version", "desc").executeTakeFirst();
  const version = latest?.version ?? 0;
  if (version <= MIGRATIONS.length) return version;
  throw blocked(
    "store_too_new",
    `The store has format ${version}, and this Hearsay reads up to ${MIGRATIONS.length}.`,
    "Upgrade Hearsay. The store was not changed.",
  );
}

/** Brings the store up to date in one transaction: a crash changes nothing, and two processes migrate once. */
export async function migrate(db: Db, spelling: Spelling, now: string, format: number = FORMAT): Promise<void> {
  if ((await formatVersion(db)) === format) return;
  await db.transaction().execute(async (tx) => {
    const done = await formatVersion(tx);
    for (const [index, migration] of MIGRATIONS.slice(done, format).entries()) {
      for (const statement of migration(spelling)) await sql.raw(spelling.adapt(statement)).execute(tx);
      await insertRows(tx, "migrations", { version: done + index + 1, applied_at: now });
    }
    // A new store holds nothing that earlier rules read.
    if (done === 0 && format === FORMAT) await saveRulesVersion(tx);
  });
}
