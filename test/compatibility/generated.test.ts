import { readFileSync } from "node:fs";
import { Validator } from "@cfworker/json-schema";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Case } from "../../src/core/cases/case.ts";
import { Config } from "../../src/core/config/config.ts";
import { readLessons } from "../../src/domain/lessons/read.ts";
import { formatLesson } from "../../src/domain/lessons/write.ts";
import { packageFile } from "../../src/system/package-files.ts";
import { FORMATS, restoreFixture } from "./fixture.ts";
import { reference } from "./reference.ts";
import { FILE_SCHEMAS } from "./surface.ts";

const CURE = "run `npm run snapshots`";

function fits(name: keyof typeof FILE_SCHEMAS, value: unknown) {
  return new Validator(JSON.parse(JSON.stringify(FILE_SCHEMAS[name])), "7").validate(value).valid;
}

test("docs/reference.md says what the code does", async () => {
  await expect(reference(), CURE).toMatchFileSnapshot(packageFile("docs/reference.md"));
});

test.for(Object.entries(FILE_SCHEMAS))("the JSON Schema of a %s is current", async ([name, schema]) => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`, CURE).toMatchFileSnapshot(packageFile(`schemas/${name}.json`));
});

test("the schemas take the demo's config and lessons", async () => {
  const { dir } = restoreFixture(FORMATS.at(-1) ?? 0);
  expect(fits("config", parse(readFileSync(`${dir}/hearsay.yaml`, "utf8")))).toBe(true);
  const { lessons } = await readLessons({ root: dir });
  expect(lessons).not.toEqual([]);
  for (const { file, text, ...lesson } of lessons) expect(fits("lesson", parse(formatLesson(lesson))), file).toBe(true);
  expect([{ rule: "Say so" }, { reason: "It has no rule" }].map((lesson) => fits("lesson", lesson))).toEqual([
    true,
    false,
  ]);
});

test.for([
  [{}, true],
  [{ embeddings: "local", sources: [{ kind: "github", repo: "owner/name" }] }, true],
  [{ autonomy: { merge: "always" } }, false],
  [{ chekcs: {} }, false],
] as const)("the schema and the reader agree on the config %j", ([config, isValid]) => {
  expect([fits("config", config), Config.safeParse(config).success]).toEqual([isValid, isValid]);
});

const expectation = { target: "output", probe: { run: "true" }, assert: { contains: ["ok"] } };
test.for([
  [{}, true],
  [{ priority: "p1", covers: "src/**", ports: "PORT", fixtures: "a.json", env: { COUNT: 3 } }, true],
  [{ expects: [{ ...expectation, probe: "trigger", assert: { contains: 404 } }] }, true],
  [{ priority: "P4" }, false],
  [{ priority: undefined }, false],
  [{ expects: [{ ...expectation, probe: "page" }] }, false],
  [{ expects: [] }, false],
] as const)("the schema and the reader agree on a case with %j", ([change, isValid]) => {
  const written = JSON.parse(
    JSON.stringify({ id: "a", priority: "P0", trigger: { run: "true" }, expects: [expectation], ...change }),
  );
  expect([fits("case", written), Case.safeParse(written).success]).toEqual([isValid, isValid]);
});
