import { delimiter, join } from "node:path";
import { untrustedEnvironment } from "../system/environment.ts";
import { TOOLS_FOLDER } from "../system/policy.ts";
import { shellQuote } from "../system/process.ts";

/** Git ignores the folder, so that it never becomes part of a worker's patch. */
const CREATE = `mkdir -p ${TOOLS_FOLDER}/bin && echo '*' >${TOOLS_FOLDER}/.gitignore`;

/** A task runner must not replay a cached run, or drop the variables by which Hearsay observes the tests. */
const TASK_RUNNER_SETTINGS = {
  TURBO_FORCE: "true",
  TURBO_ENV_MODE: "loose",
  TURBO_DAEMON: "false",
  NX_SKIP_NX_CACHE: "true",
  NX_DAEMON: "false",
  WIREIT_CACHE: "none",
};

/** The detected test command looks for Poetry's environment in .venv, even after a set-up from the config. */
const POETRY_SETTINGS = { POETRY_VIRTUALENVS_IN_PROJECT: "true" };

/** The environment of a project's commands in the checkout `dir`. The programs that its set-up added come first. */
export function checkoutEnvironment(dir: string, passed?: readonly string[]): NodeJS.ProcessEnv {
  const env = untrustedEnvironment(passed);
  const PATH = [join(dir, TOOLS_FOLDER, "bin"), env.PATH].join(delimiter);
  return { ...env, ...TASK_RUNNER_SETTINGS, ...POETRY_SETTINGS, PATH };
}

/** For an agent in `dir`. The set-up's programs come last in PATH, so that none can replace the agent's own. */
export function withAddedPrograms(env: NodeJS.ProcessEnv, dir: string): NodeJS.ProcessEnv {
  return { ...env, PATH: [env.PATH ?? [], join(dir, TOOLS_FOLDER, "bin")].flat().join(delimiter) };
}

/** A command, for the checkout's root, that adds the programs of a package from the user's registry. */
export function fetchProgramCommand(spec: string): string {
  return `${CREATE} && npm install --global --force --prefix ${TOOLS_FOLDER} ${shellQuote(spec)}`;
}

/** A command, for the checkout's root, that adds the Node in the folder `bin`. */
export function linkNodeCommand(bin: string): string {
  return `${CREATE} && ln -sf ${shellQuote(join(bin, "node"))} ${TOOLS_FOLDER}/bin`;
}
