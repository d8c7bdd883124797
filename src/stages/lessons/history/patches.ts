import { devNull } from "node:os";
import { DiffReader } from "../../../core/parse/diff.ts";
import type { Git } from "../../../system/git/git.ts";
import type { Change } from "./changes.ts";
import { FileDiff } from "./file-diff.ts";
import { splitRecords } from "./split.ts";

const LINE_LIMIT = 16 * 1024;
/** Past this many lines of source in one patch, lines are counted but not tracked one by one, to bound memory. */
const MAX_TRACKED_LINES = 200_000;

// `diff-tree` is `git log -p` without the user's settings for display. These are the ones that it still reads.
const SETTINGS = ["core.bigFileThreshold=2m", `core.attributesFile=${devNull}`, "core.quotePath=true"];
const EACH_COMMIT = ["--stdin", "--always", "--root", "-r"];
const PATCH_FORMAT = ["-p", "-U0", "-M", "-l1000", "--full-index", "--indent-heuristic"];

export interface Patch {
  change: Change;
  files: FileDiff[];
}

/** Each change against its first parent, in order, from one git process. Only one patch is in memory at a time. */
export async function* readPatches(git: Git, changes: readonly Change[], signal?: AbortSignal): AsyncGenerator<Patch> {
  const input = changes.map(({ id, parents }) => `${[id, ...parents.slice(0, 1)].join(" ")}\n`).join("");
  const args = [...SETTINGS.flatMap((setting) => ["-c", setting]), "diff-tree", ...EACH_COMMIT, ...PATCH_FORMAT];
  const output = git.stream(args, { input, signal, env: { GIT_DIFF_OPTS: undefined, GIT_FLUSH: "0" } });
  const reader = new DiffReader();
  let patch: Patch | undefined;
  let file: FileDiff | undefined;
  let next = 0;
  let linesRead = 0;
  for await (const lines of splitRecords(output, "\n", LINE_LIMIT)) {
    for (const line of lines) {
      const change = changes[next];
      if (line === change?.id) {
        if (patch) yield patch;
        patch = { change, files: [] };
        file = undefined;
        linesRead = 0;
        next++;
        continue;
      }
      const entry = reader.read(line);
      if (entry.kind === "file") {
        file = new FileDiff(entry.path);
        patch?.files.push(file);
      } else if (file) {
        if (file.role === "source" && ++linesRead > MAX_TRACKED_LINES && !file.isUntracked) file.stopTracking();
        file.read(entry);
      }
    }
  }
  if (patch) yield patch;
}
