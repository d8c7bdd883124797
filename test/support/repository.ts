import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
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

function commitAll(dir: string, files: Files, message: string) {
  write(dir, files);
  git(dir, "add", "--all");
  git(dir, "commit", "--quiet", "--allow-empty", "--message", message);
}

/** Writes the files, commits everything, and returns the commit's id. */
export function commit(dir: string, files: Files, message = "Change") {
  commitAll(dir, files, message);
  return git(dir, "rev-parse", "HEAD");
}

export function copyFolder(source: string, target = folder()) {
  cpSync(source, target, { recursive: true });
  return target;
}

let emptyRepository: string | undefined;

function createEmptyRepository() {
  const dir = folder();
  // Git's own template would add a dozen sample hooks to every copy.
  git(dir, "init", "--quiet", "--initial-branch", "main", "--template=");
  git(dir, "config", "user.name", "Maintainer");
  git(dir, "config", "user.email", "maintainer@example.com");
  git(dir, "config", "maintenance.auto", "false");
  return dir;
}

/** A real repository with one commit on main. */
export function repository(files: Files = {}) {
  emptyRepository ??= createEmptyRepository();
  const dir = copyFolder(emptyRepository);
  commitAll(dir, files, "Start");
  return dir;
}
