import { release } from "node:os";
import manifest from "../../../package.json" with { type: "json" };
import { untrustedEnvironment } from "../../system/environment.ts";
import { runProcess, shell } from "../../system/process.ts";
import type { ProofContext } from "../context.ts";
import type { Toolchain } from "../runners/runner.ts";

const VERSION_COMMANDS: Record<Toolchain, string[]> = {
  node: ["node --version"],
  python: ["python3 --version", "python --version"],
  go: ["go version"],
  rust: ["rustc --version"],
  c: ["cmake --version", "cc --version", "c++ --version"],
  java: ["java -version"],
};
const VERSION_TIMEOUT_MS = 10_000;

/** The variables that commonly choose a toolchain or change what tests do. Most others differ in every CI job. */
const RELEVANT_VARIABLE =
  /^(PATH|CI|TZ|LANG|LC_\w+|NODE_(ENV|OPTIONS)|npm_config_(omit|production|registry)|PYTHON\w+|PYTEST_\w+|VIRTUAL_ENV|CONDA_PREFIX|GOFLAGS|CGO_ENABLED|RUSTFLAGS|JAVA_HOME|CC|CXX|(C|CXX|LD)FLAGS)$/;

/** Everything about this machine that the results of a set-up or a suite are assumed to depend on. */
export async function describeMachine(
  { sandbox, signal }: ProofContext,
  toolchain: Toolchain | "any",
): Promise<object> {
  const env = untrustedEnvironment();
  const commands = toolchain === "any" ? Object.values(VERSION_COMMANDS).flat() : VERSION_COMMANDS[toolchain];
  const argv = shell(commands.map((command) => `${command} 2>&1`).join("; "));
  // This runs outside the sandbox, so it must not run in the checkout. A version that the project pins is in the
  // commit.
  const versions = await runProcess({ argv, cwd: "/", env, signal, timeoutMs: VERSION_TIMEOUT_MS });
  return {
    platform: [process.platform, process.arch, release()],
    toolchain: versions.stdout,
    variables: Object.entries(env)
      .filter(([name]) => RELEVANT_VARIABLE.test(name))
      .sort(),
    sandbox: sandbox.name,
    hearsay: [manifest.version, process.version],
  };
}
