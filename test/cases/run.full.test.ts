import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { listExclusiveResources } from "../../src/verify/cases/run/index.ts";
import { filesOnDisk } from "../../src/verify/cases/source.ts";
import { realSandbox } from "../support/counterparts.ts";
import { caseWith, contextWith, folderWith, run, sees } from "./run-support.ts";

const SERVER = `require("http").createServer((request, response) => {
  let body = "";
  request.on("data", (chunk) => (body += chunk)).on("end", () => {
    if (request.url === "/hang") return response.write("do");
    response.statusCode = request.url === "/gone" ? 404 : 200;
    response.end(JSON.stringify({ url: request.url, method: request.method, body: body && JSON.parse(body) }));
  });
}).listen(process.env.HEARSAY_PORT, "127.0.0.1", () => console.log("listening"));`;
const API = "http://127.0.0.1:$HEARSAY_PORT";
const done = { equals: "done" };

test.each([
  [{ expects: [sees({ run: "x" }, done, { until: done })] }, "expects[0].wait.deadline: missing"],
  [{ expects: [sees({ run: "x" }, {})] }, "expects[0].assert: expected at least one of"],
  [{ expects: [sees({ run: "x" }, { json_path: "$.a" })] }, "expects[0].assert: expected at least one of"],
  [{ expects: [sees({ run: "x", file: "y" }, done)] }, "probe: expected only one of run and file"],
  [{ expects: [sees({ file: "y" }, { exit_code: 0 })] }, "assert.exit_code: only a run probe"],
  [{ expects: [sees({ file: "y" }, { golden: "../x" })] }, "assert.golden: expected a relative path"],
  [{ expects: [sees({ file: "y" }, { equal: 1 })] }, "did you mean equals?"],
  [{ trigger: { run: "x", handle: "(" } }, "trigger.handle: expected a valid regular expression"],
  [{ trigger: { http: { method: "GET" } } }, "trigger.http.url: missing"],
  [{ services: [{ run: "x", ready: {} }] }, "services[0].ready: expected one of port, http, log or run"],
  [{ timezone: "Mars/Base" }, "timezone: expected a time zone"],
])("a faulty case is refused by its key: %j", (keys, message) => {
  expect(() => caseWith(keys)).toThrow(message);
});

test("assertions compare as people expect", async () => {
  const rows: Array<[string, object, string]> = [
    [" done ", done, "pass"],
    ["undone", done, "fail"],
    ["3.0", { equals: 3 }, "pass"],
    ["", { equals: 0 }, "fail"],
    ["True", { equals: true }, "pass"],
    ["1.1", { equals: 1, tolerance: 0.1 }, "pass"],
    ["1.11", { equals: 1, tolerance: 0.1 }, "fail"],
    ["a 12", { contains: ["a", 12], matches: "^a" }, "pass"],
    ["a 12", { contains: "a", matches: "^b" }, "fail"],
    ['{"b":2,"a":[1]}', { equals: { a: [1], b: 2 } }, "pass"],
    ['{"a":[1,2]}', { json_path: "$.a[-1]", equals: 2 }, "pass"],
    ["{}", { json_path: "$.constructor", matches: "." }, "fail"],
    ['{"a":1}', { schema: { required: ["a"] } }, "pass"],
    ['{"a":1}', { schema: { properties: { a: { type: "string" } } } }, "fail"],
  ];
  const result = await run({ expects: rows.map(([text, assert]) => sees({ run: `echo '${text}'` }, assert)) });
  expect(result.verdicts).toEqual(rows.map(([, , verdict]) => verdict));
  expect(result).toMatchObject({ verdict: "fail", reason: "it: expected done, found undone" });
});

