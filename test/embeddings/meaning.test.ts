import { expect, onTestFinished, test, vi } from "vitest";
import { cli } from "../support/cli.ts";
import { testProject } from "../support/project.ts";
import { repository, write } from "../support/repository.ts";
import { embeddingServer, report, signalsOf, storedVectors } from "./support.ts";

const LOGIN = report("1", "I can't log in to my account, it fails with an error");
const SHEET = report("2", "Please add a way to download a spreadsheet");
const SHEET_ZH = report("3", "希望可以把数据保存成表格");
const SIGN_IN = report("4", "Trying to sign in crashes everything, totally broken");

async function withEndpoint(more: object = {}) {
  const server = await embeddingServer();
  return { server, project: testProject({ embeddings: { ...server.config, ...more } }) };
}

test("a twin in another language is suggested, and a paraphrase joins until a person parts them", async () => {
  const { project } = await withEndpoint();
  await project.importRows([LOGIN, SHEET, SHEET_ZH, SIGN_IN]);
  const signals = await signalsOf(project);
  expect(signals[3].similar[0]).toMatchObject({ source_id: "2" });
  expect(signals[3].similar[0].reasons).toContain("close in meaning, in another language");
  expect(signals[3].cluster_id).not.toBe(signals[2].cluster_id);
  expect(signals[4]).toMatchObject({ cluster_id: signals[1].cluster_id, pinned: false });

  await project.call("cluster split", { cluster_id: signals[1].cluster_id, signal_ids: [signals[4].signal_id] });
  await project.call("signal label", { signal_id: signals[4].signal_id, kind: "bug_candidate" });
  await project.importRows([report("5", "The footer has a typo")]);
  const after = await signalsOf(project);
  expect(after[4].cluster_id).not.toBe(after[1].cluster_id);
  expect(after[4].similar[0].reasons).toContain("close in meaning");
});

test("a series stays apart, however close its meaning", async () => {
  const { project } = await withEndpoint();
  await project.importRows([report("1", "Please upgrade react to 19"), report("2", "Please upgrade vite to 7")]);
  const signals = await signalsOf(project);
  expect(signals[2].similar[0].reasons).toContain("close in meaning");
  expect(signals[2].cluster_id).not.toBe(signals[1].cluster_id);
});

test("an earlier report that arrives late is added to its twin's matches", async () => {
  const { project } = await withEndpoint();
  await project.importRows([SHEET_ZH]);
  await project.importRows([SHEET]);
  const signals = await signalsOf(project);
  expect(signals[3].similar).toMatchObject([{ source_id: "2" }]);
  expect(signals[2].similar).toEqual([]);
});

test("an endpoint sees only what it is cleared for, each text once, and gets its key", async () => {
  vi.stubEnv("VECTOR_KEY", "made-up");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { project, server } = await withEndpoint({ api_key_env: "VECTOR_KEY" });
  const rows = [LOGIN, { ...SHEET, visibility: "internal" }, { ...SIGN_IN, visibility: "private" }];
  await project.importRows(rows);
  await project.importRows([...rows, SHEET_ZH]);
  expect(server.texts.filter((text) => rows.some(({ body }) => body === text))).toEqual([LOGIN.body]);
  expect(server.requests[0].headers.authorization).toBe("Bearer made-up");
  expect((await project.call("run", { dry_run: true })).due).toEqual([]);
});

test.each([
  ["refuses", { status: 401, body: "bad key" }, "answered 401"],
  ["is a web page", { body: "<html>" }, "did not answer in JSON"],
  ["leaves texts out", { body: { data: [{ index: 0, embedding: [1] }] } }, "one vector of one size for each text"],
])("when the endpoint %s, wording stands with a notice, and `run` finishes later", async (_, fault, notice) => {
  const { project, server } = await withEndpoint();
  server.state.fault = fault;
  write(project.dir, { "rows.json": JSON.stringify([SHEET, SHEET_ZH]) });
  const { status, stderr } = await cli(project.dir, "import", "rows.json");
  expect(status).toBe(0);
  expect(stderr.match(/Going on without embeddings/g)).toHaveLength(1);
  expect(stderr).toContain(notice);
  expect((await signalsOf(project))[2].cluster_id).not.toBeNull();
  const { checks } = await project.call("doctor", {});
  expect(checks.find(({ topic }) => topic === "embeddings")?.result).toBe(
    notice.includes("each text") ? "ok" : "problem",
  );

  server.state.fault = undefined;
  await project.call("run", {});
  expect((await signalsOf(project))[3].similar[0].source_id).toBe("2");
});

test("an edit replaces the vector, and forgetting erases it, even while the model reads", async () => {
  const { project, server } = await withEndpoint();
  await project.importRows([LOGIN, SHEET_ZH]);
  await project.importRows([{ ...LOGIN, body: SHEET.body }]);
  const signals = await signalsOf(project);
  expect(signals[3].similar[0].source_id).toBe("1");
  await project.call("signal forget", { signal_ids: [signals[1].signal_id] });
  expect(await storedVectors(project)).toMatchObject([{ signal_id: signals[3].signal_id }]);

  server.state.before = async (texts) => {
    if (!texts.includes(SIGN_IN.body)) return;
    await project.call("signal forget", { signal_ids: [(await signalsOf(project))[4].signal_id] });
  };
  await project.importRows([SIGN_IN]);
  expect(await storedVectors(project)).toHaveLength(1);
});

test("vectors of a model that was swapped under its name are not mixed with the new ones", async () => {
  const { project, server } = await withEndpoint();
  await project.importRows([SHEET]);
  server.state.shift = 1000;
  await project.importRows([SHEET_ZH]);
  await project.call("run", {});
  expect((await signalsOf(project))[3].similar[0].source_id).toBe("2");
});

test("init writes the choice and contacts nothing", async () => {
  const dir = repository({});
  const { stdout } = await cli(dir, "init", "--yes", "--embeddings", "local", "--json");
  expect(JSON.parse(stdout).content).toContain("\nembeddings: local\n");
  expect((await cli(dir, "init", "--yes", "--embeddings", "off")).stderr).toContain("Set `embeddings: off`");
});
