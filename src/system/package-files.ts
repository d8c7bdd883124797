import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The path of a file that ships with Hearsay, whether it runs from its source or from its build. */
export function packageFile(...parts: string[]): string {
  let dir = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(dir, "package.json")) && dir !== dirname(dir)) dir = dirname(dir);
  return join(dir, ...parts);
}

/** The folders of the pages that the agents' prompts point to. */
export function guideFolders(): string[] {
  return [packageFile("references"), packageFile("models")];
}
