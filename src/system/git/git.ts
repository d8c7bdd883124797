import { execFile, spawn } from "node:child_process";
import { userInfo } from "node:os";
import { broken, codeOf, type HearsayError, invalid } from "../../core/errors.ts";
import type { GitIdentity } from "../../core/roles.ts";
import { lastLines } from "../../core/text.ts";
import { withoutDatabase } from "../environment.ts";

const OUTPUT_LIMIT = 512 * 1024 * 1024;
const STDERR_LIMIT = 8192;
// Inside a git hook these point at the hook's repository, whatever the working folder.
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|PREFIX|NAMESPACE)$/;

export interface GitOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
}

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
}

export interface FileChange {
  path: string;
  /** A rename is a deletion and an addition, so that both paths count. */
  change: "added" | "modified" | "deleted";
}

/** Git in one folder. Arguments never pass through a shell. */
export class Git {
  readonly dir: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(dir: string, env: NodeJS.ProcessEnv = {}) {
    this.dir = dir;
    this.#env = env;
  }

  /** Runs a command without throwing when it fails. It is for commands such as `merge-base --is-ancestor`. */
  try(args: readonly string[], { input, env }: GitOptions = {}): Promise<GitResult> {
    const options = {
      cwd: this.dir,
      env: this.#environment(env),
      encoding: "buffer",
      maxBuffer: OUTPUT_LIMIT,
    } as const;
    return new Promise((resolve, reject) => {
      const child = execFile("git", ["--literal-pathspecs", ...args], options, (error, stdout, stderr) => {
        if (codeOf(error) !== "ENOENT") resolve({ ok: !error, stdout, stderr: stderr.toString() });
        else reject(gitMissingError(this.dir));
      });
      child.stdin?.on("error", () => {}).end(input);
    });
  }

  async bytes(args: readonly string[], options?: GitOptions): Promise<Buffer> {
    const { ok, stdout, stderr } = await this.try(args, options);
    if (ok) return stdout;
    throw gitFailedError(args, stderr);
  }

  /** Streams a command's output, however large. Git is killed when the reader stops or `signal` aborts. */
  async *stream(args: readonly string[], options: GitOptions & { signal?: AbortSignal } = {}): AsyncGenerator<Buffer> {
    const { input, env, signal } = options;
    signal?.throwIfAborted();
    const child = spawn("git", ["--literal-pathspecs", ...args], {
      cwd: this.dir,
      env: this.#environment(env),
      signal,
    });
    let stderr = "";
    child.stderr.on("data", (text) => {
      stderr = `${stderr}${text}`.slice(-STDERR_LIMIT);
    });
    const ending = new Promise<HearsayError | undefined>((resolve) => {
      child.on("error", () => resolve(gitMissingError(this.dir)));
      child.once("close", (code) => resolve(code === 0 ? undefined : gitFailedError(args, stderr)));
    });
    child.stdin.on("error", () => {}).end(input);
    try {
      yield* child.stdout;
      const fault = await ending;
      signal?.throwIfAborted();
      if (fault) throw fault;
    } finally {
      child.kill();
    }
  }

  /** The command's output, without its final newline. */
  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, "");
  }

  /** Like `run`, but undefined when the command fails. */
  async ask(args: readonly string[]): Promise<string | undefined> {
    const { ok, stdout } = await this.try(args);
    return ok ? stdout.toString().replace(/\n$/, "") : undefined;
  }

  findCommit(revision: string): Promise<string | undefined> {
    return this.ask(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  }

  async commit(revision: string): Promise<string> {
    const commit = await this.findCommit(revision);
    if (commit) return commit;
    throw invalid(
      "unknown_revision",
      `${revision} is not a commit in ${this.dir}.`,
      "Name a branch, tag or commit. In a shallow clone, run `git fetch --unshallow` first.",
    );
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    return (await this.try(["merge-base", "--is-ancestor", ancestor, descendant])).ok;
  }

  /** A file's text at a commit, or undefined when it has no such file. */
  async readFile(commit: string, path: string): Promise<string | undefined> {
    const { ok, stdout } = await this.try(["cat-file", "blob", `${commit}:${path}`]);
    return ok ? stdout.toString() : undefined;
  }

  async listFiles(commit: string, ...under: string[]): Promise<string[]> {
    return splitOnNul(await this.run(["ls-tree", "-r", "-z", "--name-only", "--full-tree", commit, "--", ...under]));
  }

  async changes(base: string, head: string): Promise<FileChange[]> {
    const fields = splitOnNul(await this.run(["diff-tree", "-r", "-z", "--no-renames", "--name-status", base, head]));
    const changes: FileChange[] = [];
    for (let index = 0; index < fields.length; index += 2) {
      const [letter, path = ""] = fields.slice(index, index + 2);
      changes.push({ path, change: letter === "A" ? "added" : letter === "D" ? "deleted" : "modified" });
    }
    return changes;
  }

  diff(base: string, head: string, ...paths: string[]): Promise<string> {
    return this.run(["diff-tree", "-r", "-p", "--find-renames", base, head, "--", ...paths]);
  }

  /** The top of the work tree, or undefined outside one. */
  root(): Promise<string | undefined> {
    return this.ask(["rev-parse", "--show-toplevel"]);
  }

  /** The configured name and e-mail address, or the login name when git has none. */
  async identity(): Promise<GitIdentity> {
    const ident = await this.ask(["-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT"]);
    const [, name, email = ""] = ident?.match(/^(.*) <(.*)>/) ?? [];
    return { name: name ?? loginName(), email };
  }

  #environment(extra?: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
    const inherited = Object.entries(withoutDatabase()).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
    return { ...Object.fromEntries(inherited), LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", ...this.#env, ...extra };
  }
}

function gitMissingError(dir: string): HearsayError {
  return broken("git_missing", `git could not be started in ${dir}.`, "Install git and put it on PATH.");
}

function gitFailedError(args: readonly string[], stderr: string): HearsayError {
  const command = args.find((arg, index) => arg !== "-c" && args[index - 1] !== "-c");
  return broken(
    "git_failed",
    `git ${command} failed: ${lastLines(stderr, 5)}`,
    "Mend what git reports, then try again.",
  );
}

export function splitOnNul(text: string): string[] {
  return text.split("\0").filter((field) => field !== "");
}

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return `uid-${process.getuid?.()}`;
  }
}
