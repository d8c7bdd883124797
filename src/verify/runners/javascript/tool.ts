import { expandCommand } from "../expand-command.ts";
import { type Manifest, splitWords } from "../npm.ts";
import type { Tree } from "../runner.ts";

const COMMENT_LINE = /^[ \t]*(#|\/\/).*/gm;

/** What a project's files show of a test tool. Which tool really runs is observed by runtime/javascript/tools.cjs. */
export interface Tool {
  /** The tool's package. */
  name: string;
  /** Runs it in a package that has no test script. */
  defaultCommand: string;
  /** Matches a word of a command line that starts the tool. */
  program: RegExp;
  /** The keys of package.json that configure it. */
  manifestKeys: readonly string[];
  isConfig(path: string, base: Tree): boolean;
  /** Whether the tool loads an added file that no config names, as Jest does with `__mocks__`. */
  loadsImplicitly?(path: string, manifest: Manifest): boolean;
  /** For a tool whose test files can be run as scripts: whether this is the text of one. */
  isTestScript?(text: string): boolean;
}

/** The words of a command, and of the scripts that it runs. */
export async function listWords(tree: Tree, command: string): Promise<string[]> {
  return splitWords((await expandCommand(tree, command)).replace(COMMENT_LINE, ""));
}

export function isNamed({ program }: Tool, words: readonly string[]): boolean {
  return words.some((word) => program.test(word));
}

export function isInstalled({ name }: Tool, { dependencies, devDependencies }: Manifest): boolean {
  return name in dependencies || name in devDependencies;
}

export async function declaresTests(tools: readonly Tool[], tree: Tree, path: string): Promise<boolean> {
  const text = (await tree.read(path)) ?? "";
  return tools.some((tool) => tool.isTestScript?.(text));
}
