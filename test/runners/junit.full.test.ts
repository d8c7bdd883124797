import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test, vi } from "vitest";
import { junitRunner } from "../../src/verify/runners/junit/index.ts";
import { installed, onPath } from "../support/counterparts.ts";
import { folder } from "../support/repository.ts";
import { POM } from "./maven-project.ts";
import { loadErrors, outcomes, reportOf, treeOf } from "./trial.ts";

const maven = (context) =>
  `MAVEN_OPTS="$MAVEN_OPTS -XX:TieredStopAtLevel=1" ${onPath(context, "mvn")} -B -o -Dmaven.repo.local=${installed(context, "maven/repository")} test`;
const pathOf = (name) => `src/test/java/shop/${name}.java`;
const javaTest = (name, body) => ({
  [pathOf(name)]: `package shop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
class ${name} { ${body} }`,
});
const PROJECT = {
  "pom.xml": POM,
  "src/main/java/shop/Cart.java": `package shop;
class Cart { static int total(int cents, int count) { return cents; } static int share(int n) { return 1 / n; } }`,
};

test("reads every kind of result from Surefire, narrows, and forgets the last run", async (context) => {
  const files = {
    ...PROJECT,
    ...javaTest(
      "CartTest",
      `static int tries;
      @Test void passes() {}
      @Test void asserts() { assertEquals(2, Cart.total(1, 2)); }
      @Test void productThrows() { Cart.share(0); }
      @Test void reflects() throws Exception { Cart.class.getMethod("tax"); }
      @Test void breaks() { Integer.parseInt("x"); }
      @Test void objects() { throw new IllegalStateException("read twice"); }
      @Test @Disabled void disabled() {}
      @Test void assumes() { Assumptions.assumeTrue(false); }
      @Test void retried() { assertEquals(2, ++tries); }
      @Nested class Empty { @Test void passes() {} }`,
    ),
    ...javaTest("HookTest", "@BeforeAll static void start() { Cart.share(0); } @Test void never() {}"),
    ...javaTest("TextTest", `@Test void reads() { fail("src/main/java/shop/Cart.java"); }`),
    ...javaTest("ExitTest", "@Test void exits() { System.exit(0); }"),
  };
  const root = realpathSync(folder());
  const command = `${maven(context)} -Dsurefire.rerunFailingTestsCount=1`;
  const only = ["CartTest", "HookTest", "TextTest"].map(pathOf);
  const report = await reportOf(junitRunner, files, { root, command, only, watched: ["src/main/java/shop/Cart.java"] });
  expect(outcomes(report)).toEqual({
    "CartTest > passes": "passed",
    "CartTest > asserts": "assertion",
    "CartTest > productThrows": "product_error",
    "CartTest > reflects": "missing",
    "CartTest > breaks": "test_error",
    "CartTest > objects": "assertion",
    "CartTest > disabled": "skipped",
    "CartTest > assumes": "skipped",
    "CartTest > retried": "flaky",
    "CartTest$Empty > passes": "passed",
    "TextTest > reads": "assertion",
  });
  expect(loadErrors(report)).toEqual({ [pathOf("HookTest")]: "product_error" });
  expect(report?.tests.filter((each) => each.readSource).map(({ file }) => file)).toEqual([pathOf("TextTest")]);

  expect(await reportOf(junitRunner, {}, { root, command, only: [pathOf("ExitTest")] })).toSatisfy(
    (left) => !left?.tests.length,
  );
  const absent = await reportOf(junitRunner, javaTest("TaxTest", "@Test void taxes() { Cart.tax(); }"), {
    root,
    command,
  });
  expect([outcomes(absent), loadErrors(absent)]).toEqual([{}, { [pathOf("TaxTest")]: "missing" }]);
});

test("reads Gradle's modules, narrowed, with the installed Gradle when the wrapper has none", async (context) => {
  vi.stubEnv("PATH", `${dirname(installed(context, "gradle/bin/gradle"))}:${process.env.PATH}`);
  vi.stubEnv("HOME", folder());
  vi.stubEnv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
  const inModule = (name, files) => Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]);
  const { "pom.xml": _, ...product } = PROJECT;
  const files = Object.fromEntries([
    ["gradlew", "exit 1"],
    ["settings.gradle", "include 'cart', 'tax'"],
    [
      "build.gradle",
      `subprojects {
        apply plugin: "java"
        repositories { maven { url = "${installed(context, "maven/repository")}" } }
        dependencies {
          testImplementation "org.junit.jupiter:junit-jupiter:5.14.5"
          testRuntimeOnly "org.junit.platform:junit-platform-launcher:1.14.5"
        }
        test { useJUnitPlatform(); failFast = true; reports.junitXml.required = false }
      }`,
    ],
    ...inModule("cart", {
      ...product,
      ...javaTest(
        "CartTest",
        `@Test void asserts() { assertEquals(2, Cart.total(1, 2)); }
        @Test void productThrows() { Cart.share(0); }
        @Test @Disabled void disabled() {}
        @Nested class Empty { @Test void passes() {} }`,
      ),
      ...javaTest("OtherTest", "@Test void unwanted() {}"),
    }),
    ...inModule("tax", javaTest("TaxTest", "@Test void taxes() { new Tax(); }")),
  ]);
  const only = [`cart/${pathOf("CartTest")}`, `tax/${pathOf("TaxTest")}`];
  const report = await reportOf(junitRunner, files, { command: (await junitRunner.detect(treeOf(files))) ?? "", only });
  expect(outcomes(report)).toEqual({
    "CartTest > asserts()": "assertion",
    "CartTest > productThrows()": "product_error",
    "CartTest > disabled()": "skipped",
    "CartTest$Empty > passes()": "passed",
  });
  expect(loadErrors(report)).toEqual({ [`tax/${pathOf("TaxTest")}`]: "missing" });
});
