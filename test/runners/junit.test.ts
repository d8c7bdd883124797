import fc from "fast-check";
import { expect, test } from "vitest";
import { junitRunner } from "../../src/verify/runners/junit/index.ts";
import { parseXml } from "../../src/verify/runners/junit/xml.ts";
import { POM } from "./maven-project.ts";
import { changesSetup, reportOf, verdictOn } from "./trial.ts";

const suite = (cases) => `<testsuites><testsuite name="all">${cases}</testsuite></testsuites>`;

test("takes only the fresh reports that the glob names", async () => {
  const files = { "a.txt": suite('<testcase name="a &amp; b"/>'), "out/stale.xml": suite('<testcase name="stale"/>') };
  const command = "cp a.txt out/fresh.xml; cp a.txt other.xml";
  const report = await reportOf(junitRunner, files, { command, reports: "out/*.xml" });
  expect(report?.tests.map(({ name }) => name)).toEqual(["a & b"]);
  expect(await reportOf(junitRunner, files, { command: "true" })).toBeUndefined();
  expect(await reportOf(junitRunner, files, { command: "head -c 50 a.txt > cut.xml" })).toBeUndefined();
});

test("proves a fix from results that name no file", async () => {
  const script = (...counts) => `for n in ${counts.join(" ")}; do
  [ "$(sh total.sh 5 $n)" = $((5 * n)) ] && problem= || problem='<failure/>'
  cases="$cases<testcase name='$n units'>$problem</testcase>"
done; mkdir -p out; echo "${suite("$cases").replaceAll('"', "'")}" > out/results.junit`;
  const start = { "total.sh": "echo $1", "test/run.sh": script(1) };
  const patch = { "total.sh": "echo $(($1 * $2))", "test/run.sh": script(1, 2) };
  const checks = { test: { runner: "junit", command: "sh test/run.sh", reports: "./out/*.junit" } };
  expect(await verdictOn(start, patch, checks)).toBe("pass");
});

test("expands no entity, and survives any text", async () => {
  const parsed = await parseXml('<!DOCTYPE a [<!ENTITY e "boom">]><a>&e;&#x41;&#66;</a>');
  expect(parsed?.text).toBe("&e;AB");
  expect(await parseXml("<a>".repeat(5000) + "</a>".repeat(5000))).toBeUndefined();
  const cut = fc.nat(POM.trim().length - 1).map((length) => POM.slice(0, length));
  await fc.assert(
    fc.asyncProperty(cut, async (xml) => (await parseXml(xml)) === undefined),
    { seed: 1 },
  );
});

test.for([
  ["a version", "pom.xml", POM, POM.replace("5.14.5", "5.14.6").replace(">1.0<", ">1.1<"), false],
  ["a property", "pom.xml", POM, POM.replace("<properties>", "<properties><test>CountTest</test>"), true],
  ["a dependency", "build.gradle", "", "dependencies {\n  implementation 'a:b:1'\n}", false],
  ["a filter", "build.gradle", "", "test {\n  exclude '**/CartTest*'\n}", true],
  ["options", ".mvn/maven.config", undefined, "-DskipTests", true],
  ["a shadow", "src/main/java/org/junit/Assert.java", undefined, "", true],
] as const)("set-up: %s in %s", async ([, path, before, after, expected]) => {
  expect(await changesSetup(junitRunner, path, before, after)).toBe(expected);
});
