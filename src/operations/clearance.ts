import { forbidden } from "../core/errors.ts";
import { mayReach, type Signal, type Visibility } from "../core/records/signal.ts";
import { type Actor, clearanceOf } from "../core/roles.ts";
import { chunks } from "../store/chunks.ts";
import { clearedStore, seesWhole } from "../store/clearance/index.ts";
import { getCluster } from "../store/clusters.ts";
import { resolveId } from "../store/resolve-id.ts";
import type { Db } from "../store/schema.ts";
import { getSignal } from "../store/signals/read.ts";
import type { Store } from "../store/store.ts";
import { getTask } from "../store/tasks.ts";
import type { Operation, RecordKind, RemoteUse, Subject } from "./operation.ts";
import type { Session } from "./session.ts";

const PROBLEM_ID = /\bc-[\da-z]{10}\b/g;
const TABLES = { outbox_item: "outbox", proposal: "proposals", finding: "lesson_findings" } as const;

export function requireClearance(actor: Actor, needed: Visibility, what: string): void {
  if (mayReach(needed, clearanceOf(actor))) return;
  throw forbidden(
    "not_cleared",
    `${what} takes the clearance ${needed}, and ${actor.id} has ${clearanceOf(actor)}.`,
    `Ask an owner for a token with the clearance ${needed}.`,
  );
}

export function storeSeenBy(store: Store, actor: Actor): Promise<Store> {
  return clearedStore(store, clearanceOf(actor));
}

/** An act on a problem affects all of its reports, so the actor has to be cleared for every one. */
export async function requireWhole(db: Db, actor: Actor, cluster_id: string): Promise<void> {
  if (await seesWhole(db, clearanceOf(actor), cluster_id)) return;
  throw forbidden(
    "not_cleared",
    `This problem also rests on reports that ${actor.id} is not cleared for.`,
    "Leave it to someone with a higher clearance.",
  );
}

/** Gives the full id of a record that the actor may act on. One that it may not see is simply not found. */
export async function admitRecord(store: Store, actor: Actor, kind: RecordKind, typed: string): Promise<string> {
  const { db } = await storeSeenBy(store, actor);
  if (kind === "task") return (await getTask(db, typed)).task_id;
  if (kind === "signal") {
    const { signal_id, cluster_id } = await getSignal(db, typed);
    if (cluster_id) await admitRecord(store, actor, "problem", cluster_id);
    return signal_id;
  }
  if (kind !== "problem") return resolveId(db, TABLES[kind], typed);
  const { cluster_id } = await getCluster(db, typed);
  await requireWhole(store.db, actor, cluster_id);
  return cluster_id;
}

type Call = { name: string; operation: Operation; remote: RemoteUse };

/**
 * Runs an operation for a caller below private clearance. A read gets a store that holds only what the caller may see.
 * An act needs the whole store, or budgets and derived facts would go wrong, so what it names is checked first.
 */
export async function runCleared(call: Call, input: unknown, session: Session, actor: Actor): Promise<unknown> {
  const { operation, remote } = call;
  const { store } = await session.project();
  const result = remote.reads
    ? await operation.run(input, session.as(actor, { progress: session.progress, cleared: true }), actor)
    : await operation.run(await resolveSubjects(call, input as object, store, actor), session, actor);
  await hideSimilarSignals(result, await storeSeenBy(store, actor));
  return result;
}

async function resolveSubjects({ name, remote }: Call, input: object, store: Store, actor: Actor): Promise<object> {
  const checked: Record<string, unknown> = { ...input };
  let named = 0;
  for (const [field, kind] of Object.entries<Subject | undefined>(remote.subjects ?? {})) {
    const value = checked[field];
    if (value === undefined || !kind || kind === "unrestricted" || kind === "checked_in_run") continue;
    const ids: string[] = [];
    for (const typed of [value].flat()) ids.push(await admitRecord(store, actor, kind, String(typed)));
    checked[field] = Array.isArray(value) ? ids : ids[0];
    named += ids.length;
  }
  if (named === 0 && !remote.clearance) requireClearance(actor, "private", name);
  return checked;
}

type SignalLinks = Pick<Signal, "signal_id" | "similar" | "cluster_reason">;

function* signalsIn(value: unknown): Generator<SignalLinks> {
  if (typeof value !== "object" || value === null) return;
  if ("similar" in value && Array.isArray(value.similar)) yield value as SignalLinks;
  else for (const inner of Object.values(value)) yield* signalsIn(inner);
}

/** Removes hidden signals from each `similar` list in a result. The list is JSON, so the store's row filters miss it. */
async function hideSimilarSignals(result: unknown, { db }: Store): Promise<void> {
  const signals = [...signalsIn(result)];
  const mentioned = new Set(signals.flatMap((signal) => [signal, ...signal.similar].map(({ signal_id }) => signal_id)));
  const reasons = new Map<string, string | null>();
  for (const ids of chunks([...mentioned])) {
    const seen = db.selectFrom("signals").select(["signal_id", "cluster_reason"]).where("signal_id", "in", ids);
    for (const { signal_id, cluster_reason } of await seen.execute()) reasons.set(signal_id, cluster_reason);
  }
  const namingHidden = await findNamingHiddenProblem(db, [...reasons.values()]);
  for (const signal of signals) {
    const reason = reasons.get(signal.signal_id) ?? null;
    signal.similar = signal.similar.filter(({ signal_id }) => reasons.has(signal_id));
    signal.cluster_reason &&= namingHidden.has(reason) ? null : reason;
  }
}

/** Grouping's reasons may name another problem, as in "Like c-4k9x2m7q0b, which was already closed". */
async function findNamingHiddenProblem(db: Db, reasons: Array<string | null>): Promise<Set<string | null>> {
  const named = (reason: string | null): string[] => reason?.match(PROBLEM_ID) ?? [];
  const hidden = new Set(reasons.flatMap(named));
  for (const ids of chunks([...hidden])) {
    const seen = db.selectFrom("clusters").select("cluster_id").where("cluster_id", "in", ids);
    for (const { cluster_id } of await seen.execute()) hidden.delete(cluster_id);
  }
  return new Set(reasons.filter((reason) => named(reason).some((id) => hidden.has(id))));
}
