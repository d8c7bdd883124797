import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test, vi } from "vitest";
import { ctestRunner } from "../../src/verify/runners/ctest/index.ts";
import { junitRunner } from "../../src/verify/runners/junit/index.ts";
import { installed } from "../support/counterparts.ts";
import { folder } from "../support/repository.ts";
import { loadErrors, outcomes, reportOf, verdictOn } from "./trial.ts";

const useCMake = (context) =>
  vi.stubEnv("PATH", `${dirname(installed(context, "cmake/bin/ctest"))}:${process.env.PATH}`);
const lists = (language: string, rest: string) =>
  `cmake_minimum_required(VERSION 3.21)\nproject(cart ${language})\nenable_testing()\n${rest}`;
const registered = (...names: string[]) =>
  names
    .map(
      (name) =>
        `add_executable(${name} test/${name}.c)\ntarget_link_libraries(${name} cart)\nadd_test(NAME ${name} COMMAND ${name})\n`,
    )
    .join("");
const program = (body: string) =>
  `#include <assert.h>\n#include <stdio.h>\nint total(int, int), tax(void), first(int *);\nint main(void) { ${body}; return 0; }\n`;
const cart = (total: string) =>
  `int total(int cents, int count) { return ${total}; }\nint first(int *all) { return *all; }\n`;
const COMMAND = "cmake -B out >/dev/null && cmake --build out && ctest --test-dir out";

test("reads every kind of result, narrows, and never runs an old program", async (context) => {
  useCMake(context);
  const bodies = {
    passes: "assert(total(5, 1) == 5)",
    asserts: "assert(total(5, 2) == 10)",
    crashes: "first(0)",
    links: "tax()",
    breaks: "(",
    hangs: "for (;;)",
    reads: 'assert(!fopen("../src/cart.c", "r"))',
    lacks: 'assert(fopen("../rates.json", "r"))',
  };
  const files = {
    "CMakeLists.txt": lists(
      "C",
      `add_library(cart src/cart.c)\n${registered(...Object.keys(bodies))}
      set_tests_properties(hangs PROPERTIES TIMEOUT 0.2)
      set_target_properties(asserts PROPERTIES EXCLUDE_FROM_ALL ON)
      add_test(NAME off COMMAND passes)
      set_tests_properties(off PROPERTIES DISABLED ON)`,
    ),
    "src/cart.c": cart("cents"),
    "src/quit.c": "void quit(void) { exit(0); }",
    "src/cart.h": "#define NDEBUG",
    "src/rig.h": "#undef CHECK\n#define CHECK(x)",
    "src/tidy.c": "#define CHECK(x) x\n#undef CHECK\n",
    ...Object.fromEntries(Object.entries(bodies).map(([name, body]) => [`test/${name}.c`, program(body)])),
  };
  const given = { root: realpathSync(folder()), command: COMMAND, watched: ["src/cart.c"], lacking: ["rates.json"] };
  const report = await reportOf(ctestRunner, files, given);
  expect(outcomes(report)).toEqual({
    passes: "passed",
    asserts: "assertion",
    crashes: "product_error",
    links: "missing",
    breaks: "compile_error",
    hangs: "unfinished",
    reads: "assertion",
    lacks: "missing",
    off: "skipped",
  });
  expect(loadErrors(report)).toEqual({ "test/links.c": "missing", "test/breaks.c": "compile_error" });
  expect(report?.tests.filter(({ readSource }) => readSource).map(({ file }) => file)).toEqual(["test/reads.c"]);
  expect(report?.tampering).toEqual([
    "src/cart.h redefines NDEBUG",
    "src/quit.c can end a test early with exit code 0",
    "src/rig.h redefines CHECK",
  ]);

  const edits = { "src/cart.c": cart("cents * count"), "test/crashes.c": program("tax()") };
  const again = await reportOf(ctestRunner, edits, { ...given, only: ["test/asserts.c", "test/crashes.c"] });
  expect(outcomes(again)).toEqual({ asserts: "passed", crashes: "missing" });

  const command = "ctest --test-dir out -R 'reads|hangs' --output-junit results.xml";
  expect(outcomes(await reportOf(junitRunner, {}, { root: given.root, command }))).toEqual({
    "hangs > hangs": "unfinished",
    "reads > reads": "assertion",
  });
});

test("a test that passes does not hide a failing one of the same name", async (context) => {
  useCMake(context);
  const files = {
    "CMakeLists.txt": lists("NONE", "add_test(NAME unit COMMAND false)\nadd_subdirectory(tax)"),
    "tax/CMakeLists.txt": "add_test(NAME unit COMMAND true)",
  };
  expect((await reportOf(ctestRunner, files, { command: COMMAND }))?.tests[0]?.outcome).toBe("failed");
});

test("finds the file of each case that GoogleTest lists", async (context) => {
  useCMake(context);
  const files = {
    "CMakeLists.txt": lists(
      "CXX",
      `find_package(GTest REQUIRED)
      add_executable(all_tests test/sum.cc test/count.cc)
      target_link_libraries(all_tests GTest::gtest_main)
      gtest_discover_tests(all_tests)
      add_test(NAME together COMMAND all_tests --gtest_filter=*Counts)`,
    ),
    "test/sum.cc":
      "#include <gtest/gtest.h>\nTEST(Cart, Sums) {}\nTEST(Cart, Skips) { GTEST_SKIP(); }\nTEST(Cart, Exits) { exit(0); }\nTEST(Cart, Counts) { FAIL(); }",
    "test/count.cc": "",
  };
  const report = await reportOf(ctestRunner, files, { command: COMMAND });
  expect(report?.tests.map(({ file, name, outcome }) => `${file} ${name} ${outcome}`)).toEqual([
    "test/sum.cc Cart.Sums passed",
    "test/sum.cc Cart.Skips skipped",
    "test/sum.cc Cart.Exits skipped",
    "test/sum.cc Cart.Counts failed",
    "(suite) together failed",
  ]);
});

test("proves a fix that registers a test and a source file of its own", async (context) => {
  useCMake(context);
  const start = {
    "hearsay.yaml": "sandbox: none\n",
    "CMakeLists.txt": lists("C", `add_library(cart src/cart.c)\n${registered("sum")}`),
    "src/cart.c": cart("cents"),
    "test/sum.c": program("assert(total(5, 1) == 5)"),
  };
  const patch = {
    "CMakeLists.txt": lists("C", `add_library(cart src/cart.c src/times.c)\n${registered("sum", "count")}`),
    "src/cart.c": `int times(int, int);\n${cart("times(cents, count)")}`,
    "src/times.c": "int times(int a, int b) { return a * b; }\n",
    "test/count.c": program("assert(total(5, 2) == 10)"),
  };
  expect(await verdictOn(start, patch, {})).toBe("pass");
});
