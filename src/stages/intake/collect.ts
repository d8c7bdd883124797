import type { ConfiguredSource } from "../../adapters/sources/configured.ts";
import { isStorageFault } from "../../core/disk-errors.ts";
import { codeOf, HearsayError, invalid, messageOf } from "../../core/errors.ts";
import type { Memory, SourceEvent } from "../../core/ports/source.ts";
import { ERASED } from "../../core/records/signal.ts";
import { oneLine } from "../../core/text.ts";
import { milliseconds } from "../../core/time/duration.ts";
import type { Project } from "../../domain/project.ts";
import { rowsWhere } from "../../store/rows.ts";
import { eraseSignals, liftErasure } from "../../store/signals/erase.ts";
import { narrowVisibility } from "../../store/signals/intake.ts";
import { keepOnlyPulls } from "../../store/source-pulls.ts";
import { ownPosts, readCursor, sourceState, updateSource, writeCursors } from "../../store/sources.ts";
import { redact } from "../../system/redaction/index.ts";
import { listCommandComments } from "./command-comments.ts";
import { listUnderAnothersId } from "./id-claims.ts";
import { prepareItem } from "./prepare.ts";
import { storePulls } from "./pulls.ts";
import { storePrepared } from "./store-items.ts";

interface Gap {
  source: string;
  scope: string;
  reason: string;
  hint: string;
}

export interface Collection {
  created: number;
  updated: number;
  unchanged: number;
  deleted: number;
  coverage: Array<{ source: string; scope: string; complete: boolean }>;
  failures: Gap[];
}

type Counts = Pick<Collection, "created" | "updated" | "unchanged" | "deleted">;

const COLLECT_AGAIN_HINT = "Collect again; it goes on from where it stopped.";

/** Reads one source from its cursors. A failure is a gap in coverage, so it never looks like "no feedback". */
export async function collectSource(
  project: Project,
  configured: ConfiguredSource,
  forceSweep: boolean,
): Promise<Collection> {
  const { store } = project;
  const { key, config, source } = configured;
  const startedAt = store.now();
  const state = await sourceState(store.db, key);
  const isSweepDue =
    state.swept_at !== null && Date.parse(startedAt) - Date.parse(state.swept_at) >= milliseconds(config.sweep_every);
  const sweep = forceSweep || isSweepDue || state.woken === "sweep";
  // The flag is cleared before reading, so that a webhook which arrives during the read wakes the source again.
  await store.transaction((tx) => updateSource(tx, key, { woken: "no" }));

  const counts: Counts = { created: 0, updated: 0, unchanged: 0, deleted: 0 };
  const finished = new Map<string, boolean>();
  const gaps: Array<Omit<Gap, "source">> = [];
  let hasEnded = false;
  try {
    for await (const event of source.read(createSourceMemory(project, configured, sweep))) {
      project.signal.throwIfAborted();
      finished.set(event.scope, event.type === "complete" || (finished.get(event.scope) ?? false));
      if (event.type === "gap") gaps.push(event);
      if (event.type === "visibility") {
        const scope = { source: source.source, source_scope: event.scope };
        const visibility = config.visibility ?? event.visibility;
        if (visibility !== "public") {
          store.ref?.refuseIfPublic(`${source.source} ${event.scope}`);
          await store.transaction((tx) => narrowVisibility(tx, scope, visibility));
        }
      }
      if (event.type === "page") await storePage(project, configured, event, counts);
    }
    hasEnded = true;
  } catch (error) {
    project.signal.throwIfAborted();
    if (codeOf(error) === "lease_lost" || isStorageFault(error)) throw error;
    const scope = [...finished].findLast(([, isDone]) => !isDone)?.[0] ?? source.name;
    gaps.push({
      scope,
      reason: messageOf(error),
      hint: error instanceof HearsayError ? error.hint : COLLECT_AGAIN_HINT,
    });
  }
  if (finished.size === 0 && gaps.length === 0)
    gaps.push({ scope: source.name, reason: "It shows nothing that can be read.", hint: "Run `hearsay doctor`." });
  for (const [scope, isDone] of finished) {
    if (!isDone && !gaps.some((gap) => gap.scope === scope))
      gaps.push({ scope, reason: "It was not read to its end.", hint: COLLECT_AGAIN_HINT });
  }

  const failures = await Promise.all(
    gaps.map(async ({ scope, reason, hint }) => ({ source: source.source, scope, reason: await redact(reason), hint })),
  );
  const gap = failures[0] ? oneLine(`${failures[0].scope}: ${failures[0].reason}`, 300) : null;
  // A first run reads everything, as a sweep does.
  const swept_at = hasEnded && (sweep || !state.swept_at) ? startedAt : state.swept_at;
  await store.transaction((tx) => updateSource(tx, key, { collected_at: store.now(), swept_at, gap }));
  if (counts.deleted > 0) await store.dropOldCopies();
  const scopes = new Set([...finished.keys(), ...gaps.map(({ scope }) => scope)]);
  const coverage = [...scopes].map((scope) => ({
    source: source.source,
    scope,
    complete: !gaps.some((each) => each.scope === scope),
  }));
  return { ...counts, coverage, failures };
}

