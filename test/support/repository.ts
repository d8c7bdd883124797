import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** File contents by path; null deletes. */
export type Files = Record<string, string | Uint8Array | null>;

/** A new, empty folder, which is removed when the run ends. */
export const folder = () => mkdtempSync(join(tmpdir(), "t-"));

const run = (cwd: string, program: string, args: string[]) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();

export const git = (dir: string, ...args: string[]) => run(dir, "git", args);

export function write(dir: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const file = join(dir, name);
    mkdirSync(dirname(file), { recursive: true });
    if (content === null) rmSync(file);
    else writeFileSync(file, content);
  }
}

/** Writes the files, commits everything, and returns the commit's id. */
export function commit(dir: string, files: Files, message = "Change") {
  write(dir, files);
  // One shell is cheaper to start than three gits; git-through-launcher.ts says why.
  const script = 'git add --all && git commit --quiet --allow-empty --message "$0" && git rev-parse HEAD';
  return run(dir, "sh", ["-c", script, message]);
}

export function copyFolder(source: string, target = folder()) {
  cpSync(source, target, { recursive: true });
  return target;
}

let emptyRepository: string | undefined;
/** The repositories that were made so far, untouched, by their files. */
const originals = new Map<string, string>();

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
  const key = JSON.stringify(files);
  const original = originals.get(key);
  if (original) return copyFolder(original);
  emptyRepository ??= createEmptyRepository();
  const dir = copyFolder(emptyRepository);
  commit(dir, files, "Start");
  originals.set(key, copyFolder(dir));
  return dir;
}
