import { createHmac, generateKeyPairSync } from "node:crypto";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { dateReader } from "../../src/adapters/files/dates.ts";
import { githubComment, githubIssue } from "../../src/adapters/files/shapes/github.ts";
import { standIn } from "../support/stand-in.ts";
import { reader } from "./github-stage.ts";
import { githubWorld } from "./github-world.ts";

const keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
const MARKER = "\n\n<!-- hearsay:reply-1 -->";
const refuse = (status, message = "No", headers = {}) => ({ status, headers, body: { message } });
const many = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));

async function stage(options = {}, given = {}) {
  const world = await githubWorld(options);
  onTestFinished(world.close);
  const app = options.appKey && {
    config: { app: { id: 1, installation_id: 7 } },
    env: { GITHUB_APP_PRIVATE_KEY: keys.privateKey.export({ type: "pkcs1", format: "pem" }) },
  };
  return { world, ...reader(world, { ...app, ...given }) };
}

describe("issues", () => {
  test("are what a dump of them gives, with roles, labels and attachments, and without pull requests", async () => {
    const { world, read, stored } = await stage();
    const picture = "https://github.example/user-attachments/assets/1a";
    const issue = world.post(`See ![it](${picture}) and https://example.com/page`, { labels: [{ name: "bug" }] });
    const staff = world.reply(issue, "Which version?", { role: "MEMBER" });
    const bot = world.reply(issue, "Stale", { login: "stale[bot]" });
    const ghost = world.post(null, { title: "Only a title", login: null });
    world.reply(world.post("A patch", { isPull: true }), "Looks good");

    expect((await read()).ids.sort()).toEqual([issue, ghost, staff, bot].sort());
    expect(stored.get(issue)).toMatchObject({ labels: ["bug"], evidence: [picture], visibility: "public" });
    expect([staff, bot].map((id) => stored.get(id).author_role)).toEqual(["staff", "bot"]);
    const context = { source: "file", scope: "dump", readDate: dateReader("UTC", undefined) };
    const dumped = world.exchanges
      .flatMap(({ answer }) => (Array.isArray(answer.body) ? answer.body : []))
      .flatMap((row) => (row.number ? githubIssue : githubComment).read(row, context))
      .filter((item) => !item.skipped);
    expect(new Set(dumped.map(({ source_id }) => source_id)).size).toBe(4);
    for (const item of dumped) expect(stored.get(item.source_id)).toMatchObject(item);
  });

  test("an edit inside a long tie loses no neighbour, and the tie is not read for ever", async () => {
    const { world, read, stored } = await stage();
    const ids = many(10, () => world.post("Tied", { tied: true }));
    world.onRequest((count) => count === 3 && world.edit(ids[0], "Moved"));
    await read();
    expect([...stored.keys()].sort()).toEqual(ids.sort());

    many(10, () => world.post("Tied again", { tied: true }));
    world.state.now += 3_600_000;
    await read();
    expect(await read()).toMatchObject({ ids: [], requests: 3 });
  });

  test("a write that shows late is still read", async () => {
    const { world, read } = await stage();
    world.post("First");
    await read();
    world.state.now -= 60_000;
    const late = world.post("Late", { tied: true });
    expect((await read()).ids).toContain(late);
  });

  test("a sweep erases what is confirmed gone or transferred, but nothing from before `since`", async () => {
    const { world, read } = await stage();
    const [old, kept, moved] = many(3, () => world.post("Bug"));
    const comment = world.reply(kept, "Me too");
    await read();
    const [, , row] = world.exchanges[1].answer.body;
    for (const id of [old, moved, comment]) world.remove(id);
    world.state.intercept = ({ url }) => {
      if (url.pathname.endsWith(`/issues/${moved}`)) return { status: 301, headers: { location: "/api/v3/elsewhere" } };
      return (
        url.pathname.endsWith("elsewhere") && { body: { ...row, html_url: "https://github.example/a/b/issues/9" } }
      );
    };
    expect((await read({ sweep: true, since: "2026-01-01T01:30:00Z" })).deleted).toEqual([moved, comment]);
  });

  test("access that is lost during a sweep erases nothing", async () => {
    const { world, read } = await stage();
    const [gone] = many(2, () => world.post("Bug"));
    await read();
    world.remove(gone);
    world.state.intercept = ({ url }) => url.pathname.endsWith(`/issues/${gone}`) && world.setAccess("denied");
    expect(await read({ sweep: true })).toMatchObject({ deleted: [], last: { type: "gap" } });
  });

  test.each([
    ["a sign-in page", { body: "<html>" }, "did not answer in JSON"],
    ["a missing permission", refuse(403, "Resource not accessible by integration"), "Issues (read)"],
    ["a bad token", refuse(401), "Renew the token in GITHUB_TOKEN"],
    ["an hour's limit", refuse(429, "Slow down", { "retry-after": "3600" }), "3600 s"],
  ])("%s is a gap", async (_, answer, words) => {
    const { world, read } = await stage();
    world.state.intercept = ({ url }) => url.pathname.endsWith("/issues") && answer;
    const { last } = await read();
    expect([last.type, `${last.reason} ${last.hint}`]).toEqual(["gap", expect.stringContaining(words)]);
  });

  test("links that circle or leave the origin are gaps", async () => {
    const { world, read } = await stage();
    const other = await standIn(() => ({ body: [] }));
    onTestFinished(other.close);
    for (const origin of [world.url, other.url]) {
      const headers = { link: `<${origin}/api/v3/repos/acme/app/issues>; rel="next"` };
      world.state.intercept = ({ url }) => url.pathname.endsWith("/issues") && { headers, body: [] };
      expect((await read()).last.type).toBe("gap");
    }
    expect(other.requests).toEqual([]);
  });

  test("each way of throttling is waited out, by GitHub's clock", async () => {
    const { world, read, waits } = await stage();
    const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(world.state.now / 1000 + 20) };
    const answers = [refuse(403, "No", { "retry-after": "5" }), refuse(403, "No", spent), refuse(403, "rate limit")];
    world.state.intercept = () => answers.shift();
    expect([(await read()).last.type, waits]).toEqual(["complete", [5000, 20_000, 60_000]]);
  });

  test("need no token, unless one is named; discussions and replies do", async () => {
    const { world, read, send } = await stage({}, { env: {} });
    const id = world.post("Bug");
    world.state.settings.has_discussions = true;
    expect(await read()).toMatchObject({ ids: [id], last: { hint: expect.stringContaining("discussions: false") } });
    expect(await send(id)).toMatchObject({ outcome: "not_sent" });
    expect((await reader(world, { env: {}, config: { discussions: false } }).read()).last.type).toBe("complete");
    expect((await reader(world, { config: { token_env: "OTHER" } }).read()).last.reason).toBe("OTHER is not set.");
  });
});