export function createSourceMemory(
  { store: { db } }: Project,
  { key, config, source: { source } }: ConfiguredSource,
  sweep: boolean,
): Memory {
  return {
    sweep,
    since: config.since && new Date(config.since).toISOString(),
    cursor: (name) => readCursor(db, key, name),
    ownPosts: (scope) => ownPosts(db, source, scope),
    known: (source_scope) =>
      rowsWhere(db, "signals", { source, source_scope })
        .select(["source_id", "thread", "created_at", "source_state", "author_role"])
        .where("content_hash", "<>", ERASED)
        .execute(),
  };
}

/** Stores the page's items before its cursors, so that after a crash in between the next run reads the page again. */
async function storePage(
  project: Project,
  { key, config, source: { source, mayRepeatIds } }: ConfiguredSource,
  page: Extract<SourceEvent, { type: "page" }>,
  counts: Counts,
): Promise<void> {
  const { store } = project;
  const scope = { source, source_scope: page.scope };
  const own = await ownPosts(store.db, source, page.scope);
  const commands = await listCommandComments(project, page.items);
  const items = page.items
    .filter((item) => !own.has(item.source_id ?? "") && !commands.includes(item))
    .map((item) => ({ ...item, visibility: config.visibility ?? item.visibility }));
  if (items.some(({ visibility }) => visibility !== "public")) store.ref?.refuseIfPublic(`some of ${key}`);
  const prepared = await Promise.all(items.map(prepareItem));
  const clashing = mayRepeatIds ? await listUnderAnothersId(store.db, prepared) : [];
  if (items.length > 0) {
    const ids = items.flatMap(({ source_id }) => source_id ?? []);
    await store.transaction((tx) => liftErasure(tx, scope, ids));
    const sound = prepared.filter((item) => !clashing.includes(item));
    for (const outcome of await storePrepared(project, sound)) counts[outcome === "id_taken" ? "unchanged" : outcome]++;
  }
  if (clashing[0]) {
    throw invalid(
      "id_taken",
      `The program printed the id ${oneLine(clashing[0].source_id, 24)} for two authors.`,
      "Give each report its own id. The cursor stays before it, so nothing is lost.",
    );
  }
  const pulls = page.pulls?.map((pull) => ({ ...pull, visibility: config.visibility ?? pull.visibility }));
  await storePulls(project, pulls ?? []);
  await store.transaction(async (tx) => {
    if (page.allPulls) await keepOnlyPulls(tx, scope, page.allPulls);
    counts.deleted += await eraseSignals(tx, scope, page.deleted ?? []);
    await writeCursors(tx, key, page.cursors ?? {});
  });
  project.progress({ message: `Reading ${key}`, done: counts.created + counts.updated + counts.unchanged });
}
