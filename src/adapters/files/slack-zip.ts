import { posix } from "node:path";
import { codeOf, invalid } from "../../core/errors.ts";
import { parseJson } from "../../core/parse/json.ts";
import { Cursor } from "./cursor.ts";
import { type Entry, type RawRecord, toRecords } from "./entry.ts";
import { readJson } from "./json.ts";
import { toText } from "./shapes/values.ts";
import type { Archive } from "./zip.ts";

const PUBLIC_LIST = "channels.json";
/** The private lists come last, so that a name which is in a public and a private list counts as private. */
const LISTS = [PUBLIC_LIST, "groups.json", "mpims.json", "dms.json"];
const DAY_FILE = /^\d{4}-\d\d-\d\d\.json$/;

export function isSlackExport({ sizes }: Archive): boolean {
  return [...sizes.keys()].some((path) => LISTS.includes(posix.basename(path)));
}

/** The messages of every conversation. One that the export does not list as a public channel is private. */
export async function* readSlackExport(archive: Archive): AsyncGenerator<Entry> {
  const conversations = await conversationsByFolder(archive);
  const days = [...archive.sizes.keys()].filter((path) => DAY_FILE.test(posix.basename(path)));
  for (const part of days.sort()) {
    const folder = posix.dirname(part);
    const conversation = conversations.get(folder) ?? { id: posix.basename(folder), is_private: true };
    const cursor = new Cursor([await archive.read(part)].values());
    try {
      for await (const entry of readJson(cursor, part)) yield { ...entry, part, outer: { conversation } };
    } catch (error) {
      if (codeOf(error) !== "json_broken") throw error;
      yield { part, line: cursor.line, fault: "the rest of this day is not valid JSON; export it again" };
    }
  }
}

/** A channel's folder has its name, and a direct conversation's has its id. */
async function conversationsByFolder(archive: Archive): Promise<Map<string, RawRecord>> {
  const conversations = new Map<string, RawRecord>();
  for (const list of LISTS) {
    for (const path of [...archive.sizes.keys()].filter((path) => posix.basename(path) === list)) {
      for (const { id, name, is_private } of await readList(archive, path)) {
        const folder = posix.join(posix.dirname(path), toText(name ?? id).normalize());
        conversations.set(folder, { id, is_private: list !== PUBLIC_LIST || is_private === true });
      }
    }
  }
  return conversations;
}

async function readList(archive: Archive, path: string): Promise<RawRecord[]> {
  const list = parseJson(await archive.read(path));
  if (list === undefined) throw invalid("json_broken", `${archive.name}/${path} is not valid JSON`, "Export it again.");
  return toRecords(list);
}
