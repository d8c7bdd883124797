import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, onTestFinished, type TestContext, test, vi } from "vitest";
import { untrustedEnvironment } from "../../src/system/environment.ts";
import { isAllowed } from "../../src/system/sandbox/gateway.ts";
import type { Profile } from "../../src/system/sandbox/index.ts";
import { cli, startCli } from "../support/cli.ts";
import { onPath, realSandbox } from "../support/counterparts.ts";
import { isAnyRunning } from "../support/processes.ts";
import { folder, repository, write } from "../support/repository.ts";

const PROFILES: Profile[] = [{ profile: "setup" }, { profile: "checks" }, { profile: "agent", hosts: [] }];

afterEach(() => vi.unstubAllEnvs());

/** Runs a script in a new workspace. It comes on stdin, since paths that a command line names are made readable. */
async function confined(
  context: TestContext,
  profile: Profile,
  script: string,
  { root = folder(), config = {}, timeoutMs = 60_000 } = {},
) {
  const workspace = folder();
  const sandbox = await realSandbox(context, root, config);
  const request = {
    argv: [process.execPath, "--input-type=module"],
    input: script,
    cwd: workspace,
    env: untrustedEnvironment(),
    timeoutMs,
  };
  const result = await sandbox.run(request, {
    ...profile,
    home: join(folder(), "home"),
    writable: [workspace],
    readable: [],
  });
  return { ...result, workspace };
}

const PRELUDE = `import fs from "node:fs"; import http from "node:http";
const tries = (act) => { try { return String(act() ?? "done"); } catch { return "refused"; } };
const get = (options) => new Promise((resolve) => http.get(options, (answer) => resolve(answer.statusCode)).on("error", () => resolve("refused")));
const say = (...values) => { console.log(JSON.stringify(values)); process.exit(); };\n`;

async function server(socket?: string) {
  const listening = createServer((_, response) => response.end());
  await once(socket ? listening.listen(socket) : listening.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void listening.close());
  return listening.address().port;
}

test.for(PROFILES)(
  "$profile: no write outside the workspace, and no store, credential or socket",
  async (profile, context) => {
    const [home, root, shown] = [folder(), folder(), folder()];
    write(home, { ".ssh/id": "key", ".npmrc": "fund=false\n//example.com/:_authToken=made-up\n" });
    write(root, { ".hearsay/hearsay.db": "records", ".env": "key" });
    write(shown, { data: "shown" });
    vi.stubEnv("HOME", home);
    vi.stubEnv("DEPLOY_TOKEN", "made-up");
    vi.stubEnv("CHAT_BOT", "made-up");
    const socketPath = join(folder(), "s");
    await server(socketPath);

    const files = [
      `${home}/.ssh/id`,
      `${home}/.npmrc`,
      `${root}/.hearsay/hearsay.db`,
      `${root}/.env`,
      `/proc/${process.pid}/environ`,
    ];
    const script = `${PRELUDE}
    for (const dir of ${JSON.stringify([".", home, root, shown])}) tries(() => fs.writeFileSync(dir + "/planted", ""));
    const read = (file) => tries(() => fs.readFileSync(file, "utf8"));
    say(${JSON.stringify(files)}.map(read), process.env.DEPLOY_TOKEN ?? process.env.CHAT_BOT, read(process.env.HOME + "/.npmrc"), read("${shown}/data"), await get({ socketPath: "${socketPath}" }));`;
    const { stdout, workspace } = await confined(context, profile, script, {
      root,
      config: { sandbox_paths: { read: [shown] }, sources: [{ kind: "discord", guild: "1", token_env: "CHAT_BOT" }] },
    });
    expect(JSON.parse(stdout)).toEqual([files.map(() => "refused"), null, "fund=false\n", "shown", "refused"]);
    expect([workspace, home, root, shown].map((dir) => existsSync(join(dir, "planted")))).toEqual([
      true,
      false,
      false,
      false,
    ]);
  },
);

