import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { hubFolder } from "../../src/adapters/embeddings/local/hub.ts";
import { DEFAULT_MODEL } from "../../src/core/config/embeddings.ts";
import { dot, unit } from "../../src/core/vectors.ts";
import { startCli } from "../support/cli.ts";
import { installed } from "../support/counterparts.ts";
import { testProject } from "../support/project.ts";
import { folder, write } from "../support/repository.ts";
import { embedderFor, report, signalsOf } from "./support.ts";

test("with the default model, reports in four languages find their English twins", async (context) => {
  const weights = installed(context, "embeddings/granite-embedding-107m-multilingual/model.safetensors");
  const env = { HF_HOME: folder(), HF_HUB_OFFLINE: "1" };
  const cached = hubFolder({ model: DEFAULT_MODEL, revision: "main", prefix: "" }, env);
  mkdirSync(dirname(cached), { recursive: true });
  symlinkSync(dirname(weights), cached);
  const project = testProject({ embeddings: "local" });
  const texts = [
    "The battery drains overnight while the app is in the background",
    "My notes are not synchronised between two computers",
    "The font is too small to read on a tablet",
    "I was billed again after cancelling my subscription",
    "应用在后台运行时，一晚上就把电量耗光了",
    "二台のパソコンの間でメモが同期されません",
    "태블릿에서 글씨가 너무 작아서 읽을 수 없어요",
    "Nach der Kündigung meines Abos wurde erneut abgebucht",
  ];
  write(project.dir, { "rows.json": JSON.stringify(texts.map((text, index) => report(`${index + 1}`, text))) });
  expect(await startCli(project.dir, ["import", "rows.json"], env).finished).toMatchObject({ status: 0 });
  const signals = await signalsOf(project);
  expect([5, 6, 7, 8].map((id) => signals[id].similar[0]?.source_id)).toEqual(["1", "2", "3", "4"]);
});

test("an ONNX model in a folder tells near from far, and takes a long text", async (context) => {
  const model = installed(context, "embeddings/all-MiniLM-L6-v2/onnx/model_quantized.onnx");
  const texts = [
    "The weather is lovely today.",
    "It's so sunny outside!",
    "He drove to the stadium.",
    "a ".repeat(900),
  ];
  const [weather, sunny, stadium, long] = (await embedderFor(dirname(dirname(model))).embed(texts)).map(unit);
  expect(dot(weather, sunny)).toBeCloseTo(0.67, 1);
  expect(dot(weather, stadium)).toBeCloseTo(0.1, 1);
  expect(long).toHaveLength(384);
});
