import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { sourceContract } from "./contract.ts";
import { giteaWorld } from "./gitea-world.ts";
import { readOnce, sourceOf } from "./read-once.ts";

await sourceContract("gitea", giteaWorld);

async function staged(settings = {}) {
  const world = await giteaWorld();
  onTestFinished(world.close);
  return { world, source: sourceOf({ ...world.config, ...settings }, world.env) };
}

test("whatever is written, edited or deleted during a read, the next read leaves nothing missing", async () => {
  const change = fc.tuple(fc.constantFrom("none", "post", "reply", "edit", "remove"), fc.nat(30));
  const property = fc.asyncProperty(fc.array(change, { minLength: 20, maxLength: 25 }), async (changes) => {
    const { world, source } = await staged();
    const thread = world.post("thread");
    const ids = Array.from({ length: 20 }, (_, at) => (at % 2 ? world.post("a") : world.reply(thread, "a")));
    world.onRequest((count) => {
      const [kind, pick = 0] = changes[count - 1] ?? [];
      if (kind === "post" || kind === "reply") ids.push(kind === "post" ? world.post("b") : world.reply(thread, "b"));
      if (kind === "edit") world.edit(ids[pick % ids.length], `edit ${count}`);
      if (kind === "remove") world.remove(ids.splice(pick % ids.length, 1)[0]);
    });
    const first = await readOnce(source);
    world.onRequest(undefined);
    const second = await readOnce(source, { cursors: first.cursors });
    const bodies = new Map([...first.items, ...second.items].map(({ source_id, body }) => [source_id, body]));
    expect([first.gaps, second.gaps]).toEqual([[], []]);
    expect(ids.map((id) => bodies.get(id))).toEqual(ids.map((id) => world.find(id).body));
  });
  await fc.assert(property, { seed: 5, numRuns: 25 });
});

test.each([
  [{ internal: true }, false, "internal"],
  [{ owner: { visibility: "limited" } }, false, "internal"],
  [{ owner: { visibility: "private" } }, false, "private"],
  [{ owner: {} }, false, "private"],
  [{}, true, "internal"],
])("a repository with %j, on a site that needs a sign-in (%s), is %s", async (fields, signIn, visibility) => {
  const { world, source } = await staged();
  world.post("a");
  Object.assign(world.repository, fields);
  world.state.signIn = signIn;
  expect((await readOnce(source)).items).toMatchObject([{ visibility }]);
});

test("deleted accounts and migrated posts are reporters, and Actions is a bot", async () => {
  const { world, source } = await staged();
  const authors = [
    { user: { id: -2, login: "gitea-actions" } },
    { user: { id: 2, login: "bot" }, original_author: "mei" },
    { user: { id: -1, login: "Ghost" } },
  ];
  for (const fields of authors) Object.assign(world.find(world.post("a")), fields);
  expect((await readOnce(source)).items.map(({ author, author_role }) => [author, author_role])).toEqual([
    [undefined, "reporter"],
    ["mei", "reporter"],
    ["gitea-actions", "bot"],
  ]);
});

test("a sweep deletes nothing older than since, and nothing once access is lost", async () => {
  const { world, source } = await staged();
  const known = async () => [
    { source_id: "90", created_at: "2020-01-01T00:00:00Z" },
    { source_id: "91", created_at: "2026-01-01T00:00:00Z" },
  ];
  expect((await readOnce(source, { sweep: true, since: "2025-01-01", known })).deleted).toEqual(["91"]);
  world.onRequest(() => world.requests.at(-1).url.pathname.endsWith("/90") && world.setAccess("denied"));
  expect(await readOnce(source, { sweep: true, known })).toMatchObject({ deleted: [], isComplete: false });
});

test("a missing token is a gap that names the variable, and nothing is sent", async () => {
  const { world } = await staged();
  expect((await readOnce(sourceOf(world.config))).gaps).toEqual([expect.stringContaining("GITEA_TOKEN is not set")]);
  expect(world.requests).toEqual([]);
});

test("a reply stays unknown when its answer is lost and the issue cannot be read", async () => {
  const { world, source } = await staged();
  const to = { source: "gitea", source_scope: "owner/app", thread: world.post("a") };
  world.loseNextAnswer();
  world.onRequest((count) => count > 1 && world.setAccess("denied"));
  const delivery = await source.channelFor(to).send({ body: "b", idempotency_key: "k" }, to, AbortSignal.any([]));
  expect([delivery.outcome, world.ownPosts().length]).toEqual(["unknown", 1]);
});
