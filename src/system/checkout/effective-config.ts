import { lstatSync } from "node:fs";
import { Config } from "../../core/config/config.ts";
import { invalid } from "../../core/errors.ts";
import { PARSE_OPTIONS, summarizeIssues } from "../../core/parse/schema-issues.ts";
import { CONFIG_FILE, parseConfig, parseConfigKeys, readConfigFile, tryConfigKeys } from "../config-file.ts";
import type { Tip } from "./branches.ts";
import { listDifferences, replayEdits } from "./edits.ts";
import { type GitObject, isSameObject, type Revisions } from "./revisions.ts";

/** The checkout's hearsay.yaml, as git put it there and as it is now. */
export interface CheckedOutFile {
  /** As errors name it. */
  name: string;
  path: string;
  /** The version that git wrote: HEAD's, or during a merge the staged one. Null if it cannot be told. */
  written: GitObject | undefined | null;
  /** The name under which git has that version. */
  revision: string;
  /** Undefined if there is no file. It is read only when needed, since a branch's link may lead anywhere. */
  onDisk(): Promise<Buffer | undefined>;
}

interface Checkout {
  revisions: Revisions;
  isMerging: boolean;
  /** The names that git tracks in the project's folder. */
  tracked: string[];
}

export async function findCheckedOutFile(path: string, name: string, checkout: Checkout): Promise<CheckedOutFile> {
  const { revisions, isMerging, tracked } = checkout;
  const revision = `${isMerging ? ":0" : "HEAD"}:./${CONFIG_FILE}`;
  const [written] = await revisions.read(revision);
  // Where the file system ignores case, a branch's Hearsay.yaml is written over the real one.
  const hasTwin = tracked.some(
    (other) => other !== CONFIG_FILE && other.normalize("NFKC").toLowerCase() === CONFIG_FILE,
  );
  const isInConflict = isMerging && !written && tracked.includes(CONFIG_FILE);
  // Git follows no link in the index.
  const isStagedLink = isMerging && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  let content: Promise<Buffer | undefined> | undefined;
  const onDisk = (): Promise<Buffer | undefined> => {
    content ??= readConfigFile(path, name);
    return content;
  };
  return { name, path, revision, onDisk, written: hasTwin || isInConflict || isStagedLink ? null : written };
}

export interface EffectiveConfig {
  config: Config;
  /** The file on disk is not what git wrote. */
  isEdited: boolean;
  /** What the file on disk says in vain: keys, or the file's name if its keys cannot be read. */
  ignored: string[];
}

/** The config that is committed at `tip`, with the operator's uncommitted edits. */
export async function readEffectiveConfig(
  revisions: Revisions,
  file: CheckedOutFile,
  tip: Tip,
): Promise<EffectiveConfig> {
  const { written } = file;
  if (written !== null && isSameObject(written, tip.file)) {
    const content = await file.onDisk();
    const isEdited = content && written ? !content.equals(written.content) : content !== written;
    return { config: parseConfig(file.name, content ?? ""), isEdited, ignored: [] };
  }

  const name = `${CONFIG_FILE} on ${tip.branch}`;
  if (tip.file && tip.file.type !== "blob")
    throw invalid(
      "invalid_config",
      `${name} is not a file that git holds.`,
      `Check out ${tip.branch}, or use --config.`,
    );
  // A target without a config stays the target, whatever the default is.
  const committed = tip.file?.content ?? JSON.stringify({ project: { target: tip.branch } });
  const unedited = (ignored: string[]): EffectiveConfig => ({
    config: parseConfig(name, committed),
    isEdited: false,
    ignored,
  });
  if (written === null || (written && written.type !== "blob")) return unedited([CONFIG_FILE]);

  // With its filters, since a branch's .gitattributes can make git write other text than it holds.
  const original = written ? await revisions.git.bytes(["cat-file", "--filters", file.revision]) : Buffer.alloc(0);
  const isLink = lstatSync(file.path, { throwIfNoEntry: false })?.isSymbolicLink();
  const content = (await file.onDisk()) ?? Buffer.alloc(0);
  const base = tryConfigKeys(original);
  // Mending a broken file is not writing its values.
  if (!base || (written && isLink)) return unedited([CONFIG_FILE]);
  const target = parseConfigKeys(name, committed);
  if (content.equals(original)) return unedited(listDifferences(base, target));

  const edited = parseConfigKeys(file.name, content);
  const keys = replayEdits({ base, edited, target });
  const { data: config, error } = Config.safeParse(keys, PARSE_OPTIONS);
  if (config) return { config, isEdited: true, ignored: listDifferences(edited, keys) };
  throw invalid(
    "invalid_config",
    `${name}, with the uncommitted edits in ${file.name}: ${summarizeIssues(error)}`,
    `Correct or undo the edit, or check out ${tip.branch} and make it there.`,
  );
}
