import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { authenticate, createSignInCode, signIn } from "../../src/operations/token/sign-in.ts";
import { acceptedTask, FIX } from "../support/loop.ts";
import { testProject } from "../support/project.ts";
import { write } from "../support/repository.ts";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

test("a token is shown once, is public by default, and ends when it expires or is revoked", async () => {
  const { call, session, clock, dir } = testProject();
  const open = session();
  const { token } = await call("token create", { name: "bot", role: "triager" });
  const short = await call("token create", { name: "brief", role: "worker", clearance: "internal", expires: "1h" });
  expect(await authenticate(open, token)).toEqual({ id: "token:bot", roles: ["triager"], clearance: "public" });
  expect(await authenticate(open, short.token)).toMatchObject({ clearance: "internal" });
  for (const wrong of ["", token.slice(0, -1), token.toUpperCase()])
    expect(await authenticate(open, wrong)).toBeUndefined();
  expect(JSON.stringify(await call("token list", {}))).not.toMatch(/[\da-f]{64}/);
  for (const file of readdirSync(join(dir, ".hearsay")).filter((name) => name.startsWith("hearsay.db")))
    expect(readFileSync(join(dir, ".hearsay", file), "latin1")).not.toContain(token);

  clock.jump(60 * MINUTE);
  expect(await authenticate(open, short.token)).toBeUndefined();
  await expect(call("token create", { name: "bot", role: "owner" })).rejects.toMatchObject({ code: "token_exists" });
  await call("token revoke", { name: "bot" });
  expect(await authenticate(open, token)).toBeUndefined();
  await expect(call("token revoke", { name: "bot" })).rejects.toMatchObject({ kind: "not_found" });
  expect(await call("token list", { all: true })).toMatchObject([{ status: "revoked" }, { status: "expired" }]);
  expect(await call("token create", { name: "bot", role: "triager" })).toMatchObject({ status: "live" });
});

test.for([
  { name: "ann@example.com" },
  { name: "agent:worker" },
  { name: "" },
  { expires: "never" },
  { expires: "0d" },
  { expires: "367d" },
])("a token with %j is refused", async (given) => {
  const made = testProject().call("token create", { name: "bot", role: "worker", ...given });
  await expect(made).rejects.toThrow(Object.keys(given)[0]);
});

test("the default token of a form submits feedback, and reads none", async () => {
  const { call, session } = testProject();
  const form = await authenticate(session(), (await call("token create", { name: "form", role: "intake" })).token);
  const { signal_id } = await call("intake", { body: "The page is blank." }, form);
  await expect(call("signal show", { signal_id }, form)).rejects.toMatchObject({ kind: "forbidden" });
});

test("authenticating writes nothing", async () => {
  const { call, session } = testProject();
  const { token } = await call("token create", { name: "bot", role: "triager" });
  const open = session();
  const { db, kind } = (await open.project()).store;
  await sql.raw(kind === "sqlite" ? "pragma query_only = on" : "set default_transaction_read_only = on").execute(db);
  expect(await authenticate(open, token)).toBeDefined();
  expect(await authenticate(open, "wrong")).toBeUndefined();
  expect(await signIn(open, "wrong")).toBeUndefined();
});

test("a sign-in code works once, briefly, and for nothing else", async () => {
  const { call, session, clock } = testProject();
  const open = session();
  const person = { id: "ann@example.com", roles: ["triager", "reviewer"] } as const;
  const [code, late] = [await createSignInCode(open, person), await createSignInCode(open, person)];
  expect(await authenticate(open, code)).toBeUndefined();

  const raced = await Promise.all([open, open, session(), session()].map((each) => signIn(each, code)));
  const [token = "", ...others] = raced.flatMap((result) => result?.token ?? []);
  expect(others).toEqual([]);
  expect(await authenticate(open, token)).toEqual({ ...person, clearance: "private" });
  expect(await signIn(open, token)).toBeUndefined();
  expect(await call("token list", {})).toMatchObject([{ actor: person.id }]);

  clock.jump(15 * MINUTE);
  expect(await signIn(open, late)).toBeUndefined();
  clock.jump(7 * DAY);
  expect(await authenticate(open, token)).toBeUndefined();
});

test("a token works under its own name and clearance, and cannot approve its own patch", async () => {
  const reports = [{ title: "Links break", body: "Bug: a link has a space in it.", visibility: "public" }];
  const { call, session, task_id } = await acceptedTask({ worker: null, reviewer: null, reports });
  const bearer = await authenticate(session(), (await call("token create", { name: "hearsay", role: "owner" })).token);
  write(String((await call("task claim", { task_id }, bearer)).workspace), FIX);
  const { history } = await call("task submit", { task_id }, bearer);
  expect(history).toContainEqual(expect.objectContaining({ to: "claimed", actor: "token:hearsay" }));
  await expect(call("task review", { task_id, verdict: "approve" }, bearer)).rejects.toThrow("worked on this patch");
});
