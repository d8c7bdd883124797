import { chmodSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { parse } from "smol-toml";
import { expect, type TestContext, test, vi } from "vitest";
import { untrustedEnvironment } from "../../src/system/environment.ts";
import { shell } from "../../src/system/process.ts";
import { createSandboxHome } from "../../src/system/sandbox/home.ts";
import { followLinks } from "../../src/system/sandbox/links.ts";
import { realSandbox } from "../support/counterparts.ts";
import { type Files, folder, write } from "../support/repository.ts";

/** A home folder with these scripts and links. */
function newHome(scripts: Files, links: Record<string, string> = {}) {
  const home = folder();
  vi.stubEnv("HOME", home);
  write(home, Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, `#!/bin/sh\n${text}\n`])));
  for (const name of Object.keys(scripts)) chmodSync(join(home, name), 0o755);
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    symlinkSync(target.replace("~", home), join(home, name));
  }
  return home;
}

/** The script comes on stdin, so that no command line names a program or a path. */
async function run(context: TestContext, folders: string[], input: string, workspace = folder()) {
  const sandbox = await realSandbox(context, folder());
  const env = { PATH: [...folders, "/usr/bin", "/bin"].join(":") };
  const { stdout } = await sandbox.run(
    { argv: shell("sh"), input, cwd: workspace, env },
    { profile: "checks", home: join(folder(), "home"), writable: [workspace], readable: [] },
  );
  return stdout.trim().split("\n");
}

test("a program behind a chain of links starts, and the login beside the chain stays hidden", async (context) => {
  const home = newHome(
    {
      "codex/releases/1/bin/tool": 'cat "$(dirname "$(realpath "$0")")/../codex-package.json" | tail -1',
      "codex/releases/1/codex-package.json": "resources",
      "codex/auth.json": "login",
    },
    { ".local/bin/tool": "~/codex/current/bin/tool", "codex/current": "releases/1" },
  );
  const script = `tool; cat ${home}/codex/auth.json || echo hidden`;
  expect(await run(context, [join(home, ".local/bin")], script)).toEqual(["resources", "hidden"]);
});

test("a folder on PATH that is reached through links, as with fnm, brings its libraries", async (context) => {
  const home = newHome(
    { "fnm/v20/bin/node": "echo managed", "fnm/v20/lib/npm": "echo npm", "runtime/socket": "" },
    { "runtime/shells/1": "~/fnm/default", "fnm/default": "~/fnm/v20", "fnm/v20/bin/npm": "../lib/npm" },
  );
  const script = `node; npm; ls ${home}/runtime`;
  expect(await run(context, [join(home, "runtime/shells/1/bin")], script)).toEqual(["managed", "npm", "shells"]);
});

test("no link shows the home folder, nor anything by way of the workspace", async (context) => {
  const workspace = folder();
  const home = newHome(
    { "private/script": "echo secret" },
    { all: "~", "bin/planted": join(workspace, "link"), "bin/folder": "~/private", "bin/loop": "loop" },
  );
  symlinkSync(join(home, "private/script"), join(workspace, "link"));
  const script = `${home}/private/script || echo hidden`;
  expect(await run(context, [join(home, "all"), join(home, "bin")], script, workspace)).toEqual(["hidden"]);
});

test("a link on PATH does not show the user's other checkouts", async (context) => {
  const home = newHome(
    { ".git/HEAD": "", "kit/bin/tool": "echo tool", "job/.git/HEAD": "", "job/bin/deploy": "", "job/lib/keys": "" },
    { ".local/bin/tool": "~/kit/bin/tool", ".local/bin/deploy": "~/job/bin/deploy" },
  );
  const script = `tool; ls ${home}/job || echo hidden`;
  expect(await run(context, [join(home, ".local/bin")], script)).toEqual(["tool", "hidden"]);
});

test("a proxy's login stays behind, even in an address with no scheme", async () => {
  const files = {
    ".config/pip/pip.conf": "[global]\nproxy = ada:made-up@proxy.example:3128\n",
    ".cargo/config.toml": '[http]\nproxy = "ada:made-up@proxy.example:3128"\n',
    ".npmrc": "https-proxy=http://ada:made-up@proxy.example:3128\n",
  };
  write(newHome({}), files);
  const home = folder();
  await createSandboxHome(home);
  for (const [name, text] of Object.entries(files))
    expect(readFileSync(join(home, name), "utf8")).toBe(text.replace("ada:made-up@", ""));
  vi.stubEnv("JAVA_TOOL_OPTIONS", "-Dhttps.proxyUser=ada -Dhttps.proxyPassword=made-up");
  expect(untrustedEnvironment().JAVA_TOOL_OPTIONS).toBeUndefined();
});

test("a bwrap in the workspace is never the one that runs", async (context) => {
  const workspace = newHome({ "tools/bwrap": "echo planted" });
  expect(await run(context, ["tools"], "echo confined", workspace)).toEqual(["confined"]);
});

test("links are followed as the kernel follows them", () => {
  const home = newHome({ "a/b/c": "" }, { b: "a/b", "a/a": "..", "a/b/a": "~/b/..", c: "c" });
  const steps = fc.array(fc.constantFrom("a", "b", "c", ".."), { maxLength: 6 });
  const isSame = (names: string[]) => {
    const path = [home, ...names].join("/");
    let real: string | undefined;
    try {
      real = realpathSync.native(path);
    } catch {}
    return followLinks(path)?.real === real;
  };
  fc.assert(fc.property(steps, isSame), { seed: 1, numRuns: 500 });
});

test("asdf and mise keep their default versions in the sandbox, and mise's secrets stay behind", async () => {
  const mise =
    '[tools]\nnode = "22"\ngo = { version = "1.26", token = "made-up" }\nodd = 1\n[env]\nDEPLOY = "made-up"\n';
  write(newHome({}), { ".tool-versions": "nodejs 22.1.0\n", ".config/mise/config.toml": mise });
  for (const name of ["XDG_CONFIG_HOME", "MISE_CONFIG_DIR", "MISE_GLOBAL_CONFIG_FILE"]) vi.stubEnv(name, undefined);
  const home = folder();
  await createSandboxHome(home);
  expect(readFileSync(join(home, ".tool-versions"), "utf8")).toBe("nodejs 22.1.0\n");
  expect(parse(readFileSync(join(home, ".config/mise/config.toml"), "utf8"))).toEqual({
    tools: { node: "22", go: { version: "1.26" } },
    settings: { trusted_config_paths: ["/"] },
  });
});
