import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect } from "vitest";
import { packageFile } from "../../src/system/package-files.ts";
import { testProject } from "../support/project.ts";
import { newFile, reports } from "./support.ts";

export const HEARSAY = `hearsay() { "$NODE" "$CLI" --json "$@" | tr -d '\\n'; echo; }`;

/** Runs a script in the project, and gives the JSON that each `hearsay` in it printed. */
export function shell(cwd: string, script: string, wrapper: string[] = []) {
  const [program = "", ...args] = [...wrapper, "sh", "-ec", `${HEARSAY}\n${script}`];
  const env = { ...process.env, NODE: process.execPath, CLI: packageFile("dist/hearsay.mjs") };
  const { stdout, stderr, status } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  expect(status, stderr).toBe(0);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export async function stocked() {
  const project = testProject({}, {}, { databaseUrl: "" });
  await project.importRows(reports(0, 3));
  await (await project.session().project()).store.dropOldCopies();
  const more = newFile("more.json");
  writeFileSync(more, JSON.stringify(reports(3, 103, "It happens each time. ".repeat(200))));
  return { ...project, more };
}
