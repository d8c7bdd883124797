import { randomBytes } from "node:crypto";
import { type Actor, clearanceOf } from "../../core/roles.ts";
import { milliseconds } from "../../core/time/duration.ts";
import { laterBy } from "../../core/time/period.ts";
import { deleteExpiredSignIns, findLiveToken, issueToken, redeemCode } from "../../store/tokens.ts";
import type { Session } from "../session.ts";

const CODE_LIFE_MS = milliseconds("15m");
const SIGN_IN_LIFE_MS = milliseconds("7d");

/** Who bears this token, if it is live. It only reads, so a flood of guesses cannot hold the store's write lock. */
export async function authenticate(session: Session, bearer: string): Promise<Actor | undefined> {
  const { store } = await session.project();
  const token = await findLiveToken(store.db, bearer, store.now());
  if (!token || token.kind === "code") return undefined;
  return { id: token.actor, roles: token.roles, clearance: token.clearance };
}

/** The code in the link that `serve` prints. Whoever redeems it acts as `actor`, so it is shown only to them. */
export async function createSignInCode(session: Session, actor: Actor): Promise<string> {
  const { store } = await session.project();
  const now = store.now();
  return store.transaction(async (tx) => {
    await deleteExpiredSignIns(tx, now);
    return issueToken(tx, {
      kind: "code",
      name: `sign-in:${randomBytes(4).toString("hex")}`,
      actor: actor.id,
      roles: [...actor.roles],
      clearance: clearanceOf(actor),
      created_by: actor.id,
      created_at: now,
      expires_at: laterBy(now, CODE_LIFE_MS),
    });
  });
}

/** Exchanges a code for a token. Of several callers with one code, only the one that deletes it gets a token. */
export async function signIn(session: Session, code: string): Promise<{ token: string } | undefined> {
  const { store } = await session.project();
  const now = store.now();
  const found = await findLiveToken(store.db, code, now);
  if (found?.kind !== "code") return undefined;
  return store.transaction(async (tx) => {
    if (!(await redeemCode(tx, found.hash))) return undefined;
    const life = { created_at: now, expires_at: laterBy(now, SIGN_IN_LIFE_MS) };
    return { token: await issueToken(tx, { ...found, kind: "sign_in", ...life }) };
  });
}
