import { expect, test } from "vitest";
import { isOnlyForTests } from "../../src/verify/proof/test-dependencies.ts";

const GO = "module a\nrequire b.io/b v1.0.0\n";
const pom = (...scopes: string[]) =>
  scopes.map((scope) => `<dependency><scope>${scope}</scope></dependency>`).join("\n");

test.for([
  ["go.mod", GO, "module a\nrequire (\n\tb.io/b v1.0.0\n\tc.io/c v1.0.0 // indirect\n)\n", true],
  ["go.mod", GO, GO.replace("v1.0.0", "v1.1.0"), false],
  ["go.mod", GO, `${GO}replace b.io/b => ./b`, false],
  ["Cargo.toml", "", '[dev-dependencies]\na = "1"', true],
  ["Cargo.toml", "", '[dependencies]\na = "1"', false],
  ["pom.xml", pom("compile"), pom("test", "compile"), true],
  ["pom.xml", pom("test"), pom("test", "compile"), false],
  ["build.gradle.kts", "", 'testImplementation("a:b:1")', true],
  ["build.gradle", "", "implementation 'a:b:1'", false],
] as const)("%s from %j to %j changes only the packages of tests: %s", ([path, before, after, expected]) => {
  expect(isOnlyForTests(path, before, after)).toBe(expected);
});