test("missing evidence is unobserved, and a wait fails only on a settled value", async () => {
  const wait = (deadline: string) => ({ until: { matches: "done|error" }, deadline, every: "10ms" });
  const { verdicts } = await run({
    trigger: { run: '(sleep 0.3; echo error > "$HEARSAY_TMP/state") &' },
    expects: [
      sees({ file: "$HEARSAY_TMP/state" }, done, wait("30s")),
      sees({ run: "exit 3" }, { exit_code: 3 }),
      sees({ run: "echo done; exit 1" }, done),
      sees({ run: "./absent" }, { exit_code: 0 }),
      sees({ file: "absent" }, done),
      sees({ http: API }, { status: 200 }),
      sees({ run: "echo running" }, done, wait("200ms")),
      sees({ run: "echo done; sleep 600" }, done, wait("200ms")),
    ],
  });
  expect(verdicts).toEqual(["fail", "pass", ...Array(6).fill("unobserved")]);
});

test.each([
  [{ run: "exit 2" }, sees({ run: "echo done" }, done), "blocked"],
  [{ run: "exit 2" }, sees({ run: "echo error" }, done), "fail"],
  [{ run: "exit 2" }, sees("trigger", { exit_code: 2 }), "pass"],
  [{ run: "./absent" }, sees({ run: "echo error" }, done), "blocked"],
  [{ run: "sleep 600", timeout: "50ms" }, sees({ run: "echo done" }, done), "blocked"],
  [{ run: "echo done", handle: "job=(\\w+)" }, sees("trigger", done), "unobserved"],
])("a trigger that goes wrong: %j", async (trigger, expectation, verdict) => {
  expect((await run({ trigger, expects: [expectation] })).verdict).toBe(verdict);
});

test("an HTTP chain in which the handle stays data", async () => {
  const id = "../a b;$(touch x)$HOME";
  const root = folderWith({ "server.js": SERVER, "out/keep": "", "a b;$(touch x)$HOME": "done" });
  const result = await run(
    {
      services: [{ run: "node server.js", ready: { http: API } }],
      trigger: { http: { url: API, json: { id: id.replace("$HOME", "$$$$HOME") } }, handle: "$.body.id" },
      expects: [
        sees({ http: `${API}/$HEARSAY_HANDLE` }, { json_path: "$.url", equals: `/${encodeURIComponent(id)}` }),
        sees({ run: 'echo "$HEARSAY_HANDLE"' }, { equals: id }),
        sees({ http: `${API}/gone` }, { status: 404 }),
        sees({ http: `${API}/gone` }, { contains: "gone" }),
        sees({ http: `${API}/hang`, timeout: "200ms" }, { contains: "do" }),
        sees({ file: "out/$HEARSAY_HANDLE" }, done),
      ],
    },
    { root },
  );
  expect(result.verdicts).toEqual(["pass", "pass", "pass", "unobserved", "unobserved", "unobserved"]);
  expect(result.expectations[5]?.reason).toContain("climb out");
  expect(existsSync(join(root, "x"))).toBe(false);
});

test("nothing outlives a case, and a service that does not start blocks it", async () => {
  const root = folderWith();
  const stays = (name: string) => `sleep 600 & echo $! > ${name}`;
  const services = [{ run: `${stays("service")}; echo up; wait`, ready: { log: "^up$" } }];
  const expects = [sees({ run: "kill -0 $(cat service trigger)" }, { exit_code: 0 })];
  expect((await run({ services, trigger: { run: stays("trigger") }, expects }, { root })).verdict).toBe("pass");
  for (const name of ["service", "trigger"])
    await vi.waitFor(
      () => expect(() => process.kill(Number(readFileSync(join(root, name), "utf8")), 0)).toThrow(),
      30_000,
    );

  expect(await run({ services: [{ name: "api", run: "echo oops; exit 1", ready: { run: "false" } }] })).toMatchObject({
    verdict: "blocked",
    reason: "the service api exited with code 1 before it was ready",
    log: expect.stringContaining("oops"),
  });
});

test("fixtures, time zone, locale and variables are pinned", async () => {
  const root = folderWith({ "data/in.txt": "x" });
  const keys = {
    fixtures: ["data/in.txt"],
    timezone: "Asia/Tokyo",
    env: { INPUT: "$HEARSAY_TMP/in.txt" },
    expects: [sees({ run: 'echo $(cat "$INPUT") $TZ $LC_ALL' }, { equals: "x Asia/Tokyo C.UTF-8" })],
  };
  expect((await run(keys, { root })).verdict).toBe("pass");
  const changed = await run({ fixtures: [{ path: "data/in.txt", sha256: "a".repeat(64) }] }, { root });
  expect(changed).toMatchObject({ verdict: "blocked", reason: expect.stringContaining("has changed") });
});

