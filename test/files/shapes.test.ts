import { describe, expect, it } from "vitest";
import { jsonLines, read } from "./read.ts";

describe("plain rows", () => {
  it("leave out what they do not say", async () => {
    const { items } = await read('{"text": "Slow"}');
    expect(items).toStrictEqual([{ source: "file", source_scope: "default", title: "", body: "Slow" }]);
  });

  it("take aliases, and the flags only where they name no source", async () => {
    const row = { ID: 0, Subject: "T", message: "B", user: { name: "ann" }, Kind: "Feature request", tags: "a, b" };
    const { items } = await read(jsonLines([row, { source: "mail", body: "B" }]), { source: "forum", scope: "help" });
    expect(items).toMatchObject([
      { source: "forum", source_id: "0", title: "T", author: "ann", kind: "feature_request", labels: ["a", "b"] },
      { source: "mail", source_scope: "help" },
    ]);
  });

  it("are rejected for a label or a date that would be lost", async () => {
    const { rejected } = await read("text,kind,date\na,bgu,\nb,,soon\n");
    expect(rejected.join("\n")).toMatch(/^f:2: kind "bgu".*bug_candidate.*\nf:3: created_at "soon" is not a date/);
  });

  it("stay plain when they only link to GitHub", async () => {
    const { items } = await read(jsonLines([{ id: 1, text: "B", url: "https://github.com/o/n/pull/2" }]));
    expect(items).toMatchObject([{ source: "file", source_id: "1" }]);
  });
});

it("a signal record keeps its own fields", async () => {
  const own = { signal_id: "s-1", source: "discord", source_id: "9", cluster_id: "c-1", status: "triaged" };
  const judged = { kind: "bug_candidate", relevance: "relevant", reproduction: "blocked", evidence: ["a", { b: 1 }] };
  const vague = { source_url: null, source_updated_at: "unknown", environment: { os: "iOS", app_version: "unknown" } };
  const { items } = await read(JSON.stringify({ ...own, ...judged, ...vague, verbatim_excerpt: "B" }, null, 2));
  expect(items).toMatchObject([{ ...own, ...judged, body: "B", environment: { os: "iOS" } }]);
});

describe("GitHub", () => {
  const web = "https://github.com/Acme/App/issues/7";
  const api = "https://api.github.com/repos/Acme/App/issues/7";
  const at = "2026-10-20T01:00:00Z";
  const text = { title: "T", body: "B" };
  const issue = { ...text, id: 99, number: 7, url: api, html_url: web, state: "open", created_at: at };
  const comment = { id: 55, issue_url: api, html_url: `${web}#issuecomment-55`, body: "C", created_at: at };

  it("gives REST and gh dumps the same identity", async () => {
    const rest = await read(
      JSON.stringify([
        { ...issue, user: { login: "ci[bot]", type: "Bot" }, labels: [{ name: "bug" }], comments: 1 },
        { ...comment, user: { login: "ann" }, author_association: "MEMBER" },
      ]),
    );
    const nested = { id: "IC_x", url: comment.html_url, body: "C", createdAt: at, authorAssociation: "MEMBER" };
    const listed = { ...text, id: "I_x", number: 7, url: web, state: "OPEN", createdAt: at, labels: [{ name: "bug" }] };
    const comments = [{ ...nested, author: { login: "ann" } }];
    const gh = await read(JSON.stringify([{ ...listed, author: { login: "app/ci", is_bot: true }, comments }]));
    expect(rest.items).toMatchObject([
      { source: "github", source_scope: "acme/app", source_id: "7", author_role: "bot", labels: ["bug"] },
      { source: "github", source_scope: "acme/app", source_id: "comment-55", thread: "7", author_role: "staff" },
    ]);
    expect(gh.items).toMatchObject(rest.items);
    expect(gh.items[0]).not.toHaveProperty("visibility");
  });

  it("skips pull requests, their comments and items with no text", async () => {
    const onPull = { ...comment, html_url: "https://github.com/Acme/App/pull/7#issuecomment-55" };
    const rows = [{ ...issue, pull_request: {} }, onPull, { ...comment, body: "" }, { ...issue, body: null }];
    expect(await read(JSON.stringify(rows))).toMatchObject({ bodies: [""], skipped: 3, rejected: [] });
  });

  it("reads a list of only numbers and titles", async () => {
    const { items } = await read('[{"number": 7, "title": "T"}]', { scope: "Acme/App" });
    expect(items).toMatchObject([{ source: "github", source_scope: "acme/app", source_id: "7", title: "T" }]);
  });

  it("does not take an error reply for feedback", async () => {
    const { rows } = await read('{"message": "Not Found", "documentation_url": "https://docs.github.com/rest"}');
    expect(rows).toMatchObject([{ type: "rejected" }]);
  });
});
