import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, invalid, messageOf } from "../../core/errors.ts";
import { type Git, splitOnNul } from "../../system/git/git.ts";

/** The project's files, on disk or at a commit. Paths are from the repository's root. */
export interface FileSource {
  /** Added to a path in messages: empty, or " at 1a2b3c4d". */
  label: string;
  list(folder: string): Promise<string[]>;
  /** In the order asked. A file that is not there is undefined. */
  read(paths: readonly string[]): Promise<Array<Buffer | undefined>>;
}

const FILES_AT_ONCE = 64;
const ABSENT = ["ENOENT", "ENOTDIR", "EISDIR"];

export function filesOnDisk(root: string): FileSource {
  const absent = (path: string) => (error: unknown) => {
    if (ABSENT.includes(codeOf(error) ?? "")) return undefined;
    throw invalid("unreadable_file", `${path} cannot be read: ${messageOf(error)}`, "Check its permissions.");
  };
  return {
    label: "",
    async list(folder) {
      const names = (await readdir(join(root, folder), { recursive: true }).catch(absent(folder))) ?? [];
      return names.map((name) => `${folder}/${name}`).sort();
    },
    async read(paths) {
      const contents: Array<Buffer | undefined> = [];
      for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
        const batch = paths.slice(start, start + FILES_AT_ONCE);
        contents.push(...(await Promise.all(batch.map((path) => readFile(join(root, path)).catch(absent(path))))));
      }
      return contents;
    },
  };
}

export function filesAt(git: Git, commit: string): FileSource {
  return {
    label: ` at ${commit.slice(0, 8)}`,
    list: (folder) => git.listFiles(commit, folder),
    async read(paths) {
      if (paths.length === 0) return [];
      const entries = splitOnNul(await git.run(["ls-tree", "-r", "-z", "--full-tree", commit]));
      const blobs = new Map(
        entries.flatMap((entry) =>
          entry.includes(" blob ") ? [[entry.slice(entry.indexOf("\t") + 1), entry.split(/\s/)[2]] as const] : [],
        ),
      );
      const wanted = paths.flatMap((path) => blobs.get(path) ?? []);
      const output = await git.bytes(["cat-file", "--batch"], { input: wanted.map((blob) => `${blob}\n`).join("") });
      let at = 0;
      return paths.map((path) => {
        if (!blobs.has(path)) return undefined;
        const start = output.indexOf("\n", at) + 1;
        const size = Number(output.toString("latin1", at, start).split(" ")[2]);
        at = start + size + 1;
        return output.subarray(start, start + size);
      });
    },
  };
}
