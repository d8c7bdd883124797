import { expect, test } from "vitest";
import { startGitea } from "../support/gitea.ts";
import { readOnce, sourceOf } from "./read-once.ts";

test("a real Gitea is read, swept, answered and examined", async (context) => {
  const { url, tokens, api, createRepository, createToken } = await startGitea(context);
  const { repo } = await createRepository("App", { auto_init: true });
  const at = (role, method, path, body) => api(role, method, `/repos/${repo}${path}`, body);
  const as = (token: string) => sourceOf({ kind: "gitea", url, repo }, { GITEA_TOKEN: token });
  const source = as(tokens.bot);
  const say = async (role, issue, body) =>
    `comment-${(await at(role, "POST", `/issues/${issue}/comments`, { body })).id}`;

  // More than a page of each.
  for (let number = 1; number <= 52; number++) {
    await at("reporter", "POST", "/issues", { title: `Crash ${number}`, body: "匯出壞了" });
    await say("reporter", number, "Again");
  }
  const label = await at("admin", "POST", "/labels", { name: "bug", color: "#ee0701" });
  await at("admin", "POST", "/issues/1/labels", { labels: [label.id] });
  await at("admin", "PATCH", "/issues/2", { state: "closed" });
  await at("admin", "POST", "/contents/a.txt", { content: "YQ==", new_branch: "fix" });
  const pull = await at("admin", "POST", "/pulls", { title: "WIP: Fix", body: "Fixes #1", head: "fix", base: "main" });
  await say("reporter", pull.number, "On a pull request");
  for (const role of ["reporter", "bot"]) await at(role, "POST", "/issues/1/reactions", { content: "+1" });

  const first = await readOnce(source);
  const byId = new Map(first.items.map((item) => [item.source_id, item]));
  expect([first.gaps, first.isComplete, byId.size]).toEqual([[], true, 104]);
  const to = byId.get("1");
  expect(to).toMatchObject({ source_scope: "owner/app", body: "匯出壞了", labels: ["bug"], visibility: "public" });
  expect([to.votes, byId.get("3").votes]).toEqual([2, 0]);
  expect(first.pulls).toMatchObject([
    { state: "draft", author: "owner", closes: [{ scope: "owner/app", issue: "1" }] },
  ]);
  expect(byId.get("comment-2")).toMatchObject({ thread: "2", source_state: "closed", author_role: "reporter" });

  const [channel, signal] = [source.channelFor(to), context.signal];
  const reply = { idempotency_key: "reply_1", body: "Fixed, @owner. Closes #3" };
  const copy = await say("reporter", 1, "Mine\n\n<!-- hearsay:reply_1 -->");
  expect(await channel.find(reply, to, signal)).toMatchObject({ outcome: "not_sent" });
  const delivery = await channel.send(reply, to, signal);
  expect(delivery).toMatchObject({ outcome: "sent", receipt: expect.stringContaining("#issuecomment-") });
  expect(await channel.find(reply, to, signal)).toEqual(delivery);
  expect((await at("admin", "GET", "/issues/3/timeline")).map(({ type }) => type)).toEqual(["comment"]);

  const ordinary = await say("bot", 1, "A maintainer's own words");
  await at("reporter", "PATCH", "/issues/comments/3", { body: "Edited" });
  const next = new Map((await readOnce(source, first)).items.map((item) => [item.source_id, item]));
  expect([next.has(copy), next.has(delivery.post_id), next.get("comment-3").body]).toEqual([true, false, "Edited"]);
  expect(next.get(ordinary).author_role).toBe("staff");
  expect((await readOnce(source, { since: "2999-01-01" })).items).toEqual([]);

  await at("admin", "DELETE", "/issues/4");
  await at("admin", "DELETE", "/issues/comments/5");
  const swept = await readOnce(source, { sweep: true, known: async () => [...byId.values()] });
  expect([swept.gaps, swept.deleted.sort()]).toEqual([[], ["4", "comment-4", "comment-5"]]);

  const upload = new FormData();
  upload.set("attachment", new Blob(["Error: no disk"]), "app.log");
  const headers = { authorization: `token ${tokens.admin}` };
  await fetch(`${url}/api/v1/repos/${repo}/issues/comments/1/assets`, { method: "POST", headers, body: upload });
  await at("admin", "PATCH", "", { private: true });
  const attached = (await readOnce(source, { sweep: true })).items.find(({ source_id }) => source_id === "comment-1");
  const [file] = await source.filesOf(attached);
  expect([file.name, String(await file.download())]).toEqual(["app.log", "Error: no disk"]);
  await at("admin", "PATCH", "", { private: false });

  const results = async (token: string) => (await as(token).examine()).map(({ result }) => result);
  const readOnly = await createToken("bot", ["read:user", "read:repository", "read:issue"]);
  expect(await results(tokens.bot)).toEqual(["ok", "ok"]);
  expect(await results(readOnly)).toEqual(["ok", "note"]);
  expect((await readOnce(as(readOnly))).gaps).toEqual([]);
  expect(await results("made-up")).toEqual(["problem"]);

  await at("admin", "PUT", "/issues/1/lock", {});
  expect(await as(tokens.reporter).channelFor(to).send(reply, to, signal)).toMatchObject({ outcome: "not_sent" });
  await at("admin", "PATCH", "", { private: true });
  expect((await readOnce(source)).items[0].visibility).toBe("private");
  expect(await readOnce(as(tokens.reporter))).toMatchObject({ items: [], gaps: [expect.stringContaining("404")] });
});
