import { expect, test } from "vitest";
import { saysRealFix, saysUnfinished } from "../../../src/core/commit-messages.ts";
import { fileRole } from "../../../src/verify/file-role.ts";

test.each([
  "fix: keep the setting",
  "fix(export)!: quote commas",
  "Fixed a crash",
  "Fixes #50.",
  "[BUGFIX] Save the theme",
  "hotfix: login",
  "net/http: fix a leak",
  "APP-12 Fix login",
  "[APP-12] fix login",
  "🐛 Save the theme",
  ":bug: Save the theme",
  "BUG: wrong sum",
  "Bug 1234 - Save the theme",
  "修复登录失败",
  "【修复】导出乱码",
  "fix：导出乱码",
  "解决内存泄漏",
  "fix: trim whitespace in names",
  "fix: test runner crashes",
  "Fix/login (#12)",
])("%s is a fix", (subject) => expect(saysRealFix(subject)).toBe(true));

test.each([
  "Add a prefix",
  "Fixture for users",
  "fixtures: add users",
  "Support fixed-width fonts",
  "Fixed-point sums",
  "fixup! Add export",
  "feat: fix mode",
  "docs: fix a link",
  "Fix typo",
  "fix(deps): update zod",
  "fix: bump zod to 4.1",
  "Fix lint errors",
  "Fix the build",
  "Fix flaky tests",
  "修复错别字",
  "新增导出功能",
  'Revert "Fix login"',
  "Add a debug flag",
])("%s is no fix of behaviour", (subject) => expect(saysRealFix(subject)).toBe(false));

test("unfinished work is told from words like it", () => {
  expect(
    ["WIP", "wip: export", "[WIP] Export", "Export (wip)", "squash! Export", "DO NOT MERGE"].filter(
      (one) => !saysUnfinished(one),
    ),
  ).toEqual([]);
  expect(["Wipe the cache", "Add a WIP limit", "Do not merge empty clusters"].filter(saysUnfinished)).toEqual([]);
});

test.each([
  [
    "test",
    [
      "a/b_test.go",
      "spec/a_spec.rb",
      "src/test/java/A.java",
      "App.Tests/A.cs",
      "AppTests/A.swift",
      "a/test_b.py",
      "src/a.spec.tsx",
      "t/a.t",
    ],
  ],
  ["source", ["src/latest.ts", "src/contest/a.py", "lib/a.ex", "src/main/java/test/A.java", "bin/tool"]],
  ["other", ["package-lock.json", "go.mod", "vendor/a/b.go", ".github/a.js", "vite.config.ts"]],
  ["docs", ["README.md", "docs/conf.py"]],
])("paths of %s", (role, paths) => expect(paths.filter((path) => fileRole(path) !== role)).toEqual([]));
