import { expect, test } from "vitest";
import { jsonLines, read } from "./read.ts";

const web_url = "https://git.example.com/Acme/apps/notes/-/issues/7";
const issue = { id: 907, iid: 7, title: "Sync fails", description: null, state: "opened", confidential: false };
const note = { noteable_type: "Issue", noteable_id: 907, noteable_iid: 7, body: "Same here" };

test("GitLab's issues and notes share a thread, and what is confidential or internal is private", async () => {
  const { items, skipped } = await read(
    jsonLines([
      { ...issue, web_url, author: { username: "ada", name: "Ada" }, labels: ["bug"] },
      { ...note, id: 1, author: { username: "project_5_bot_ab" } },
      { ...note, id: 2, internal: true },
      { ...note, id: 3, system: true },
      { ...note, id: 4, noteable_id: 1, noteable_iid: 1 },
      { ...issue, id: 908, iid: 8, confidential: true, Notes: [{ ...note, id: 5 }] },
      { iid: 9, title: "Mend sync", source_branch: "mend" },
    ]),
  );
  expect(items.map((item) => [item.source_scope, item.source_id, item.thread, item.visibility])).toEqual([
    ["acme/apps/notes", "7", "7", undefined],
    ["acme/apps/notes", "note-1", "7", undefined],
    ["acme/apps/notes", "note-2", "7", "private"],
    ["default", "note-4", "1", "private"],
    ["default", "8", "8", "private"],
    ["default", "note-5", "8", "private"],
  ]);
  expect(items.slice(0, 2)).toMatchObject([
    { source: "gitlab", author: "ada", labels: ["bug"], source_state: "open", source_url: web_url },
    { author_role: "bot", source_url: `${web_url}#note_1` },
  ]);
  expect(skipped).toBe(2);
});

test("a GitLab project export needs no ids", async () => {
  const notes = [1, 2].map((day) => ({
    note: "More",
    author_id: 3,
    author: { name: "Ada" },
    created_at: `2026-01-0${day}`,
  }));
  const row = { ...issue, id: undefined, author_id: 3, label_links: [{ label: { title: "bug" } }], notes };
  const { items } = await read(jsonLines([row]));
  expect(items).toMatchObject([{ author: "Ada", labels: ["bug"] }, { body: "More", thread: "7" }, { thread: "7" }]);
  expect(new Set(items.map(({ source_id }) => source_id)).size).toBe(3);
});

test("GitLab's CSV is in UTC", async () => {
  const header = "Title,Description,Issue ID,URL,State,Author,Author Username,Confidential,Created At (UTC)";
  const csv = `${header}\nSync fails,'- open it,7,${web_url},Closed,Ada L,ada,Yes,2026-12-10 09:00:00\n`;
  expect((await read(csv, { timezone: "Asia/Taipei" })).items).toMatchObject([
    { source_id: "7", body: "- open it", author: "ada", visibility: "private", created_at: "2026-12-10T09:00:00.000Z" },
  ]);
});

const [title, text, date] = ["Crashes", "On launch", "2026-12-10T02:00:00-07:00"];
const url = "https://itunes.apple.com/us/review?id=42&type=Purple%20Software";
const entry = {
  author: { name: { label: "ada" } },
  updated: { label: date },
  "im:rating": { label: "1" },
  "im:version": { label: "2.1" },
  id: { label: "5" },
  title: { label: title },
  content: { label: text },
  link: { attributes: { href: url } },
};
const attributes = { rating: 1, title, body: text, reviewerNickname: "ada", createdDate: date };
const links = { self: "https://api.appstoreconnect.apple.com/v1/apps/42/customerReviews" };
const versioned = { source_id: "5", source_scope: "42", environment: { app_version: "2.1" } };

test.each([
  [
    { data: [{ type: "customerReviews", id: "5", attributes }], links },
    { source_id: "5", source_scope: "42" },
  ],
  [{ feed: { entry: [{ "im:name": { label: "Notes" } }, entry] } }, versioned],
  [{ feed: { entry } }, versioned],
  [[{ id: "5", userName: "ada", version: "2.1", score: 1, title, text, url, updated: date }], versioned],
  [`,date,review,rating,isEdited,userName,title\n0,${date},${text},1,False,ada,${title}\n`, {}],
])("App Store reviews, form %#", async (file, own) => {
  const { rows } = await read(typeof file === "string" ? file : JSON.stringify(file));
  const review = { source: "app-store", title, body: text, author: "ada", labels: ["stars:1"] };
  expect(rows).toMatchObject([{ item: { ...review, created_at: "2026-12-10T09:00:00.000Z", ...own } }]);
});
