import { spawnSync } from "node:child_process";
import { expect, test, vi } from "vitest";
import { idempotently } from "../../src/operations/server/idempotency.ts";
import { processId } from "../../src/system/host.ts";
import { testProject } from "../support/project.ts";

const WORDS = "My diary vanished on Tuesday";

function stage() {
  const project = testProject();
  const session = project.session();
  const write = vi.fn(async (): Promise<unknown> => ({ title: WORDS }));
  const send = (request: unknown = { a: 1, b: WORDS }) =>
    idempotently(session, { bearer: "t", key: "k", request }, write);
  return { ...project, write, send, db: async () => (await session.project()).store.db };
}

test("a key replays its answer for a day, to the same request only, and the store shows none of it", async () => {
  const { send, write, clock, db } = stage();
  await send();
  expect(await send({ b: WORDS, a: 1 })).toEqual({ result: { title: WORDS }, replayed: true });
  await expect(send({ a: 2 })).rejects.toMatchObject({ code: "key_reused" });
  expect(JSON.stringify(await (await db()).selectFrom("idempotency_keys").selectAll().execute())).not.toContain(
    "diary",
  );
  expect(write).toHaveBeenCalledOnce();
  clock.jump(24 * 3_600_000);
  expect((await send({ a: 2 })).replayed).toBe(false);
});

test("a key is refused while in flight and after a crash, and is given back by a failure", async () => {
  const { send, write, db } = stage();
  write.mockImplementationOnce(async () => {
    await expect(send()).rejects.toMatchObject({ code: "key_in_flight" });
    const holder = processId().replace(/\d+$/, String(spawnSync("true").pid));
    await (await db()).updateTable("idempotency_keys").set({ holder }).execute();
    await expect(send()).rejects.toMatchObject({ code: "outcome_unknown" });
    throw new Error("no luck");
  });
  await expect(send()).rejects.toThrow("no luck");
  expect((await send()).replayed).toBe(false);
});

test("a key stays in flight while its server lives, and not for long after a server elsewhere dies", async () => {
  const { send, write, clock, db, databaseUrl } = stage();
  const keys = (await db()).updateTable("idempotency_keys");
  // PostgreSQL's clock cannot be moved, so there the key is made older instead.
  const pass = async (ms: number) =>
    databaseUrl ? keys.set((row) => ({ held_until: row("held_until", "-", ms) })).execute() : clock.jump(ms);
  const timers = vi.spyOn(globalThis, "setInterval");
  write.mockImplementationOnce(async () => {
    const heartbeat = timers.mock.lastCall?.[0] as () => Promise<void>;
    await keys.set({ holder: "0badc0de.1" }).execute();
    for (let beats = 0; beats < 3; beats++) {
      await pass(20_000);
      await expect(send()).rejects.toMatchObject({ code: "key_in_flight" });
      await heartbeat();
    }
    await pass(31_000);
    await expect(send()).rejects.toMatchObject({ code: "outcome_unknown" });
    return "only frozen";
  });
  await send();
  expect(await send()).toEqual({ result: "only frozen", replayed: true });
  expect(write).toHaveBeenCalledOnce();
});

test.for(["after", "during"])("forgetting a signal %s a write erases its answer, but not its key", async (when) => {
  const { send, write, call } = stage();
  const { signal_id } = await call("intake", { body: WORDS });
  const forget = () => call("signal forget", { signal_ids: [signal_id] });
  if (when === "during") write.mockImplementationOnce(forget);
  await send();
  if (when === "after") await forget();
  await expect(send()).rejects.toMatchObject({ code: "already_done" });
  expect(write).toHaveBeenCalledOnce();
});
