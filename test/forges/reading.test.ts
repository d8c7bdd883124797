import { expect, test } from "vitest";
import { findMergeBlocker } from "../../src/adapters/forges/checks.ts";
import { parseClosedIssueNumbers } from "../../src/adapters/forges/closing-words.ts";
import { createForge } from "../../src/adapters/forges/index.ts";
import { realSurroundings } from "../../src/adapters/sources/configured.ts";
import { parseConfig } from "../../src/system/settings.ts";
import { git, repository } from "../support/repository.ts";
import { githubStandIn, REPO, TOKEN } from "./github-stand-in.ts";

test.each([
  ["Fixes #1, closes: #2\n> RESOLVED Acme/Slugs#3", [1, 2, 3]],
  ["fix https://git.example.test/sub/acme/slugs/issues/4", [4]],
  ["See #1, prefixes #2, fixes other/slugs#3, fixes notacme/slugs#4", []],
  ["`fixes #1` <!-- fixes #2 -->\n```\nfixes #3\n```\nfixes #4", [4]],
])("%j closes %j", (text, numbers) => expect(parseClosedIssueNumbers(text, REPO)).toEqual(numbers));

test.each([
  ["ci / test (push)", null],
  ["ci / t*(push)", null],
  ["ci / *", "ci / lint (failed)"],
  ["ci / test", "ci / test (absent)"],
])("the required check %s", (wanted, unmet) => {
  const checks = [
    { name: "ci / test (push)", state: "passed" },
    { name: "ci / lint", state: "failed" },
  ] as const;
  expect(findMergeBlocker({ reviews: [], required: [], checks }, [wanted])).toBe(
    unmet && `required checks have not passed: ${unmet}`,
  );
});

test("a fork's branch is not ours, and only merges into the target are listed", async ({ signal }) => {
  const hub = await githubStandIn();
  const dir = repository();
  const before = git(dir, "rev-parse", "main");
  git(dir, "commit", "--allow-empty", "--message", "Closes #8");
  git(dir, "push", hub.bare, "main~:refs/heads/main", "main:topic");
  const pull = { head: "topic", base: "main", state: "closed", body: "Fixes #5", fork: true };
  hub.pulls = [pull, pull, { ...pull, base: "next" }].map((each, index) => ({ ...each, number: index + 1 }));
  const landed = hub.squash(1, "Squashed");
  hub.squash(3, "Elsewhere");

  const settings = JSON.stringify({ forge: { kind: "github", repo: REPO, api_url: hub.api_url } });
  const surroundings = { ...realSurroundings(dir, signal), env: { GITHUB_TOKEN: TOKEN } };
  const forge = createForge({ config: parseConfig("test", settings) }, surroundings);
  expect(await forge.findPull("topic", "2000-01-01")).toBeUndefined();
  expect(await forge.mergedPulls("2000-01-01")).toMatchObject([{ number: 1, before, landed, closes: [5, 8] }]);
  expect(await forge.mergedPulls("2999-01-01")).toEqual([]);
});

test("an unknown forge is refused with the kinds that exist", () => {
  expect(() => parseConfig("test", "forge: {kind: gitlab}")).toThrow("forge.kind: expected git, github or gitea");
});