test("golden files come from the case's source, never from the checkout", async () => {
  const root = folderWith({ "hearsay/baselines/new.txt": "one", "hearsay/baselines/other.txt": "one" });
  const source = filesOnDisk(
    folderWith({ "hearsay/baselines/same.txt": "one\n", "hearsay/baselines/other.txt": "two" }),
  );
  const expects = ["same.txt", "other.txt", "new.txt"].map((golden) => sees("trigger", { golden }));
  const { verdicts, expectations } = await run({ trigger: { run: "echo one" }, expects }, { root }, source);
  expect(verdicts).toEqual(["pass", "fail", "unobserved"]);
  expect(expectations[2]).toMatchObject({
    baseline: "hearsay/baselines/new.txt",
    attachments: [{ role: "observed", base64: btoa("one\n") }],
  });
});

test("it judges real values and returns redacted ones", async () => {
  vi.stubEnv("SHOP_TOKEN", "plain-words");
  const token = ["ghp", "a1B2".repeat(9)].join("_");
  const result = await run({
    constraints: { data: "staging", redact: ["name", "/C-\\d+/"], env: ["SHOP_TOKEN"] },
    trigger: { run: `echo '{"name":"Ada King","key":"${token}","order":"C-17"}'; echo $SHOP_TOKEN >&2` },
    expects: [
      sees("trigger", { json_path: "$.name", equals: "Ada King" }),
      sees({ run: "echo $SHOP_TOKEN" }, { equals: "plain-words" }),
      sees("trigger", { golden: "x" }),
    ],
  }).finally(vi.unstubAllEnvs);
  expect(result.verdicts).toEqual(["pass", "pass", "unobserved"]);
  expect(result.expectations[2]?.baseline).toBeUndefined();
  const kept = JSON.stringify(result) + atob(result.expectations[2]?.attachments[0]?.base64 ?? "");
  for (const secret of ["Ada", token, "plain-words", "C-17"]) expect(kept).not.toContain(secret);
});

test("a fixed port is exclusive where the loopback is shared", () => {
  const loaded = caseWith({ exclusive: "db", trigger: { http: "http://localhost:8080/" } });
  expect(listExclusiveResources(contextWith(), loaded)).toEqual(["db", "port 8080"]);
});

test("in a sandbox a case has one loopback and its working tree, but not the rules or the store", async (context) => {
  const guarded = [".git/config", "hearsay/cases/a.yaml", "hearsay.yaml"];
  const root = folderWith({
    "server.js": SERVER,
    ".hearsay/store": "done",
    ...Object.fromEntries(guarded.map((name) => [name, "kept"])),
  });
  const result = await run(
    {
      services: [{ run: "node server.js", ready: { port: "$HEARSAY_PORT" } }],
      trigger: { run: `for file in ${guarded.join(" ")} made; do echo done > $file; done` },
      expects: [
        sees({ http: API }, { status: 200 }),
        sees({ file: "made" }, done),
        sees("trigger", { exit_code: 0 }),
        sees({ run: "echo 1" }, { schema: { type: "number" } }),
        ...guarded.map((file) => sees({ file }, { equals: "kept" })),
        sees({ file: ".hearsay/store" }, done),
      ],
    },
    { root, sandbox: await realSandbox(context, root) },
  );
  expect(result.verdicts, result.log).toEqual([...Array(7).fill("pass"), "unobserved"]);
  expect(readFileSync(join(root, "made"), "utf8")).toBe("done\n");
});

test("an interruption throws, and stops what the case started", async () => {
  const [root, controller] = [folderWith(), new AbortController()];
  const running = run(
    { trigger: { run: "echo $$ > new; mv new pid; sleep 600" } },
    { root, signal: controller.signal },
  );
  const pid = await vi.waitFor(() => Number(readFileSync(join(root, "pid"), "utf8")), 30_000);
  controller.abort(new Error("interrupted"));
  await expect(running).rejects.toThrow("interrupted");
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 30_000);
});
