import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { claimDraft, downloadModel, hubFolder } from "../../src/adapters/embeddings/local/hub.ts";
import { realSurroundings } from "../../src/adapters/sources/configured.ts";
import { folder, write } from "../support/repository.ts";
import { standIn } from "../support/stand-in.ts";

const MODEL = { model: "maker/small", revision: "main", prefix: "" };
const WEIGHTS = "0123456789".repeat(100);

/** As on the hub, small files come directly, and a large one by a redirect that names its checksum. */
async function hub(served = WEIGHTS) {
  const storage = await standIn(({ headers }) => {
    const from = Number(headers.range?.match(/\d+/)?.[0] ?? 0);
    return { status: from >= served.length ? 416 : from > 0 ? 206 : 200, body: served.slice(from) };
  });
  const checksum = createHash("sha256").update(WEIGHTS).digest("hex");
  const server = await standIn(({ url }) => {
    if (!url.pathname.startsWith("/maker/small/resolve/main/")) return { status: 401 };
    if (/main\/(config|tokenizer)\.json$/.test(url.pathname)) return { body: { model_type: "mpnet" } };
    if (!url.pathname.endsWith("onnx/model.onnx")) return { status: 404 };
    return { status: 302, headers: { location: `${storage.url}/blob`, "x-linked-etag": `"${checksum}"` } };
  });
  onTestFinished(storage.close);
  onTestFinished(server.close);
  const env: NodeJS.ProcessEnv = { HF_ENDPOINT: server.url, HF_HOME: folder(), HF_TOKEN: "made-up" };
  const surroundings = { ...realSurroundings("/", new AbortController().signal), env, progress: () => {} };
  const target = hubFolder(MODEL, env);
  return { server, storage, env, target, download: (model = MODEL) => downloadModel(model, target, surroundings) };
}

test.each([
  [400, ["bytes=400-"]],
  [1000, ["bytes=1000-", undefined]],
])("a download that stopped after %i bytes goes on, and the token stays with the hub", async (bytes, ranges) => {
  const { server, storage, target, download } = await hub();
  write(await claimDraft(target), { "onnx/model.onnx.part": WEIGHTS.slice(0, bytes) });
  await download();
  expect(readFileSync(join(target, "onnx/model.onnx"), "utf8")).toBe(WEIGHTS);
  expect(readdirSync(dirname(target))).toEqual(["main"]);
  expect(storage.requests.map(({ headers }) => headers.range)).toEqual(ranges);
  expect(server.requests[0].headers.authorization).toBe("Bearer made-up");
  expect(storage.requests[0].headers.authorization).toBeUndefined();
});

test("damaged weights never become a model", async () => {
  const { target, download } = await hub(WEIGHTS.replace("0", "x"));
  await expect(download()).rejects.toThrow("does not match its checksum");
  expect(existsSync(target)).toBe(false);
});

test("a refusal names the model, and offline nothing is asked", async () => {
  const { server, env, download } = await hub();
  await expect(download({ ...MODEL, model: "maker/typo" })).rejects.toThrow(/maker\/typo .* answered 401/);
  env.HF_HUB_OFFLINE = "1";
  await expect(download()).rejects.toThrow("HF_HUB_OFFLINE");
  expect(server.requests).toHaveLength(1);
});
