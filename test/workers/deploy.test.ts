import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { buildProgram } from "../../src/cli/program.ts";
import { OPERATIONS } from "../../src/operations/index.ts";
import { packageFile } from "../../src/system/package-files.ts";

const read = (name: string) => readFileSync(packageFile("deploy", name), "utf8");
const { services, volumes } = parse(read("compose.yaml"), { merge: true });

test.for<[string, string[]]>([
  ["the image", JSON.parse(read("Dockerfile").match(/^CMD (.*)/m)?.[1] ?? "")],
  ["Compose's server", services.server.command],
  ["Compose's worker", services.worker.command],
  [
    "the unit",
    read("hearsay-worker.service")
      .match(/^ExecStart=.* hearsay (.*)/m)?.[1]
      ?.split(" ") ?? [],
  ],
])("%s starts a command that Hearsay accepts", async ([, words]) => {
  const accepted: boolean[] = [];
  await buildProgram(async ({ spec, input }) => {
    accepted.push(OPERATIONS[spec.name].input.safeParse(input).success);
  }).parseAsync(words, { from: "user" });
  expect(accepted).toEqual([true]);
});

test("Compose declares its volumes, and publishes ports on loopback only", () => {
  const all = Object.values<{ volumes: string[]; ports?: string[] }>(services);
  const mounted = all.flatMap((service) => service.volumes.map((mount) => mount.split(":")[0]));
  expect(new Set(mounted)).toEqual(new Set(Object.keys(volumes)));
  expect(all.flatMap(({ ports }) => ports ?? [])).toEqual(["127.0.0.1:7433:7433"]);
});
