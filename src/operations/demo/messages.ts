import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import { z } from "zod";
import { packageFile } from "../../system/package-files.ts";

const DAY_MS = 86_400_000;
/** When the last of the opening messages was written, and how long ago that is made for the dashboard. */
const OPENING = { endsAt: Date.parse("2026-10-19T11:15:00Z"), daysAgo: 3 };
const PEOPLE = 47;

const Stories = z.record(z.string(), z.array(z.tuple([z.number(), z.string(), z.string(), z.string().optional()])));

/**
 * The first messages, as JSON Lines; with `now`, dated so that they end shortly before it. The pasted token is made up
 * here, so that no scanner finds one in the package.
 */
export async function openingMessages(now?: Date): Promise<string> {
  const shift = now ? now.getTime() - OPENING.daysAgo * DAY_MS - OPENING.endsAt : 0;
  return (await readFile(packageFile("examples/demo/messages.jsonl"), "utf8"))
    .replace("{{TOKEN}}", `ghp_${randomBytes(18).toString("hex")}`)
    .replace(/(?<="created_at": ")[^"]+/g, (at) => new Date(Date.parse(at) + shift).toISOString());
}

/** Twelve weeks of feedback up to `now`. Each `source_id` starts with the name of its story. */
export async function laterMessages(now: Date): Promise<string> {
  const stories = Stories.parse(parse(await readFile(packageFile("examples/demo/sequel-messages.yaml"), "utf8")));
  const rows = Object.entries(stories).flatMap(([story, all]) => all.map((row) => ({ story, row })));
  const lines = rows.map(({ story, row: [daysAgo, place, body, title] }, number) => {
    const [source, source_scope] = place.split("/");
    return JSON.stringify({
      source,
      source_scope,
      source_id: `${story}-${number}`,
      author: `user-${31 + (number % PEOPLE)}`,
      created_at: new Date(now.getTime() - daysAgo * DAY_MS + number * 600_000).toISOString(),
      visibility: source === "email" ? "private" : "public",
      title,
      body,
    });
  });
  return lines.join("\n");
}
