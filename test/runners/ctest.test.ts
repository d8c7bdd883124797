import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCommands, printCommands } from "../../src/verify/runners/ctest/commands.ts";
import { ctestRunner } from "../../src/verify/runners/ctest/index.ts";
import { graftTests } from "../../src/verify/runners/ctest/registration.ts";
import { changesSetup, treeOf } from "./trial.ts";

const LISTS = `project(cart VERSION 1.0)
add_library(cart src/cart.c)
set(unit_tests sum)
if(BUILD_TESTING) # or (not
  add_executable(all test/main.c)
  add_test(NAME all COMMAND all)
endif()
`;
const NEW_TEST =
  "add_executable(count test/count.c)\ntarget_link_libraries(count cart)\nadd_test(NAME count COMMAND count)\n";
const normal = (text: string) => printCommands(parseCommands(text));

test.for([
  ["a new test", LISTS + NEW_TEST, false],
  [
    "a new test for one platform",
    `${LISTS}if(UNIX)\n${NEW_TEST}set_tests_properties(count PROPERTIES TIMEOUT 5)\nendif()`,
    false,
  ],
  ["a project's own function", `${LISTS}add_cart_test(count)`, false],
  ["a name in a list of tests", LISTS.replace("sum", "sum count"), false],
  ["a file in a test's program", LISTS.replace("test/main.c", "test/main.c test/count.c"), false],
  ["the product's files and version", LISTS.replace("cart.c", "total.c").replace("1.0", "1.1"), false],
  ["an expected failure", `${LISTS}${NEW_TEST}set_tests_properties(count PROPERTIES WILL_FAIL ON)`, true],
  [
    "a property of an old test",
    `${LISTS}${NEW_TEST}set_tests_properties(count all PROPERTIES PASS_REGULAR_EXPRESSION .)`,
    true,
  ],
  ["a flag", `${LISTS}target_compile_definitions(cart PUBLIC FAST)`, true],
  ["a variable", `set(BUILD_TESTING OFF)\n${LISTS}`, true],
  ["a removed test", LISTS.replace("add_test", "# add_test"), true],
  ["a test taken off a list", LISTS.replace("sum", "count"), true],
  ["another condition", LISTS.replace("if(BUILD_TESTING)", "if(FALSE)"), true],
  ["an else", LISTS.replace("  add_test", "else()\n  add_test"), true],
  ["another command", LISTS.replace("COMMAND all", "COMMAND true"), true],
] as const)("set-up: %s", async ([, after, expected]) => {
  expect(await changesSetup(ctestRunner, "CMakeLists.txt", LISTS, after)).toBe(expected);
});

test("moves registered tests between versions, and leaves the product's part", () => {
  const withTests = (text: string) => text.replace("sum", "sum count").replace("endif", `${NEW_TEST}endif`);
  const fixed = `${LISTS.replace("cart.c", "cart.c src/tax.c")}target_sources(cart PRIVATE src/vat.c)`;
  expect(graftTests("CMakeLists.txt", LISTS, withTests(fixed))).toBe(normal(withTests(LISTS)));
  expect(graftTests("CMakeLists.txt", withTests(fixed), LISTS)).toBe(normal(fixed));
  expect(graftTests("CMakeLists.txt", LISTS, fixed)).toBe(LISTS);
});

test("keeps the blocks balanced, whichever of them the other version adds", () => {
  const graft = (source: string, donor: string) => graftTests("CMakeLists.txt", source, donor);
  const start = "if(UNIX)\ntarget_sources(cart PRIVATE src/unix.c)\nendif()\n";
  const withElse = start.replace("endif", "else()\ntarget_sources(cart PRIVATE src/other.c)\nendif");
  expect([graft(start, withElse), graft(withElse, start)]).toEqual([start, withElse]);
  const count = "add_test(NAME count COMMAND all)\n";
  expect(graft(start, `if(UNIX)\n${count}endif()\n${start}`)).toBe(start.replace("\n", `\n${count}`));
  expect(graft(start, start.replace("endif", `else()\n${count}endif`))).toBe(
    `if(UNIX)\nelse()\n${count}endif()\n${start}`,
  );
});

test("reads back the commands that it prints", () => {
  const arg = fc.constantFrom("a", '"b ) #"', "[=[ ]] ) ]=]", '-Dx="y z"', "\\)", "( a )", "#[[ ) ]]", "# )\n");
  fc.assert(
    fc.property(fc.array(fc.array(arg)), (calls) => {
      const commands = parseCommands(calls.map((args) => `Set (${args.join(" ")})`).join("\n"));
      expect(commands.map(({ name }) => name)).toEqual(calls.map(() => "set"));
      expect(parseCommands(printCommands(commands))).toEqual(commands);
    }),
    { seed: 1 },
  );
});

test("finds the options and the folder that turn the tests on", async () => {
  const options = [
    "CART_TEST",
    "ENABLE_CART_TESTS",
    "X_BuildTests",
    "CART_FUZZ_TESTS",
    "NO_BUILD_TESTS",
    "INSTALL_GTEST",
  ];
  const tree = treeOf({
    "CMakeLists.txt": `project(Cart)\n${options.map((name) => `option(${name} "" OFF)`).join("\n")}`,
    "test/CMakeLists.txt": "enable_testing()",
  });
  expect((await ctestRunner.detectSetup(tree))?.match(/\w+(?==ON)/g)).toEqual(
    ["BUILD_TESTING", ...options.slice(0, 3)].map((name) => `D${name}`),
  );
  expect(await ctestRunner.detect(tree)).toMatch(/--test-dir cmake-build-tests\/test$/);
  expect(await ctestRunner.detect(treeOf({ "CMakeLists.txt": "project(cart)" }))).toBeUndefined();
});