test.each([
  ["issues", true],
  ["issues", false],
  ["discussions", true],
])("a private member is staff in %s, when collaborators may be listed: %s", async (threads, mayListCollaborators) => {
  const { world, read, stored } = await stage({ threads });
  Object.assign(world.state, { writers: ["Kim"], mayListCollaborators });
  const thread = world.post("Bug", { role: "CONTRIBUTOR" });
  for (let index = 0; index < 4; index++) world.reply(thread, "Which version?", { login: "Kim", role: "CONTRIBUTOR" });
  await read();
  // The last posts come again, and keep their roles without another request.
  expect((await read()).ids).not.toEqual([]);
  expect([...stored.values()].map(({ author_role }) => author_role)).toEqual(["reporter", ...many(4, () => "staff")]);
  expect(world.requests.filter(({ url }) => url.pathname.endsWith("/collaborators"))).toHaveLength(1);
});

test("when nobody's access can be listed, reports are still read and doctor points to `staff`", async () => {
  const { world, source, read } = await stage();
  const id = world.post("Bug");
  world.state.intercept = ({ url }) => /collaborators|assignees/.test(url.pathname) && refuse(403);
  expect(await read()).toMatchObject({ ids: [id], last: { type: "complete" } });
  expect(await source.examine()).toContainEqual(expect.objectContaining({ cure: expect.stringContaining("`staff`") }));
});

