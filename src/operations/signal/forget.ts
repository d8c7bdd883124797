import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { forgetSignals } from "../../stages/intake/forgetting/forget.ts";
import { readForgettings } from "../../store/signals/erase.ts";
import { operation, Text } from "../operation.ts";
import { addToForgettingFiles } from "../upkeep/forgetting-file.ts";
import { dropRemains, forgetInLocalCopies } from "../upkeep/local-copies.ts";

const FORGE_FOLDERS = [".github", ".gitea", ".forgejo", ".gitlab"];

/** A template's sentences are in every report, and belong to none of their writers. */
async function readIssueTemplates(root: string): Promise<string[]> {
  const texts: string[] = [];
  for (const folder of FORGE_FOLDERS.map((name) => join(root, name))) {
    const names = await readdir(folder, { recursive: true }).catch(() => []);
    for (const name of names.filter((each) => /^(?:issue|discussion)_template/i.test(each)))
      texts.push(await readFile(join(folder, name), "utf8").catch(() => ""));
  }
  return texts;
}

export const forget = operation({
  permission: "forget",
  remote: { clearance: "private" },
  input: z
    .strictObject({
      signal_ids: z.array(Text).max(10_000).default([]),
      author: Text.optional(),
      source: Text.optional(),
    })
    .refine(({ signal_ids, author }) => signal_ids.length > 0 !== Boolean(author), "give either signal ids or `author`")
    .refine(({ author, source }) => author || !source, { path: ["source"], error: "goes only with `author`" }),
  async run(request, session) {
    const { store, root } = await session.project();
    const templates = await readIssueTemplates(root);
    const signal_ids = await forgetSignals(store, request, templates);
    const forgettings = await readForgettings(store.db);
    await addToForgettingFiles(root, forgettings);
    await dropRemains(store, session);
    return { forgotten: signal_ids.length, signal_ids, unreached: await forgetInLocalCopies(session, forgettings) };
  },
});
