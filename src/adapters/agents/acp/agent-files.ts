import { readdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { createScratch, removeScratch } from "../../../system/scratch.ts";
import type { Role } from "../roles.ts";

/** Where the known agents find a project's hooks, plugins and MCP servers. */
const SETTINGS = /^(\.(claude|codex|cursor|gemini|goose|kiro|opencode|qwen|mcp\.json)|opencode\.jsonc?)$/i;
const INSTRUCTIONS =
  /^((AGENTS?|CLAUDE|CONTEXT|GEMINI|QWEN|copilot-instructions)(\.\w+)?\.md|\.(agents|cursorrules|goosehints|rules))$/i;
const NOT_SEARCHED = [".git", "node_modules"];

/** The protocol cannot tell an agent to ignore a project's settings, so they are taken away while it runs. */
export async function withoutAgentFiles<Result>(
  workspace: string,
  role: Role,
  run: () => Promise<Result>,
): Promise<Result> {
  // For a worker, only top-level settings are moved. It could replace a deeper file's folder with a symbolic link,
  // and putting the file back would then write outside the workspace.
  const paths =
    role === "worker"
      ? (await readdir(workspace)).filter((name) => SETTINGS.test(name)).map((name) => join(workspace, name))
      : await listAgentFiles(workspace);
  const holdingFolder = await createScratch();
  const moved: string[] = [];
  try {
    for (const path of paths) {
      await rename(path, join(holdingFolder, String(moved.length)));
      moved.push(path);
    }
    return await run();
  } finally {
    for (const [place, path] of moved.entries()) {
      await rm(path, { recursive: true, force: true });
      await rename(join(holdingFolder, String(place)), path);
    }
    await removeScratch(holdingFolder);
  }
}

async function listAgentFiles(folder: string): Promise<string[]> {
  const found: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (SETTINGS.test(entry.name) || INSTRUCTIONS.test(entry.name)) found.push(path);
    else if (entry.isDirectory() && !NOT_SEARCHED.includes(entry.name)) found.push(...(await listAgentFiles(path)));
  }
  return found;
}
