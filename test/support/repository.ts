import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** File contents by path; null deletes. */
export type Files = Record<string, string | Uint8Array | null>;

export const folder = () => mkdtempSync(join(tmpdir(), "t-"));

export const git = (dir: string, ...args: string[]) =>
  execFileSync("git", args, { cwd: dir, encoding: "utf8", stdio: "pipe" }).trim();

export function write(dir: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const file = join(dir, name);
    mkdirSync(dirname(file), { recursive: true });
    if (content === null) rmSync(file);
    else writeFileSync(file, content);
  }
}

export function commit(dir: string, files: Files, message = "Change") {
  write(dir, files);
  git(dir, "add", "--all");
  git(dir, "commit", "--quiet", "--allow-empty", "--message", message);
  return git(dir, "rev-parse", "HEAD");
}

/** A real repository with one commit on main. */
export function repository(files: Files = {}) {
  const dir = folder();
  git(dir, "init", "--quiet", "--initial-branch", "main");
  git(dir, "config", "user.name", "Maintainer");
  git(dir, "config", "user.email", "maintainer@example.com");
  commit(dir, files, "Start");
  return dir;
}
