import { type RawBuilder, sql } from "kysely";
import { refused } from "../core/errors.ts";
import { hasExited } from "../system/host.ts";
import { rowsWhere } from "./rows.ts";
import type { Db, LeaseRow } from "./schema.ts";
import { updateRows } from "./writing.ts";

/** The right to write about one subject, until it expires or is taken away. */
export type Lease = Pick<LeaseRow, "subject" | "holder" | "token">;

/** Workers coordinate through leases with this prefix. The agenda does not show them as running work. */
export const WORKERS_PREFIX = "workers:";

// The database's clock, so that machines whose clocks disagree still agree on who holds a lease.
export const NOW: RawBuilder<number> = sql<number>`now_ms()`;
export const inMs = (ms: number): typeof NOW => sql<number>`now_ms() + ${Math.ceil(ms)}`;

/** The leases that have not expired, less those whose process has died on this machine. */
export async function liveLeases(db: Db, subject?: string): Promise<LeaseRow[]> {
  const leases = await rowsWhere(db, "leases", { subject }).selectAll().where("expires_at", ">", NOW).execute();
  return leases.filter(({ holder }) => !hasExited(holder));
}

/** Takes the lease on `subject` under a new fencing token, unless someone holds it. */
export async function acquireLease(db: Db, subject: string, holder: string, ttlMs: number): Promise<Lease | undefined> {
  const last = await db.selectFrom("leases").selectAll().where("subject", "=", subject).executeTakeFirst();
  if (last && hasExited(last.holder)) await releaseLease(db, last);
  return db
    .insertInto("leases")
    .values({ subject, holder, token: 1, expires_at: inMs(ttlMs) })
    .onConflict((conflict) =>
      conflict
        .column("subject")
        .doUpdateSet({ holder, token: sql`leases.token + 1`, expires_at: inMs(ttlMs) })
        .where("leases.expires_at", "<=", NOW),
    )
    .returning(["subject", "holder", "token"])
    .executeTakeFirst();
}

/** Extends the lease, and says whether it still held. */
export async function renewLease(db: Db, { subject, token }: Lease, ttlMs: number): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable("leases")
    .set({ expires_at: sql`case when expires_at > ${inMs(ttlMs)} then expires_at else ${inMs(ttlMs)} end` })
    .where("subject", "=", subject)
    .where("token", "=", token)
    .where("expires_at", ">", NOW)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0n;
}

/** Call first in a transaction: it throws unless the lease holds, and its write keeps a new holder out until the commit. */
export async function fence(tx: Db, lease: Lease): Promise<void> {
  if (!(await renewLease(tx, lease, 0))) throw leaseLost(lease.subject);
}

export function leaseLost(subject: string): Error {
  return refused(
    "lease_lost",
    `The lease on ${subject} has ended, so this write was refused.`,
    "It expired or was taken over. `hearsay status` shows where things stand.",
  );
}

export async function releaseLease(db: Db, { subject, holder, token }: Lease): Promise<void> {
  await updateRows(db, "leases", { subject, holder, token }, { expires_at: 0 });
}

/** Passes a lease on under the same token, so that it can outlive the process that took it. */
export async function handOverLease(tx: Db, { subject, token }: Lease, holder: string, ttlMs: number): Promise<void> {
  await tx
    .updateTable("leases")
    .set({ holder, expires_at: inMs(ttlMs) })
    .where("subject", "=", subject)
    .where("token", "=", token)
    .execute();
}

/** Ends the lease whoever holds it. The holder's next heartbeat or write fails. */
export async function revokeLease(db: Db, subject: string): Promise<void> {
  await db.updateTable("leases").set({ expires_at: 0 }).where("subject", "=", subject).execute();
}
