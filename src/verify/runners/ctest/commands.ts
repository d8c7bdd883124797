/** A comment, a bracket argument, a parenthesis, or an argument that may hold quotes. */
const TOKEN =
  /#\[(=*)\[[\s\S]*?(?:\]\1\]|$)|#.*|\[(=*)\[[\s\S]*?(?:\]\2\]|$)|[()]|(?:"(?:[^"\\]|\\[\s\S]?)*"?|\\[\s\S]?|[^\s()#"\\])+/g;
const OPENS_BLOCK = /^(if|foreach|while|function|macro|block)$/;
const CLOSES_BLOCK = /^end(if|foreach|while|function|macro|block)$/;

/** One call in a CMake file. */
export interface Call {
  /** In lower case. */
  name: string;
  /** As they are written, with their quotes. */
  args: string[];
}

/** The call that opens a condition, a loop or a function, and then each `elseif` or `else` up to the current branch. */
export type Block = readonly Call[];

export interface Command extends Call {
  /** Names the blocks around it, with the one that it opens or closes. */
  scope: string;
  /** The blocks that are open after it, outermost first. */
  blocks: readonly Block[];
}

export function parseCommands(text: string): Command[] {
  const commands: Command[] = [];
  const blocks: Block[] = [];
  let [name, args, depth] = ["", [] as string[], 0];
  for (const [token] of text.matchAll(TOKEN)) {
    if (token.startsWith("#")) continue;
    if (depth === 0) {
      if (token === "(") [args, depth] = [[], 1];
      else name = token.toLowerCase();
      continue;
    }
    if (token === "(") depth++;
    if (token !== ")" || --depth > 0) {
      args.push(token);
      continue;
    }
    if (OPENS_BLOCK.test(name)) blocks.push([{ name, args }]);
    else if (/^else(if)?$/.test(name)) blocks.push([...(blocks.pop() ?? []), { name, args }]);
    const scope = blocks.map(nameOfBlock).join(" ");
    if (CLOSES_BLOCK.test(name)) blocks.pop();
    commands.push({ name, args, scope, blocks: [...blocks] });
  }
  return commands;
}

/** A loop is known by its variable, since its list may grow. */
export function nameOfBlock(block: Block): string {
  return block.map(({ name, args }) => `${name}(${name === "foreach" ? args[0] : args.join(" ")})`).join("");
}

export function printCommands(commands: readonly Call[]): string {
  return commands.map(({ name, args }) => `${name}(${args.join(" ")})\n`).join("");
}

export function unquote(arg: string): string {
  return arg.replace(/^"|"$/g, "");
}

/** The target, test or variable that a command is about. */
export function subjectOf({ args }: Command): string {
  return unquote(args.find((arg) => !/^(NAME|TARGET|APPEND)$/.test(arg)) ?? "");
}

/** For each of `others`, the one of `commands` that is the same or, failing that, has the same subject. */
export function pairCommands(commands: readonly Command[], others: readonly Command[]): Map<Command, Command> {
  const pairs = new Map<Command, Command>();
  const unpaired = new Set(commands);
  for (const detail of [({ args }: Command): string => args.join(" "), subjectOf]) {
    const keyOf = (command: Command): string => `${command.scope}\n${command.name}\n${detail(command)}`;
    const waiting = new Map<string, Command[]>();
    for (const each of unpaired) waiting.set(keyOf(each), [...(waiting.get(keyOf(each)) ?? []), each]);
    for (const other of others.filter((each) => !pairs.has(each))) {
      const match = waiting.get(keyOf(other))?.shift();
      if (!match) continue;
      pairs.set(other, match);
      unpaired.delete(match);
    }
  }
  return pairs;
}
