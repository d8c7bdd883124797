import type { Workbench } from "../../../system/git/workbench.ts";

const MOST_NAMES = 20;
/** How JavaScript, Python, Go and Rust say that a name is not there. */
const UNKNOWN_NAME =
  /(?<![\w$])([\w$]+)\)? is not (?:a function|a constructor|defined)|(?:has no attribute|NameError: name) '(\w+)'|\.go:[\d:]+ undefined: (?:\w+\.)?(\w+)|(?:cannot find \w+|no \w+ named) `(\w+)`/g;

/** A name that the log misses and `commit` never mentions. One that it does mention may be the mistake itself. */
export async function nameYetToCome({ git }: Workbench, log: string, commit: string): Promise<string | undefined> {
  const names = new Set([...log.matchAll(UNKNOWN_NAME)].flatMap((match) => match.slice(1).filter(Boolean)));
  names.delete("undefined");
  for (const name of [...names].slice(0, MOST_NAMES))
    if (!(await git.ask(["grep", "-l", "-I", "-w", "-F", "-e", name, commit, "--"]))) return name;
  return undefined;
}
