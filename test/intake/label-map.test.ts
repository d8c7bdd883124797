import { expect, test } from "vitest";
import { testProject } from "../support/project.ts";
import { write } from "../support/repository.ts";

const ROWS = [
  ...["sidebar", "toolbar", "header"].map((part) => ({
    source_id: part,
    body: `The ${part} is purple`,
    labels: ["Type: Oops"],
  })),
  { source_id: "footer", body: "The footer is purple" },
  { source_id: "ad", body: "Cheap watches, no errors here", labels: ["junk"] },
  { source_id: "both", body: "Sorting", labels: ["type:oops", "wish"] },
  { source_id: "hole", body: "The admin page opens", labels: ["sec"], visibility: "public" },
];
const LABELS = { "type/oops": "bug", wish: "feature", Junk: "irrelevant", sec: "security" };

test("a map written after the import teaches, a correction outranks it, and removing it undoes it", async () => {
  const project = testProject();
  const seen = async () =>
    Object.fromEntries((await project.call("signal list", {})).map((each) => [each.source_id, each]));
  await project.importRows(ROWS);
  expect((await seen()).footer.kind).toBe("other");

  write(project.dir, { "hearsay.yaml": JSON.stringify({ labels: LABELS }) });
  await project.call("run", {});
  expect(await seen()).toMatchObject({
    sidebar: { kind: "bug_candidate", labelled_by: "person" },
    footer: { kind: "bug_candidate", labelled_by: "classifier" },
    ad: { relevance: "irrelevant", cluster_id: null },
    both: { labelled_by: "classifier" },
    hole: { critical: "security", visibility: "private" },
  });

  await project.call("signal label", { signal_id: (await seen()).header.signal_id, kind: "question" });
  await project.importRows([{ ...ROWS[1], labels: ["wish"] }]);
  expect(await seen()).toMatchObject({ header: { kind: "question" }, toolbar: { kind: "feature_request" } });

  write(project.dir, { "hearsay.yaml": "{}" });
  await project.call("run", {});
  expect(await seen()).toMatchObject({ header: { kind: "question" }, sidebar: { labelled_by: "classifier" } });
});

test("two spellings of one label may not mean different things", async () => {
  const project = testProject({ labels: { "Type: Bug": "bug", "type:bug": "question" } });
  await expect(project.importRows(ROWS)).rejects.toThrow(/the same label/);
});