describe("discussions", () => {
  test("a nested reply is read although its discussion does not show a change", async () => {
    const { world, read } = await stage({ threads: "discussions" });
    const thread = world.post("How?");
    const parent = world.reply(thread, "Comment");
    many(7, () => world.post("Newer"));
    world.state.now += 3_600_000;
    await read();
    const reply = world.reply(thread, "Still broken", { parent });
    expect((await read()).ids).toEqual([thread, parent, reply]);
  });

  test.each([
    ["2026-03-01T00:00:00Z", "read"],
    ["2026-01-01T00:00:00Z", "sweep"],
  ])("a webhook for a nested reply, in one last changed at %s, calls for a %s", async (updated_at, receipt) => {
    const { source } = await stage({}, { config: { webhook: {} }, env: { GITHUB_WEBHOOK_SECRET: "s" } });
    const about = { discussion: { updated_at }, comment: { parent_id: 5, created_at: "2026-03-02T00:00:00Z" } };
    const body = Buffer.from(JSON.stringify({ action: "created", repository: { full_name: "Acme/App" }, ...about }));
    const signature = `sha256=${createHmac("sha256", "s").update(body).digest("hex")}`;
    const headers = { "x-github-event": "discussion_comment", "x-hub-signature-256": signature };
    expect(await source.receive({ headers, body })).toBe(receipt);
  });

  test("comments and replies are paged, and a deleted comment that keeps its place is erased", async () => {
    const { world, read, stored } = await stage({ threads: "discussions" });
    const thread = world.post("How?");
    const comments = many(5, () => world.reply(thread, "Comment"));
    const replies = many(5, () => world.reply(thread, "Reply", { parent: comments[4], login: "helper[bot]" }));
    expect((await read()).ids).toEqual([thread, ...comments, ...replies]);
    expect(stored.get(replies[4])).toMatchObject({ thread, author: "helper[bot]", author_role: "bot" });
    world.posts.get(comments[4]).deletedAt = "2026-02-01T00:00:00Z";
    expect((await read({ sweep: true })).deleted).toEqual([comments[4]]);
  });

  test("a walk that the hour's limit cuts short goes on from there, and misses nothing newer", async () => {
    const { world, read } = await stage({ threads: "discussions" });
    const ids = many(5, () => world.post("How?"));
    const limit = { headers: { "retry-after": "3600" }, body: { errors: [{ type: "RATE_LIMITED", message: "" }] } };
    world.state.intercept = ({ body }) => body.includes('"after":"') && limit;
    expect(await read()).toMatchObject({ ids: ids.slice(2).reverse(), last: { type: "gap" } });
    world.state.intercept = undefined;
    const newer = world.post("New");
    expect((await read()).ids.slice(0, 3)).toEqual([ids[1], ids[0], newer]);
  });

  test("an answer to a reply goes under its top comment", async () => {
    const { world, read, send } = await stage({ threads: "discussions" });
    const thread = world.post("How?");
    const parent = world.reply(thread, "Comment");
    const reply = world.reply(thread, "Broken", { parent });
    await read();
    expect(world.posts.get((await send(reply)).post_id)).toMatchObject({ parent });
  });
});