test("the store stays hidden inside a folder that is made readable", async (context) => {
  const parent = folder();
  write(parent, { "project/.hearsay/hearsay.db": "records", "project/data": "shown" });
  const root = join(parent, "project");
  const script = `${PRELUDE} say(...["data", ".hearsay/hearsay.db"].map((file) => tries(() => fs.readFileSync("${root}/" + file))));`;
  const { stdout } = await confined(context, PROFILES[1], script, {
    root,
    config: { sandbox_paths: { read: [parent, "data"] } },
  });
  expect(JSON.parse(stdout)).toEqual(["shown", "refused"]);
});

test("a set-up has the network, and checks have only their own loopback", async (context) => {
  const script = `${PRELUDE}
    const own = http.createServer((_, response) => response.end()).listen(0, "127.0.0.1");
    await new Promise((resolve) => own.on("listening", resolve));
    say(await get({ host: "127.0.0.1", port: own.address().port }), await get({ host: "127.0.0.1", port: ${await server()} }));`;
  expect(JSON.parse((await confined(context, PROFILES[0], script)).stdout)).toEqual([200, 200]);
  expect(JSON.parse((await confined(context, PROFILES[1], script)).stdout)).toEqual([200, "refused"]);
});

test("an agent reaches its model and no other server, directly or through the proxy", async (context) => {
  const [model, other] = [await server(), await server()];
  const script = `${PRELUDE}
    const proxy = { host: "127.0.0.1", port: new URL(process.env.HTTPS_PROXY).port };
    const tunnel = (port) => new Promise((resolve) => http.request({ ...proxy, method: "CONNECT", path: "127.0.0.1:" + port }).on("connect", (answer) => resolve(answer.statusCode)).end());
    const ways = async (port) => [await get({ host: "127.0.0.1", port }), await get({ ...proxy, path: "http://127.0.0.1:" + port + "/" }), await tunnel(port)];
    say(await ways(${model}), await ways(${other}));`;
  const { stdout, log } = await confined(context, { profile: "agent", hosts: [`127.0.0.1:${model}`] }, script);
  expect(JSON.parse(stdout)).toEqual([
    [200, 200, 200],
    ["refused", 403, 403],
  ]);
  expect(log).toContain(`refused a connection to 127.0.0.1:${other}`);
});

test.for([
  ["in the sandbox, even with an empty environment", {}, "{}"],
  ["without one", { sandbox: "none" }, "process.env"],
] as const)("a daemon does not outlive the deadline %s", async ([, config, env], context) => {
  const mark = `daemon-${Math.random()}`;
  const script = `import { spawn } from "node:child_process";
    spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)", "${mark}"], { detached: true, stdio: "ignore", env: ${env} }).on("spawn", () => console.log("started"));`;
  const { ending, stdout } = await confined(context, PROFILES[1], script, { config, timeoutMs: 4000 });
  expect([ending, stdout]).toEqual(["timed_out", "started\n"]);
  await vi.waitFor(() => expect(isAnyRunning(mark)).toBe(false), 10_000);
});

test("a host is allowed only by its whole name and port", () => {
  const hosts = ["model.example", "*.cdn.example:8443"];
  const asked = [
    "model.example:443",
    "MODEL.example",
    "a.cdn.example:8443",
    "model.example:80",
    "xcdn.example:8443",
    "model.example@b.example",
  ];
  expect(asked.filter((target) => isAllowed(hosts, target))).toEqual(asked.slice(0, 3));
  const altered = fc
    .tuple(fc.string(), fc.string())
    .filter(([before, after]) => before !== "" || !/^(:0*443)?$/.test(after));
  fc.assert(
    fc.property(altered, ([before, after]) => !isAllowed(["model.example"], `${before}model.example${after}`)),
    { seed: 2 },
  );
});

test("doctor tries the sandbox out, and says what to install where there is none", async (context) => {
  const dir = repository({ "hearsay.yaml": "agents: { worker: { kind: command, run: git status } }" });
  await realSandbox(context, dir);
  expect(await cli(dir, "doctor")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("cannot read your other files"),
  });

  const bin = folder();
  execFileSync("ln", ["-s", onPath(context, "git"), bin]);
  const without = await startCli(dir, ["doctor"], { PATH: bin }).finished;
  expect(without).toMatchObject({ status: 3, stdout: expect.stringContaining("apt install bubblewrap") });
});
