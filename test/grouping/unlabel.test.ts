import { expect, test } from "vitest";
import type { InputOf } from "../../src/operations/index.ts";
import { perform } from "../../src/operations/index.ts";
import { loadClassifier } from "../../src/stages/screening/learning.ts";
import { testProject } from "../support/project.ts";

const NOISE = { kind: "other", relevance: "irrelevant" } as const;
const TEXTS = {
  theme: "The dark theme is gone after a restart, and the app crashes with an error when I pick it again",
  invoice: "Exporting invoices fails with an error and gives an empty spreadsheet",
  sound: "The notification sound is broken: it plays twice on bluetooth headphones",
  thanks: "thanks!",
};
const post = (source_id: string, body: string, rest: object = {}) => ({
  source: "forum",
  source_id,
  body,
  author: `user-${source_id}`,
  created_at: "2026-10-01T10:00:00Z",
  visibility: "public",
  ...rest,
});

async function imported(...rows: object[]) {
  const { session, importRows } = testProject();
  await importRows(rows);
  const opened = session();
  const project = await opened.project();
  const { db } = project.store;
  const call: ReturnType<typeof testProject>["call"] = (name, input) => perform(opened, name, input);
  const signal = (id: string) =>
    db.selectFrom("signals").selectAll().where("source_id", "=", id).executeTakeFirstOrThrow();
  const home = async (id: string) => String((await signal(id)).cluster_id);
  return {
    project,
    call,
    importRows,
    signal,
    home,
    problem: async (id: string) => call("cluster show", { cluster_id: await home(id) }),
    label: async (id: string, label: Omit<InputOf<"signal label">, "signal_id"> = NOISE) =>
      call("signal label", { signal_id: (await signal(id)).signal_id, ...label }),
    undo: async (id: string) => call("signal unlabel", { signal_id: (await signal(id)).signal_id }),
    decide: async (id: string, decision: InputOf<"triage">["decision"], rest: object = {}) =>
      call("triage", { cluster_id: await home(id), decision, reason: "So decided.", ...rest }),
    /** All but the outbox, the history, which grows, and the scores of similar reports, which indexing computes anew. */
    async everything() {
      const tables = ["clusters", "decisions", "tasks", "signal_labels"] as const;
      const rows = await Promise.all(tables.map((table) => db.selectFrom(table).selectAll().execute()));
      const signals = (await call("signal list", {})).map(({ similar, ...rest }) => rest);
      return [new Set(signals), ...rows.map((table) => new Set<object>(table))];
    },
  };
}

test.each([
  ["defer", { review_on: "2027-01-31" }, "deferred"],
  ["investigate", { question: "Which version?" }, "needs_evidence"],
] as const)("undoing noise restores a problem after `%s`, and records both moves", async (decision, rest, status) => {
  const { decide, everything, label, undo, problem } = await imported(post("1", TEXTS.theme));
  await decide("1", decision, rest);
  const before = await everything();
  await label("1");
  await undo("1");
  expect(await everything()).toEqual(before);
  expect((await problem("1")).history.slice(-2)).toMatchObject([
    { from: status, to: "closed" },
    { from: "closed", to: status },
  ]);
});

test("labelling noise as relevant restores the kind and the problem", async () => {
  const { decide, label, problem } = await imported(post("1", TEXTS.theme, { kind: "feature_request" }));
  await decide("1", "defer");
  const { cluster_id } = await problem("1");
  await label("1");
  const restored = { cluster_id, status: "deferred", kind: "feature_request" };
  expect(await label("1", { relevance: "relevant" })).toMatchObject(restored);
});

test("noise that was labelled twice gets its earlier kind back too", async () => {
  const { label } = await imported(post("1", TEXTS.theme));
  await label("1", { kind: "question" });
  await label("1");
  await label("1");
  expect(await label("1", { relevance: "relevant" })).toMatchObject({ kind: "question" });
});

test("a withdrawn question stays withdrawn", async () => {
  const { call, decide, label, project, undo } = await imported(post("1", TEXTS.theme));
  await decide("1", "investigate", { question: "Which version?" });
  await call("outbox approve", { all: true });
  await label("1");
  await undo("1");
  expect(await project.store.db.selectFrom("outbox").select("status").execute()).toEqual([{ status: "cancelled" }]);
});

test("a merge, a closing and an edit that came in between stand", async () => {
  const rows = [post("1", TEXTS.theme), post("2", TEXTS.theme), post("3", TEXTS.invoice), post("4", TEXTS.sound)];
  const { call, decide, home, importRows, label, undo } = await imported(...rows);
  const [theme, invoice, sound] = [await home("1"), await home("3"), await home("4")];
  await label("1");
  await call("cluster merge", { cluster_id: invoice, others: [theme] });
  expect((await undo("1")).cluster_id).toBe(invoice);
  await call("cluster undo", { cluster_id: invoice });
  expect([await home("1"), await home("2")]).toEqual([theme, theme]);

  await decide("4", "accept", { acceptance: ["It plays once."] });
  await label("4");
  await call("cluster close", { cluster_id: sound, as: "duplicate", reason: "Known." });
  expect(await undo("4")).toMatchObject({ cluster_id: sound, status: "closed" });

  await label("3");
  await importRows([post("3", "Please add an option to export invoices as PDF, it would be a great feature")]);
  expect(await undo("3")).toMatchObject({ cluster_id: invoice, status: "clustered", kind: "feature_request" });
});

test.each([3])("labels that are undone in any order leave everything as it was (seed %i)", async (seed) => {
  let state = seed * 7919;
  const pick = <Item>(items: readonly Item[]): Item => {
    state = (state * 48_271) % 2_147_483_647;
    return items[state % items.length] as Item;
  };
  const chat = { source: "slack", source_scope: "help" };
  const { decide, everything, label, undo, project } = await imported(
    post("1", TEXTS.theme, { kind: "bug_candidate" }),
    post("2", TEXTS.theme),
    post("3", TEXTS.invoice),
    post("4", TEXTS.sound, chat),
    post("5", "Same here, it fails for me too", { ...chat, thread: "4", created_at: "2026-10-01T10:01:00Z" }),
    post("6", TEXTS.thanks),
  );
  await decide("1", "investigate", { question: "Which version?" });
  await decide("3", "accept", { acceptance: ["It has rows."] });
  await decide("4", "defer", { review_at_people: 5 });
  const before = [await everything(), await loadClassifier(project).then(({ kind, relevance }) => [kind, relevance])];

  const pending = ["1", "2", "3", "4", "5", "6", pick(["1", "4", "6"]), pick(["2", "3", "6"])];
  for (const id of pending) await label(id, pick([NOISE, NOISE, { kind: "question", relevance: "relevant" } as const]));
  while (pending.length > 0) await undo(String(pending.splice(pending.indexOf(pick(pending)), 1)[0]));
  const learnt = await loadClassifier(project).then(({ kind, relevance }) => [kind, relevance]);
  expect([await everything(), learnt]).toEqual(before);
});
