// One CMake file both builds the product and registers its tests. This tells those two parts apart.
import {
  type Block,
  type Call,
  type Command,
  nameOfBlock,
  pairCommands,
  parseCommands,
  printCommands,
  subjectOf,
  unquote,
} from "./commands.ts";
import { C_FILE, isCMakeFile, isTestPath } from "./paths.ts";

const BLOCK = /^(end)?(if|foreach)$|^else(if)?$/;
const DESCRIBES_PROJECT = /^(project|cmake_minimum_required|install|export|message|source_group)$/;
const LISTS_SOURCES = /^(add_library|add_executable|target_sources|set|list)$/;
const ADJUSTS = /^(target_\w+|set_(target|tests)_properties|set_property|add_dependencies)$/;
const COPIES = /^(configure_file|file)$/;
const DISARMS = /WILL_FAIL|DISABLED|SKIP_|FIXTURES_|NDEBUG/;
/** A name in one of these lists is an option, or a test that is left out. */
const STEERS = /^(CMAKE|CTEST)_|FLAG|OPT|DEF|ARG|LIB|SKIP|EXCLU|IGNOR|DISABL|FAIL|REMOVE|FILTER|PROP/i;

/** The product's part of `source`, with the tests that `donor` registers in place of its own. */
export function graftTests(path: string, source: string, donor: string): string {
  if (!isCMakeFile(path)) return source;
  const [own, given] = [parseCommands(source), parseCommands(donor)];
  const pairs = pairCommands(own, given);
  const counterparts = new Map([...pairs].map(([other, command]) => [command, other]));
  const dropped = findRegistrations(
    own.filter((command) => !counterparts.has(command)),
    given,
  );
  const taken = findRegistrations(
    given.filter((command) => !pairs.has(command)),
    own,
  );

  const followers = new Map<Command | undefined, Call[]>();
  for (const [at, command] of given.entries()) {
    if (!taken.has(command)) continue;
    // It goes after the earlier commands that both files have, in copies of any blocks that are not open there.
    const earlier = new Set(given.slice(0, at).map((each) => pairs.get(each)));
    const anchor = own.findLast((each) => earlier.has(each) && isWithin(command, each.blocks));
    const wrapped = wrap(command, command.blocks.slice(anchor?.blocks.length));
    followers.set(anchor, [...(followers.get(anchor) ?? []), ...wrapped]);
  }
  const grafted = own.flatMap((command) => [
    ...(dropped.has(command) ? [] : [withListedTests(command, counterparts.get(command))]),
    ...(followers.get(command) ?? []),
  ]);
  const text = printCommands([...(followers.get(undefined) ?? []), ...grafted]);
  return text === printCommands(own) ? source : text;
}

function isWithin(command: Command, blocks: readonly Block[]): boolean {
  return blocks.every((block, depth) => nameOfBlock(block) === nameOfBlock(command.blocks[depth] ?? []));
}

/** A command in the body of a new function registers nothing by itself, and is left out. */
function wrap(command: Command, blocks: readonly Block[]): Call[] {
  const ends = blocks.map(([opening]) => ({ name: `end${opening?.name}`, args: [] })).reverse();
  return ends.every(({ name }) => BLOCK.test(name)) ? [...blocks.flat(), command, ...ends] : [];
}

/** Whether an edit does more than register new tests, list the product's sources, or describe the project. */
export function changesSetup(path: string, before: string, after: string): boolean {
  const [old, now] = [parseCommands(before), parseCommands(after)];
  const pairs = pairCommands(old, now);
  const kept = new Set(pairs.values());
  const added = now.filter((command) => !pairs.has(command));
  // Among the tests, every source is a test's, whatever its name.
  const listsProduct = (arg: string): boolean => isProductFile(arg) && !isTestPath(path);
  const registrations = findRegistrations(added, old, isTestPath(path));
  const isHarmless = (command: Command): boolean =>
    BLOCK.test(command.name) || isDescription(command) || isSourceList(command, listsProduct);
  const isHarmlessEdit = ([command, previous]: [Command, Command]): boolean => {
    const [gained, lost] = [argsOnlyIn(command, previous), argsOnlyIn(previous, command)];
    if (gained.length + lost.length === 0) return command.args.join() === previous.args.join() || listsFiles(command);
    const isListed = (arg: string): boolean => isProductFile(arg) || namesTest(arg, command);
    return isDescription(command) || (listsFiles(command) && gained.every(isListed) && lost.every(listsProduct));
  };
  return !(
    old.every((command) => kept.has(command) || isHarmless(command)) &&
    added.every((command) => registrations.has(command) || isHarmless(command)) &&
    [...pairs].every(isHarmlessEdit)
  );
}

