import { createReadStream, createWriteStream } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import {
  createKnownThreads,
  type Mapping,
  parseColumnMap,
  type ReadOptions,
  readFeedbackFile,
} from "../../adapters/files/index.ts";
import { invalid, messageOf } from "../../core/errors.ts";
import type { FeedbackRow } from "../../core/ports/feedback.ts";
import type { Visibility } from "../../core/records/signal.ts";
import { OPEN_STATES, type SourcePull } from "../../core/records/source-pull.ts";
import type { Project } from "../../domain/project.ts";
import { isArchive } from "../../store/archive/lines.ts";
import { CHUNK_ROWS } from "../../store/chunks.ts";
import { redact } from "../../system/redaction/index.ts";
import { withScratch } from "../../system/scratch.ts";
import { createIdentityKeeper } from "./former-identities.ts";
import { IdClaims, type ImportRow } from "./id-claims.ts";
import { identityKey, LatestVersions, prepareItem } from "./prepare.ts";
import { storePulls } from "./pulls.ts";
import { signalIdOf } from "./signal-rows.ts";
import { storeBatch } from "./store-items.ts";
import { createTwinNumbering } from "./twins.ts";

/** A batch of long rows is cut short at this size, to bound its memory. */
const BATCH_CHARACTERS = 2_000_000;

export interface ImportRequest extends Pick<ReadOptions, "source" | "scope" | "dateOrder" | "encoding"> {
  /** `name` is the file as the user typed it. */
  files: Array<{ path: string; name: string }>;
  /** For rows that do not state their own. */
  visibility?: Visibility;
  /** Each is `field=column`. */
  map?: string[];
  /** A row with a stored id updates that signal, whoever wrote it and whatever it says. */
  overwrite?: boolean;
  /** Runs once every file has proved readable. */
  beforeStoring?(): Promise<void>;
}

export interface ImportCounts {
  read: number;
  created: number;
  updated: number;
  unchanged: number;
  skipped: number;
  /** How many of the skipped rows are open pull requests that name an issue. */
  open_pull_requests: number;
  rejected: Array<{ where: string; reason: string }>;
  /** One for each table. */
  mappings: Mapping[];
  /** One for each text file. */
  encodings: Array<{ file: string; encoding: string }>;
}

interface Spool {
  files: string[];
  /** The identities that are on more than one row. */
  repeated: Set<string>;
  pulls: SourcePull[];
}

/**
 * Reads every file to its end before storing anything, so that an unreadable one changes nothing. In between, the
 * redacted rows wait in a scratch folder, one batch to a file.
 */
export async function importFiles(project: Project, request: ImportRequest): Promise<ImportCounts> {
  const counts: ImportCounts = {
    read: 0,
    created: 0,
    updated: 0,
    unchanged: 0,
    skipped: 0,
    open_pull_requests: 0,
    rejected: [],
    mappings: [],
    encodings: [],
  };
  return withScratch(async (scratch) => {
    const spool = await spoolRows(project, readFiles(project, request, scratch, counts), scratch, counts);
    await request.beforeStoring?.();
    await storeSpooled(project, spool, new IdClaims(spool.repeated, request), counts);
    await storePulls(project, spool.pulls);
    counts.open_pull_requests = spool.pulls.filter(
      ({ state, closes }) => closes[0] && OPEN_STATES.includes(state),
    ).length;
    return { ...counts, mappings: await Promise.all(counts.mappings.map(redactMapping)) };
  });
}

/** In a file with no header, the names are someone's first row. */
async function redactMapping({ columns, unused, ...mapping }: Mapping): Promise<Mapping> {
  return {
    ...mapping,
    columns: await Promise.all(columns.map(async (use) => ({ ...use, column: await redact(use.column) }))),
    unused: await Promise.all(unused.map((name) => redact(name))),
  };
}

async function* readFiles(
  project: Project,
  request: ImportRequest,
  scratch: string,
  { mappings, encodings }: ImportCounts,
): AsyncGenerator<FeedbackRow & { file: number }> {
  const { files, visibility, overwrite: _, beforeStoring: _hook, ...options } = request;
  const { timezone } = project.config.project;
  const map = parseColumnMap(request.map ?? []);
  const onMapping = (mapping: Mapping): void => void mappings.push(mapping);
  const shared = { ...options, timezone, map, onMapping, threads: createKnownThreads() };
  for (const [file, { path, name }] of files.entries()) {
    const readable = (await isPipe(path)) ? await copyPipe(project, path, name, scratch) : path;
    if (await isArchive(readable)) {
      throw invalid(
        "whole_export",
        `${name} is a whole Hearsay export, which is not read as feedback.`,
        "Import it by itself, from a file, with no flags. Nothing was changed.",
      );
    }
    const onEncoding = (encoding: string): void => void encodings.push({ file: name, encoding });
    for await (const row of readFeedbackFile(readable, { ...shared, name, onEncoding })) {
      if (row.type === "item" && visibility) row.item.visibility ??= visibility;
      if (row.type === "skipped" && row.pull) row.pull.visibility ??= visibility;
      yield { ...row, file };
    }
  }
}

