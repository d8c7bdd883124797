import fc from "fast-check";
import { expect, test } from "vitest";
import { readChanges } from "../../../src/stages/lessons/history/changes.ts";
import { LineOwners } from "../../../src/stages/lessons/history/line-owners.ts";
import { readPatches } from "../../../src/stages/lessons/history/patches.ts";
import { Git } from "../../../src/system/git/git.ts";
import { commit, git, repository } from "../../support/repository.ts";

/** Beginnings that could be taken for the structure of a patch. */
const BEGINNINGS = ["", "-- a/", "++ b/", "@@ -1 +1 @@", "diff --git ", "\\ ", "\r", "é"];
const edit = fc.record({
  at: fc.nat(40),
  removed: fc.nat(3),
  added: fc.array(fc.constantFrom(...BEGINNINGS), { maxLength: 3 }),
});
const step = fc.record({
  edits: fc.array(edit, { maxLength: 3 }),
  rename: fc.constantFrom("", "", "é ", '"\t'),
  ending: fc.constantFrom("\n", "\n", ""),
});

test("every line has the owner that git blame names", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 7 }), async (steps) => {
    let written = 0;
    const lines = Array.from({ length: 40 }, () => `line number ${written++}`);
    let path = "a.js";
    const dir = repository({ [path]: `${lines.join("\n")}\n` });
    for (const { edits, rename, ending } of steps) {
      for (const { at, removed, added } of edits)
        lines.splice(at, removed, ...added.map((text) => `${text} new ${written++}`));
      commit(dir, { [path]: null, [rename + path]: lines.join("\n") + ending });
      path = rename + path;
    }

    const repo = new Git(dir);
    const ownership = new LineOwners<string>();
    const changes = await readChanges(repo, { from: null, to: await repo.commit("main"), truncated: false });
    for await (const { change, files } of readPatches(repo, changes)) ownership.apply(files, change.id);
    const blamed = git(dir, "blame", "--porcelain", "--", path).match(/^[\da-f]{40}(?= )/gm);
    expect(lines.flatMap((_, at) => [...ownership.ownersOf(path, [at + 1])])).toEqual(blamed);
  });
  await fc.assert(property, { seed: 7, numRuns: 15 });
});
