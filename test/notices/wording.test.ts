import { expect, test } from "vitest";
import { findMergeBlocker } from "../../src/adapters/forges/checks.ts";
import { Config } from "../../src/core/config/config.ts";
import { readSituation } from "../../src/engine/notices/plan.ts";
import { wordMatters } from "../../src/engine/notices/wording.ts";
import { findForgeWait } from "../../src/stages/release/merge-pull.ts";
import { HOLE, PRINT, setUp, THEME } from "./project.ts";
import { report } from "./support.ts";

function issue(row: typeof THEME, source_scope = "acme/notes") {
  return { ...row, source: "gitea", source_scope, source_url: `https://forge.example/issues/${row.source_id}` };
}

test("an item links to its issue in a configured repository, with the comment to type unless it is about security", async () => {
  const { opened, call, idOf } = await setUp([issue(THEME), issue(HOLE), issue(PRINT, "eve/other")]);
  const sources = [{ kind: "gitea", url: "http://127.0.0.1:1", repo: "Acme/notes" }];
  async function places(tracker: string) {
    const project = { ...opened, config: Config.parse({ sources, autonomy: { tracker } }) };
    const { sections } = await wordMatters(project, "private", (await readSituation(project)).matters);
    const items = sections.flatMap((section) => section.items);
    return [THEME, HOLE, PRINT]
      .map((row) => items.find(({ title }) => title === row.title))
      .map((item) => `${item?.url} ${item?.command?.split(" ", 2).join(" ")}`);
  }
  const others = ["https://forge.example/issues/3 hearsay cluster", "null hearsay cluster"];
  expect(await places("auto")).toEqual(["https://forge.example/issues/1 /hearsay accept", ...others]);
  expect(await places("off")).toEqual(["https://forge.example/issues/1 hearsay cluster", ...others]);

  await call("triage", { cluster_id: await idOf(THEME), decision: "investigate", reason: "Which theme?" });
  expect(await places("auto")).toContain("https://forge.example/issues/1 /hearsay reply");
  const { assessment } = await opened.store.db.selectFrom("decisions").select("assessment").executeTakeFirstOrThrow();
  const byModel = { assessment: { ...assessment, drafted: { model: "small" } } };
  await opened.store.transaction((tx) => tx.updateTable("decisions").set(byModel).execute());
  expect(await places("auto")).toContain("https://forge.example/issues/1 hearsay outbox");
});

test("what is above the clearance links only into the project's repository, and never shows a public problem as critical", async () => {
  const hidden = (row: typeof THEME) => ({ ...row, visibility: "private" });
  const [lost, shown] = [report("4", "Data loss: sync deleted all my notes"), report("5", "Search ignores accents")];
  const rows = [issue(hidden(THEME)), issue(HOLE), issue(hidden(PRINT), "acme/customers"), hidden(lost), issue(shown)];
  const { opened, call, idOf } = await setUp(rows);
  const [theme, hole, print] = [await idOf(THEME), await idOf(HOLE), await idOf(PRINT)];
  await call("cluster merge", { cluster_id: await idOf(shown), others: [await idOf(lost)] });
  const { matters } = await readSituation(opened);
  const config = Config.parse({ forge: { kind: "gitea", url: "http://127.0.0.1:1", repo: "Acme/notes" } });
  const { sections } = await wordMatters({ ...opened, config }, "public", matters);
  const items = sections.flatMap(({ kind, items }) =>
    items.map(({ subject, title, url }) => `${kind} ${subject} ${title} ${url}`),
  );
  expect(items.sort()).toEqual(
    [
      `critical ${hole} null null`,
      "critical null null null",
      `decide ${theme} null https://forge.example/issues/1`,
      `decide ${print} null null`,
    ].sort(),
  );
});

test("a pull request needs a person after a failed check or a request for changes, and not while its checks run", () => {
  const needOf = (said: object) =>
    findForgeWait({ objection: findMergeBlocker({ reviews: [], required: ["ci"], checks: [], ...said }, []) })?.need;
  const checked = (state: string) => ({ checks: [{ name: "ci", state }] });
  const objected = { reviews: [{ by: "ada", verdict: "request_changes", isCurrent: true }] };
  expect([{}, checked("pending"), checked("failed"), objected].map(needOf)).toEqual([
    undefined,
    undefined,
    "merge",
    "merge",
  ]);
});
