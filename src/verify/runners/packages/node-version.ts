import { posix } from "node:path";
import semver from "semver";
import { z } from "zod";
import { type InstalledNode, listInstalledNodes } from "../../../system/installed-nodes.ts";
import { readManifest } from "../npm.ts";
import type { Tree } from "../runner.ts";
import { isRange } from "./manager.ts";
import { foldersUpFrom } from "./workspace.ts";

/** Hearsay's own code runs inside the tests' processes. An older Node may refuse its NODE_OPTIONS. */
const USABLE = "^18.19 || >=20";
const LTS_MAJORS = new Map(Object.entries({ hydrogen: "18", iron: "20", jod: "22", krypton: "24" }));
const NamesNode = z.object({ node: z.string() });

/** A version of Node that a project asks for. */
export interface NodeWish {
  /** Where it says so, such as `.nvmrc` or `engines.node in package.json`. */
  source: string;
  range: string;
  /** `engines` says what the project needs. The others say what its authors use. */
  isRequired: boolean;
}

export interface NodeChoice extends InstalledNode {
  /** The most important wish that this Node does not meet. */
  unmet?: NodeWish;
}

/** The installed Node that best suits the package in `cwd`. Undefined if it asks for none, or there is none. */
export async function findNode(tree: Tree, cwd: string): Promise<NodeChoice | undefined> {
  const wishes = await listNodeWishes(tree, cwd);
  return wishes.length > 0 ? chooseNode(wishes, await listInstalledNodes()) : undefined;
}

/** What every `engines` up to the root requires, and then the nearest pinned version. */
export async function listNodeWishes(tree: Tree, cwd: string): Promise<NodeWish[]> {
  const wishes: NodeWish[] = [];
  for (const folder of foldersUpFrom(cwd)) {
    const read = async (name: string): Promise<[string, string]> => {
      const path = posix.join(folder, name);
      return [path, (tree.paths.has(path) && (await tree.read(path))) || ""];
    };
    const path = posix.join(folder, "package.json");
    const { engines, volta } = await readManifest(tree, path);
    const add = (source: string, range: string | undefined, isRequired = false): void => {
      if (isRange(range)) wishes.push({ source, range, isRequired });
    };
    add(`engines.node in ${path}`, NamesNode.safeParse(engines).data?.node, true);
    for (const [file, text] of [await read(".nvmrc"), await read(".node-version")]) add(file, parseVersionFile(text));
    add(`volta.node in ${path}`, NamesNode.safeParse(volta).data?.node);
    const [file, tools] = await read(".tool-versions");
    add(file, tools.match(/^node(?:js)?[ \t]+(\S+)/m)?.[1]);
  }
  const pins = wishes.filter(({ isRequired }) => !isRequired);
  return [...wishes.filter(({ isRequired }) => isRequired), ...pins.slice(0, 1)];
}

/** Aliases that move, such as `lts/*` and `node`, name no version. */
function parseVersionFile(text: string): string | undefined {
  const word = text.match(/^[ \t]*v?([^\s#]+)/m)?.[1];
  return word?.startsWith("lts/") ? LTS_MAJORS.get(word.slice(4).toLowerCase()) : word;
}

/** Each wish in turn narrows the choice, if any Node meets it. A pin that none meets still chooses the major version. */
export function chooseNode(wishes: readonly NodeWish[], installed: readonly InstalledNode[]): NodeChoice | undefined {
  let candidates = installed.filter(({ version, bin }) => !bin || semver.satisfies(version, USABLE));
  for (const { range, isRequired } of wishes) {
    const ranges = isRequired ? [range] : [range, String(semver.minVersion(range)?.major)];
    const matches = ranges.map((each) => candidates.filter(({ version }) => meets(version, each)));
    candidates = matches.find((nodes) => nodes.length > 0) ?? candidates;
  }
  const [chosen] = candidates;
  return chosen && { ...chosen, unmet: wishes.find(({ range }) => !meets(chosen.version, range)) };
}

function meets(version: string, range: string): boolean {
  return semver.satisfies(version, range, { includePrerelease: true });
}

export function describeMismatch({ source, range }: NodeWish, version: string): string {
  return `${source} asks for Node ${range}, and the closest on this machine is ${version}.`;
}

export const NODE_CURE = "Put that version on PATH, or install it with nvm, fnm, mise, Volta or asdf.";