async function isPipe(path: string): Promise<boolean> {
  const entry = await stat(path).catch(() => undefined);
  return entry !== undefined && !entry.isFile() && !entry.isDirectory();
}

/** A reader looks at a file's start before it parses it, which a pipe does not allow. */
async function copyPipe({ signal }: Project, path: string, name: string, scratch: string): Promise<string> {
  const copy = join(scratch, "pipe");
  try {
    // Standard input is often a socket, which cannot be opened by its path.
    await pipeline(path === "/dev/stdin" ? process.stdin : createReadStream(path), createWriteStream(copy), { signal });
    return copy;
  } catch (error) {
    signal.throwIfAborted();
    throw invalid(
      "unreadable_file",
      `${name} cannot be read: ${messageOf(error)}`,
      "Save it to a file, and import that.",
    );
  }
}

async function spoolRows(
  project: Project,
  rows: AsyncIterable<FeedbackRow & { file: number }>,
  scratch: string,
  counts: ImportCounts,
): Promise<Spool> {
  const files: string[] = [];
  const identities = new Set<string>();
  const repeated = new Set<string>();
  const numberTwins = createTwinNumbering();
  const keepIdentity = createIdentityKeeper(project.store.db);
  const batch: ImportRow[] = [];
  const pulls: SourcePull[] = [];
  let characters = 0;
  const flush = async (): Promise<void> => {
    const file = join(scratch, `${files.length}.json`);
    files.push(file);
    await writeFile(file, JSON.stringify(batch.splice(0)));
    characters = 0;
    project.progress({ message: "Reading", done: counts.read });
    project.signal.throwIfAborted();
  };
  for await (const row of rows) {
    const position = counts.read++;
    if (row.type === "skipped" && row.pull) pulls.push(row.pull);
    if (row.type === "skipped") counts.skipped++;
    else if (row.type === "rejected") counts.rejected.push({ where: row.where, reason: await redact(row.reason) });
    else {
      if (row.item.visibility !== "public") project.store.ref?.refuseIfPublic(row.where);
      const item = numberTwins(await keepIdentity(await prepareItem(row.item), row.formerly), row);
      const identity = identityKey(item);
      (identities.has(identity) ? repeated : identities).add(identity);
      batch.push({ where: row.where, file: row.file, position, item });
      characters += item.body.length;
    }
    if (counts.read % CHUNK_ROWS === 0 || characters >= BATCH_CHARACTERS) await flush();
  }
  await flush();
  return { files, repeated, pulls };
}

async function* readBatches({ signal }: Project, { files }: Spool): AsyncGenerator<ImportRow[]> {
  for (const file of files) yield JSON.parse(await readFile(file, { encoding: "utf8", signal }));
}

async function storeSpooled(project: Project, spool: Spool, claims: IdClaims, counts: ImportCounts): Promise<void> {
  for await (const batch of readBatches(project, spool)) await claims.add(project.store.db, batch);
  claims.settle();
  const versions = new LatestVersions();
  for await (const batch of readBatches(project, spool)) {
    for (const row of batch) if (!claims.findRefusal(row)) versions.note(row.item, row.position);
  }

  for await (const batch of readBatches(project, spool)) {
    const accepted: ImportRow[] = [];
    const outcomes = await storeBatch(project, async (tx) => {
      await claims.recheck(tx, batch);
      for (const row of batch) {
        const reason = claims.findRefusal(row);
        if (reason) counts.rejected.push({ where: row.where, reason });
        else accepted.push(row);
      }
      return accepted.map(({ item, position }) => versions.mark(item, position));
    });
    for (const [index, { where, item }] of accepted.entries()) {
      const outcome = outcomes[index];
      if (outcome && outcome !== "id_taken") counts[outcome]++;
      else {
        const reason = `signal_id ${signalIdOf(item)} belongs to a different signal; give this row its own, or leave it empty`;
        counts.rejected.push({ where, reason });
      }
    }
    project.progress({ message: "Storing", done: batch.at(-1)?.position ?? counts.read, total: counts.read });
  }
}
