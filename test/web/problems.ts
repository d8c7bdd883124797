import type { Page } from "playwright-core";
import { expect } from "vitest";
import { expectAccessible } from "../support/browser.ts";
import { type TestProject, testProject } from "../support/project.ts";
import { serveProject } from "../support/server.ts";

export const HOSTILE = '<img src="/x" onerror="document.title=1"> [a](javascript:alert(1))';

/** A whole record, so that its problem is the one named here. */
export function report(problem: string, number: number, title: string, fields: object = {}) {
  return {
    signal_id: `s-${problem}-${number}`,
    cluster_id: `c-${problem}`,
    source: "forum",
    source_scope: "help",
    source_id: `${problem}-${number}`,
    author: `user-${number}`,
    title,
    verbatim_excerpt: `${title}, and it happens each time.`,
    kind: "bug_candidate",
    relevance: "relevant",
    status: "clustered",
    created_at: "2026-10-19T09:00:00Z",
    ...fields,
  };
}

export function reports(problem: string, people: number, title: string) {
  return Array.from({ length: people }, (_, number) => report(problem, number, title));
}

export async function servedProblems(rows: object[]) {
  const project: TestProject = testProject();
  await project.importRows(rows);
  const show = (cluster_id: string) => project.call("cluster show", { cluster_id });
  return { ...project, show, served: await serveProject(project.dir) };
}

/** Passes axe in both themes, keeps hostile text as text, and does not scroll sideways on a phone. */
export async function expectSound(page: Page) {
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 800 });
  await expectAccessible(page);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(390);
  expect(await page.locator("main img, a[href^=javascript]").count()).toBe(0);
  await page.setViewportSize({ width: 1440, height: 900 });
}