/** Those of `commands` that add a test, or that adjust one which they add and `others` do not know. */
function findRegistrations(
  commands: readonly Command[],
  others: readonly Command[],
  isAmongTests = false,
): Set<Command> {
  const armed = commands.filter(({ args }) => !args.some((arg) => DISARMS.test(arg)));
  const declared = armed.filter((command) => declaresTest(command, isAmongTests));
  const known = new Set(others.map(subjectOf));
  const names = new Set(declared.map(subjectOf).filter((name) => !known.has(name)));
  const adjusts = ({ name, args }: Command): boolean => {
    if (!ADJUSTS.test(name)) return false;
    if (name === "add_dependencies") return args.some((arg) => names.has(unquote(arg)));
    const end = args.findIndex((arg) => /^PROPERT(Y|IES)$/.test(arg));
    const subjects = args.slice(0, end < 0 ? 1 : end).filter((arg) => !/^(TEST|TARGET|APPEND)$/.test(arg));
    return subjects.every((arg) => names.has(unquote(arg)));
  };
  return new Set([...declared, ...armed.filter(adjusts)]);
}

function declaresTest(command: Command, isAmongTests: boolean): boolean {
  const { name, args } = command;
  const paths = args.map(unquote);
  const namesTestFile = paths.some((path) => /\.\w+$/.test(path) && isTestPath(path));
  if (name === "add_executable") return isAmongTests || namesTestFile;
  if (name === "add_subdirectory") return isAmongTests || isTestPath(`${subjectOf(command)}/`);
  if (COPIES.test(name)) return args.some((arg) => /^COPY(ONLY)?$/.test(arg)) && (isAmongTests || namesTestFile);
  if (LISTS_SOURCES.test(name) && name !== "add_library") {
    const isAddition = name !== "list" || args[0] === "APPEND";
    return isAddition && isSourceList(command, (arg) => namesTest(arg, command) || (isAmongTests && C_FILE.test(arg)));
  }
  // This covers add_test, gtest_discover_tests, and a project's own functions, such as add_unit_test.
  return /test/.test(name) && !ADJUSTS.test(name) && !STEERS.test(name);
}

/** `command`, with the tests that `other` lists in place of those that it lists itself. */
function withListedTests(command: Command, other: Command | undefined): Command {
  if (!other || !listsFiles(command)) return command;
  const dropped = argsOnlyIn(command, other).filter((arg) => namesTest(arg, command));
  const args = command.args.filter((arg) => !dropped.includes(arg));
  for (const arg of argsOnlyIn(other, command).filter((each) => namesTest(each, other))) {
    const before = other.args.slice(0, other.args.indexOf(arg)).findLast((each) => args.includes(each));
    args.splice(before ? args.indexOf(before) + 1 : args.length, 0, arg);
  }
  return { ...command, args };
}

function argsOnlyIn(command: Command, other: Command): string[] {
  return command.args.filter((arg) => !other.args.includes(arg));
}

function listsFiles(command: Command): boolean {
  const { name, args } = command;
  if (name === "list" && args[0] !== "APPEND") return false;
  if (name === "set" || name === "list")
    return !STEERS.test(subjectOf(command)) || args.some((arg) => C_FILE.test(arg));
  return (
    LISTS_SOURCES.test(name) || name === "foreach" || (/test/.test(name) && !ADJUSTS.test(name) && name !== "add_test")
  );
}

/** Whether an argument is a test's file or, in a list of tests, a test's name. */
function namesTest(arg: string, command: Command): boolean {
  const word = unquote(arg);
  if (C_FILE.test(word)) return isTestPath(word);
  const subject = subjectOf(command);
  const listsTests = /^(set|list|foreach)$/.test(command.name) && /test/i.test(`${subject} ${word}`);
  return listsTests && !STEERS.test(subject) && /^(?!(on|off|true|false|yes|no|cache)$)[a-z][\w./-]*$/i.test(word);
}

function isProductFile(arg: string): boolean {
  return C_FILE.test(unquote(arg)) && !isTestPath(unquote(arg));
}

function isSourceList(command: Command, isListed: (arg: string) => boolean): boolean {
  const items = command.args.filter((arg) => !/^(APPEND|PRIVATE|PUBLIC|INTERFACE)$/.test(arg)).slice(1);
  return LISTS_SOURCES.test(command.name) && listsFiles(command) && items.length > 0 && items.every(isListed);
}

function isDescription(command: Command): boolean {
  return DESCRIBES_PROJECT.test(command.name) || (command.name === "set" && /VERSION/.test(subjectOf(command)));
}
