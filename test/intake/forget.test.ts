import { expect, test } from "vitest";
import { forgetSignals } from "../../src/stages/intake/forgetting/forget.ts";
import { liftErasure } from "../../src/store/signals/erase.ts";
import { digest } from "../../src/system/ids.ts";
import { cli } from "../support/cli.ts";
import { testProject } from "../support/project.ts";
import { findTraces } from "../support/traces.ts";

const FIRST = {
  source: "forum",
  source_scope: "help",
  source_id: "1",
  source_url: "https://forum.example.com/u/user-zq7wombatling/1",
  author: "user-zq7wombatling",
  title: "Export crashes in Quokkaville",
  body: "It crashes when my xylophone invoices are exported on Tuesdays.",
  kind: "bug_candidate",
};
const EDITED = { ...FIRST, body: "It crashes when my marzipan ledger is exported at night." };
const ANSWER = { ...FIRST, source_id: "2", source_url: undefined, thread: "1", author: "user-b", title: "" };
const OTHERS = [
  { ...ANSWER, body: `> ${FIRST.body}\n\nSame here, user-zq7wombatling.` },
  { ...ANSWER, source_id: "3", thread: "3", body: "Login hangs, as @User-ZQ7WOMBATLING knows" },
];

test("an author is erased from every byte of the store, and stays so", async () => {
  const project = testProject({}, {}, { databaseUrl: "" });
  await project.importRows([FIRST, ...OTHERS]);
  await project.importRows([EDITED]);
  const { cluster_id } = (await project.call("signal list", {}))[0];
  const reason = `User-zq7wombatling says "my marzipan ledger is exported at night", which matters`;
  await project.call("triage", {
    cluster_id,
    decision: "investigate",
    reason,
    question: `About "${FIRST.title}": which OS?`,
  });
  await project.call("triage", {
    cluster_id,
    decision: "accept",
    reason: "Clear",
    acceptance: [`No more: ${FIRST.body}`],
  });
  const traces = ["marzipan", "quokkaville", "xylophone", "zq7wombatling"];
  const found = () => findTraces(project, new RegExp(traces.join("|")));
  // Another process has the store open, so closing ours does not remove the write-ahead log.
  const { db } = (await project.session().project()).store;
  expect(await found()).toEqual(traces);

  const { status, json } = await cli(project.dir, "signal", "forget", "--author", "User-ZQ7WOMBATLING", "--json");
  expect([status, json().forgotten]).toEqual([0, 1]);
  expect(await found()).toEqual([]);
  expect((await db.selectFrom("decisions").select("reason").orderBy("sequence").execute())[0].reason).toBe(
    `[erased] says "[erased]", which matters`,
  );
  expect(await project.call("cluster show", { cluster_id })).toMatchObject({ people: 1, status: "accepted" });

  const again = await project.importRows([FIRST, ...OTHERS, { ...FIRST, source: "chat", body: "More xylophone" }]);
  expect(again).toMatchObject({ created: 0, updated: 0 });
  expect(await found()).toEqual([]);
});

test("a forgotten signal comes back neither from its source nor under another id", async () => {
  const project = testProject();
  await project.importRows([FIRST]);
  const [{ signal_id }] = await project.call("signal list", {});
  await project.call("signal forget", { signal_ids: [signal_id.slice(0, 8)] });
  const { store } = await project.session().project();
  await liftErasure(store.db, { source: "forum", source_scope: "help" }, ["1"]);
  expect(await project.importRows([EDITED, { ...FIRST, source_scope: "renamed" }])).toMatchObject({ unchanged: 2 });
  expect(await findTraces(project, /zq7wombatling|quokkaville|xylophone|marzipan/)).toEqual([]);
  expect(await project.call("inbox", {})).toEqual([]);
  expect(await project.importRows([{ ...EDITED, source_id: "9" }])).toMatchObject({ created: 1 });
});

test("--source spares a namesake, a mistake erases nothing, and only an owner may forget", async () => {
  const project = testProject();
  await project.importRows([FIRST, { ...EDITED, source: "github" }]);
  const [{ signal_id }] = await project.call("signal list", {});
  const triager = { id: "agent:triager", roles: ["triager", "collector"] as const };
  await expect(project.call("signal forget", { signal_ids: [signal_id] }, triager)).rejects.toMatchObject({
    code: "forbidden",
  });
  for (const input of [{ signal_ids: [signal_id, "s-none"] }, { author: "nobody" }, { author: "unknown" }])
    await expect(project.call("signal forget", input)).rejects.toMatchObject({ code: "not_found" });
  await expect(project.call("signal forget", {})).rejects.toMatchObject({ code: "invalid_input" });
  expect(await project.call("signal forget", { author: FIRST.author, source: "forum" })).toMatchObject({
    forgotten: 1,
  });
  expect((await project.call("signal list", {})).map(({ author }) => author)).toEqual(["unknown", FIRST.author]);
});

test("labelling a forgotten signal does not let its text back in", async () => {
  const project = testProject();
  await project.importRows([FIRST]);
  const [{ signal_id }] = await project.call("signal list", {});
  const before = await project
    .call("signal forget", { signal_ids: [signal_id] })
    .then(() => project.call("signal list", {}));
  await project.call("signal label", { signal_id, kind: "bug_candidate" });
  await expect(project.call("signal unlabel", { signal_id })).rejects.toMatchObject({ code: "not_corrected" });
  expect(await project.importRows([EDITED])).toMatchObject({ unchanged: 1 });
  expect(await project.call("signal list", {})).toEqual(before);
});