describe.each(["issues", "discussions"])("replies to %s", (threads) => {
  test("are told from copies of the marker and from the same account's other posts", async () => {
    const { world, read, send, find } = await stage({ threads });
    const id = world.post("Bug");
    const others = [
      world.reply(id, `Copied${MARKER}`),
      world.reply(id, "Looking into it", { login: "maintainer" }),
      world.reply(id, "Quoted\n> <!-- hearsay:reply-1 -->", { login: "maintainer" }),
    ];
    await read();
    expect((await find(id)).outcome).toBe("not_sent");
    const sent = await send(id, "@all closes #1\n/close <!-- hearsay:reply-2 -->");
    expect(world.posts.get(sent.post_id).body).not.toMatch(/@all|#1|\/close|hearsay:reply-2/);
    expect([await find(id), (await find(id, "", "reply-2")).outcome]).toEqual([sent, "not_sent"]);
    expect((await read({ sweep: true })).ids).toEqual([id, ...others]);
  });

  test("are unknown when neither the post nor the look for it is answered", async () => {
    const { world, read, send } = await stage({ threads });
    const id = world.post("Bug");
    await read();
    expect((await send(id, "x".repeat(65_536))).outcome).toBe("not_sent");
    world.state.intercept = ({ body }) => body.includes("Fixed") && refuse(502);
    expect((await send(id)).outcome).toBe("not_sent");
    world.loseNextAnswer();
    world.state.intercept = () => world.ownPosts().length > 0 && refuse(502);
    expect([(await send(id)).outcome, world.ownPosts().length]).toEqual(["unknown", 1]);
  });
});

describe("signing in", () => {
  test("an App gets one token, replies as its bot, and is told which permission it lacks", async () => {
    const { world, source, read, send, find } = await stage({ appKey: keys.publicKey });
    world.state.settings.has_discussions = true;
    const id = world.post("Bug");
    expect(await read()).toMatchObject({ requests: 6, last: { type: "complete" } });
    expect(await send(id)).toEqual(await find(id));
    expect(world.requests.filter(({ url }) => url.pathname.endsWith("access_tokens"))).toHaveLength(1);
    const cure = "Give the App 1 write access to discussions.";
    expect((await source.examine()).at(-1)).toMatchObject({ result: "problem", cure });
  });

  test("a workflow's token learns its login from GraphQL", async () => {
    const { world, read, send, find } = await stage();
    world.state.intercept = ({ url }) => url.pathname.endsWith("/user") && refuse(403);
    const id = world.post("Bug");
    await read();
    expect(await send(id)).toEqual(await find(id));
  });

  test.each([429, 503])("our own reply is not read as feedback while asking for our login gives %i", async (status) => {
    const { world, read, send, stored } = await stage();
    const id = world.post("Bug");
    await read();
    await send(id);
    world.state.intercept = ({ url }) =>
      url.pathname.endsWith("/user") && refuse(status, "Later", { "retry-after": "600" });
    expect((await read()).last.type).toBe("gap");
    world.state.intercept = undefined;
    expect((await read()).last.type).toBe("complete");
    expect([...stored.keys()]).toEqual([id]);
  });

  test("a token is examined, and nothing is posted", async () => {
    const { world, source } = await stage();
    expect((await source.examine()).map(({ result }) => result)).toEqual(["ok", "ok", "ok"]);
    Object.assign(world.state.settings, { private: true, visibility: "private" });
    expect((await source.examine()).at(-1).cure).toBe("Give the token in GITHUB_TOKEN the scope repo.");
    world.setAccess("denied");
    expect(await source.examine()).toMatchObject([{ result: "problem" }]);
    expect(world.requests.every(({ method }) => method === "GET")).toBe(true);
  });
});

test("only a signed webhook about this repository wakes the collector", async () => {
  const spare = await standIn(() => ({}));
  spare.close();
  const controller = new AbortController();
  const config = { webhook: { port: Number(new URL(spare.url).port) } };
  const { world, source } = await stage({}, { config, env: { GITHUB_WEBHOOK_SECRET: "s" }, signal: controller.signal });
  const wake = vi.fn();
  const listening = source.listen(wake);
  const payload = (action, full_name = "Acme/App") => JSON.stringify({ action, repository: { full_name } });
  async function deliver(body, secret = "s") {
    const signature = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    const headers = { "x-github-event": "issues", "x-hub-signature-256": signature };
    return (await fetch(spare.url, { method: "POST", headers, body })).status;
  }

  expect(await vi.waitFor(() => deliver(payload("opened"), "wrong"))).toBe(401);
  expect([await deliver("{"), await deliver(payload("opened", "a/b"))]).toEqual([400, 204]);
  await deliver(payload("opened"));
  await deliver(`payload=${encodeURIComponent(payload("deleted"))}`);
  expect([wake.mock.calls, world.requests]).toEqual([[[{ sweep: false }], [{ sweep: true }]], []]);
  await expect(source.listen(wake)).rejects.toMatchObject({ code: "port_unavailable" });
  controller.abort();
  await listening;
});

test("our own writes wake nothing, while comments on pull requests, reviews and releases do", async () => {
  const { world, source } = await stage({}, { config: { webhook: {} }, changesIssues: true });
  const withTrackerOff = reader(world, { config: { webhook: {} } }).source;
  world.env.GITHUB_WEBHOOK_SECRET = "s";
  const [us, them] = ["maintainer", "kim"].map((login) => ({ sender: { login } }));
  const deliveries = [
    ["issue_comment created", { ...us, comment: { body: `Accepted${MARKER}` } }, "ignored"],
    ["issue_comment edited", { ...us, comment: { body: `Merged${MARKER}` } }, "ignored"],
    ["issues opened", { ...us, issue: { body: `From chat${MARKER}` } }, "ignored"],
    ["issues labeled", us, "ignored"],
    ["issues closed", us, "ignored"],
    ["pull_request synchronize", us, "ignored"],
    ["issues closed", { ...them, issue: { body: `From chat${MARKER}` } }, "read"],
    ["issue_comment created", { ...us, comment: { body: "/hearsay help" }, issue: { pull_request: {} } }, "read"],
    ["pull_request synchronize", them, "read"],
    ["pull_request_review submitted", us, "read"],
    ["release deleted", them, "read"],
  ];
  for (const [name, about, receipt] of deliveries) {
    const [event, action] = name.split(" ");
    const body = Buffer.from(JSON.stringify({ action, repository: { full_name: "Acme/App" }, ...about }));
    const signature = `sha256=${createHmac("sha256", "s").update(body).digest("hex")}`;
    const headers = { "x-github-event": event, "x-hub-signature-256": signature };
    expect([name, await source.receive({ headers, body })]).toEqual([name, receipt]);
    if (event === "issues") expect([name, await withTrackerOff.receive({ headers, body })]).toEqual([name, "read"]);
  }
});
