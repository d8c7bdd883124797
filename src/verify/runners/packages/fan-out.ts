import { globMatcher } from "../../../system/path-scope.ts";
import { type Manifest, scriptsReached } from "../npm.ts";
import type { Member } from "./workspace.ts";

/** Commands that run a script in several packages. */
const FANS_OUT = [
  /\bnpm\b.* (--workspaces?|-ws?)\b/,
  /\b(pnpm|bun)\b.* (-r|--recursive|recursive|--filter|-F|--workspaces|--parallel)\b/,
  /\byarn workspaces? /,
  /(^|\s)(turbo|lerna|nx|lage|wsrun|ultra)\s/,
];
const TEST_TASK = /^(tests?|unit)([:-][\w:-]+)?$/;
/** Tasks such as `test:types` give no results for single tests. */
const OTHER_CHECK = /[:-](types?|typecheck|tsc|dts|lint|eslint|format|size|e2e|build|knip|publint)\b/;
const INCLUDES = /^(--filter|-F|--workspace|workspace|--scope|--include|--projects)$/;
const EXCLUDES = /^--(ignore|exclude)$/;

/** One command of the root's test script that hands the tests on to packages. */
export interface FanOut {
  /** The scripts that it runs in them. */
  tasks: string[];
  selects(member: Member): boolean;
}

/** The single commands of the root's test script and of the scripts that it calls: those that fan out, and the rest. */
export function splitTestScript(root: Manifest, members: readonly Member[]): { fanOuts: FanOut[]; others: string[] } {
  const commands = [...scriptsReached(["npm test"], root).values()].flatMap((script) => script.split(/[;&|]+/));
  const fansOut = (command: string): boolean => FANS_OUT.some((pattern) => pattern.test(command));
  const fanOuts = commands.filter(fansOut).map((command) => parseFanOut(command, members));
  return {
    fanOuts: fanOuts.filter(({ tasks }) => tasks.length > 0),
    others: commands.filter((each) => !fansOut(each)),
  };
}

function parseFanOut(command: string, members: readonly Member[]): FanOut {
  const words = command.split(/[\s"'=]+/).filter(Boolean);
  const after = (flag: RegExp): string[] => words.filter((_, at) => flag.test(words[at - 1] ?? ""));
  // To pnpm, -w means the workspace's root.
  const filters = [...after(INCLUDES), ...(words.includes("npm") ? after(/^-w$/) : [])];
  const tasks = words.filter((word) => !filters.includes(word)).flatMap((word) => word.split(","));
  const excluded = [...after(EXCLUDES), ...filters.filter((each) => each.startsWith("!")).map((each) => each.slice(1))];
  const included = filters.filter((each) => !each.startsWith("!"));
  // A filter by git's history or by dependencies is not understood, and selects too much rather than too little.
  const isIncluded = matcher(included.some((each) => /\.\.\.|\[/.test(each)) ? [] : included);
  const isExcluded = matcher(excluded);
  const selectsAll = !members.some(isIncluded);
  return {
    tasks: tasks.filter((task) => TEST_TASK.test(task) && !OTHER_CHECK.test(task)),
    selects: (member) => (selectsAll || isIncluded(member)) && !isExcluded(member),
  };
}

/** A filter is a glob for a package's name, with or without its scope, or for its folder. */
function matcher(filters: readonly string[]): (member: Member) => boolean {
  const matches = globMatcher(filters.map((filter) => filter.replace(/^\{(?!.*,)(.*)\}$/, "$1")).filter(Boolean));
  return ({ folder, manifest }) => {
    const name = String(manifest.name);
    return [folder, name, name.replace(/^@[^/]*\//, "")].some(matches);
  };
}