test("later quotations are blanked in imports, edits and forms, and sending one again is no edit", async () => {
  const project = testProject();
  await project.importRows([FIRST, { ...ANSWER, body: "Me too" }]);
  await project.call("signal forget", { author: FIRST.author });
  const later = [
    { ...ANSWER, title: `Re: ${FIRST.title}`, body: `On Monday, user-zq7wombatling wrote:\n> ${FIRST.body}\n\nMe too` },
    {
      ...ANSWER,
      source: "chat",
      source_id: "5",
      thread: "5",
      body: `@user-zq7wombatling said "${FIRST.body}" and I agree`,
    },
    { source: "export", body: FIRST.body.toUpperCase() },
    { ...FIRST, source_id: "6", title: "", body: "My harpsichord teacher cannot open the ledger either" },
    { ...ANSWER, source_id: "7", thread: "6", body: "> harpsichord teacher cannot open the\n\nWhich one?" },
  ];
  expect(await project.importRows(later)).toMatchObject({ created: 2, updated: 1, unchanged: 2, rejected: [] });
  expect(await project.importRows(later)).toMatchObject({ unchanged: 5, rejected: [] });
  await project.call("intake", { body: `Like him: ${FIRST.body} Any cure?` });
  expect((await project.call("signal list", {})).map(({ verbatim_excerpt }) => verbatim_excerpt).sort()).toEqual([
    "",
    "> [erased]\n\nWhich one?",
    "Like him: [erased]. Any cure?",
    "On Monday, [erased] wrote:\n> [erased].\n\nMe too",
    '[erased] said "[erased]." and I agree',
  ]);
  expect(await findTraces(project, /zq7wombatling|quokkaville|xylophone|harpsichord/)).toEqual([]);
});

test("copies and quotations that are stored already go too, wherever they are", async () => {
  const project = testProject();
  const elsewhere = { source: "chat", source_id: "8", author: "user-c", body: `Seen on the forum: ${FIRST.body}` };
  const rows = [FIRST, { source: "export", source_id: "1", body: FIRST.body }, elsewhere];
  await project.importRows(rows);
  await project.importRows([{ ...elsewhere, source_updated_at: "2026-10-21T00:00:00Z", body: "Login hangs for me" }]);
  await project.importRows([{ source: "mail", source_id: "1", title: "Printing is slow", body: "Ten minutes a page" }]);
  const { cluster_id } = (await project.call("signal list", {})).at(-1) ?? {};
  await project.call("triage", { cluster_id: String(cluster_id), decision: "reject", reason: `Unlike: ${FIRST.body}` });
  expect(await project.call("signal forget", { author: FIRST.author })).toMatchObject({ forgotten: 2, unreached: [] });
  await project.importRows(rows);
  expect(await findTraces(project, /zq7wombatling|quokkaville|xylophone/)).toEqual([]);
});

test("what others wrote first, and the repository's template, stay theirs", async () => {
  const form = "Tick whichever Zircon flavour misbehaves, then paste your Zircon diagnostics underneath";
  const shared = "Replication halted whilst negotiating quorum with upstream peers";
  const project = testProject({}, { ".github/ISSUE_TEMPLATE/bug.md": form });
  const others = [
    { source: "forum", source_id: "0", author: "user-c", body: `Today: ${shared}` },
    { ...ANSWER, body: `> ${shared}\n\nYes` },
    { source: "forum", source_id: "9", author: "user-d", body: `${form}\n${shared}\nSame here` },
  ];
  await project.importRows([others[0], { ...FIRST, body: `${form}\n${shared}\n${FIRST.body}` }, others[1]]);
  await project.call("signal forget", { author: FIRST.author });
  await project.importRows(others);
  const kept = (await project.call("signal list", {})).map(({ verbatim_excerpt }) => verbatim_excerpt);
  expect(kept.filter(Boolean)).toEqual(others.map(({ body }) => body));
});

test("the hashes that format 25 kept still keep a text and an author out", async () => {
  const project = testProject();
  const { db } = (await project.session().project()).store;
  const hashes = [digest(["author", "user-x", ""]), digest(["text", FIRST.author, FIRST.title, FIRST.body])];
  await db
    .insertInto("forgotten")
    .values(hashes.map((fingerprint) => ({ fingerprint })))
    .execute();
  const rows = [FIRST, { ...ANSWER, source_id: "4", author: "User-X", body: "Hello" }, OTHERS[0]];
  expect(await project.importRows(rows)).toMatchObject({ created: 1, unchanged: 2 });
  expect(await findTraces(project, /zq7wombatling|xylophone/)).toEqual([]);
});

test.each([
  ["a quotation and a copy", [OTHERS[0], { ...FIRST, source_id: "8", source_url: undefined, author: undefined }], 2],
  ["an edit by the author", [EDITED, { ...ANSWER, body: `> ${EDITED.body}\n\nSame here` }], 1],
  ["a new post by the author", [{ ...EDITED, source_id: "9" }], 2],
])("others may write while forget searches, and %s from then goes too", async (_, rows, erased) => {
  const project = testProject();
  await project.importRows([FIRST, { ...ANSWER, body: "Login hangs" }]);
  const { store } = await project.session().project();
  const transaction: typeof store.transaction = async (work) => {
    await project.importRows(rows);
    return store.transaction(work);
  };
  expect(await forgetSignals({ ...store, transaction }, { signal_ids: [], author: FIRST.author }, [])).toHaveLength(
    erased,
  );
  const texts = ["signals", "signal_revisions"].map((table) => store.db.selectFrom(table).selectAll().execute());
  expect(JSON.stringify(await Promise.all(texts))).not.toMatch(/wombatling|xylophone|marzipan/i);
});
