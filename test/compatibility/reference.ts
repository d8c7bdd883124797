import type { Command } from "commander";
import { permits, ROLE_NAMES } from "../../src/core/roles.ts";
import { operationRoutes } from "../../src/http/routes.ts";
import { OPERATIONS } from "../../src/operations/index.ts";
import { alternatives, asSchema, propertiesOf, type Schema, valuesOf } from "./schema.ts";
import { COMMANDS, FILE_SCHEMAS, fixedRoutes, PROGRAM } from "./surface.ts";

const code = (text: unknown) => `\`${text}\``;
const prose = (text: string) => text.replace(/(`[^`]*`)|[<*_]/g, (mark, span) => span ?? `\\${mark}`);

function table(headings: string[], rows: string[][]) {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}

function usage(command: Command) {
  const help = command.createHelp();
  return [
    ...command.registeredArguments.map((argument) => [argument.name(), argument.description]),
    ...command.options.map((option) => [option.flags, help.optionDescription(option)]),
  ]
    .map(([term, text = ""]) => `- ${code(term)}: ${prose(text)}`)
    .join("\n");
}

function describeCommand([name, command]: [string, Command]) {
  const line = `hearsay ${name} ${command.usage().replace("[options]", "").trim()}`.trim();
  return [`### ${code(line)}`, `${prose(command.description())}.`, usage(command)].filter(Boolean).join("\n\n");
}

function routeRows() {
  return operationRoutes().map(({ path, reads, permission, fields, schema }) => {
    const roles = ROLE_NAMES.filter((role) => permits({ roles: [role] }, permission));
    const names = Object.keys(fields).map((name) => (schema.required?.includes(name) ? `**${name}**` : name));
    return [
      code(path),
      reads ? "GET, POST" : "POST",
      permission === "read" ? "any that reads" : roles.join(", "),
      names.join(", "),
    ];
  });
}

function remoteUseRows() {
  const operations = Object.entries(OPERATIONS).sort();
  const row = (heading: string, names: string[]) => [heading, names.map(code).join(", ")];
  return [
    row(
      "Command line only",
      operations.flatMap(([name, { remote }]) => (remote ? [] : name)),
    ),
    row(
      "Without some fields",
      operations.flatMap(([name, { remote }]) =>
        remote && "without" in remote ? `${name}: ${remote.without.join(" ")}` : [],
      ),
    ),
    row(
      "Private clearance only",
      operations.flatMap(([name, { remote }]) => (remote && remote.clearance === "private" ? name : [])),
    ),
  ];
}

function aliases() {
  const pairs = PROGRAM.commands.flatMap((noun) =>
    noun.aliases().map((alias) => `${code(alias)} for ${code(noun.name())}`),
  );
  return `You can type ${pairs.join(", and ")}.`;
}

function typesOf(schema: Schema): string[] {
  return alternatives(schema).flatMap((each) => {
    if (each.type === "array") return `list of ${[...new Set(typesOf(asSchema(each.items)))].join(" or ")}`;
    return valuesOf(each)?.map(code) ?? (each.type === "object" ? "mapping" : String(each.type ?? "any"));
  });
}

type Keys = Map<string, { types: Set<string>; defaults: Set<string> }>;

/** A key that several kinds of source or agent share is listed once. */
function collectKeys(schema: Schema, path: string, keys: Keys): Keys {
  for (const each of alternatives(schema)) {
    if (each.items) collectKeys(asSchema(each.items), `${path}[]`, keys);
    if (each.additionalProperties) collectKeys(asSchema(each.additionalProperties), `${path}.*`, keys);
    for (const [name, child] of Object.entries(propertiesOf(each))) {
      const key = path ? `${path}.${name}` : name;
      const entry = keys.get(key) ?? { types: new Set(), defaults: new Set() };
      keys.set(key, entry);
      for (const type of typesOf(child)) entry.types.add(type);
      const written = typeof child.default === "string" ? child.default : JSON.stringify(child.default);
      if (written && !["{}", "[]"].includes(written)) entry.defaults.add(code(written));
      collectKeys(child, key, keys);
    }
  }
  return keys;
}

export function reference() {
  const keys = [...collectKeys(FILE_SCHEMAS.config, "", new Map())].filter(
    ([, { types }]) => [...types].join() !== "mapping",
  );
  const parts = [
    "# Reference",
    "`npm run snapshots` writes this page from the code: [commands](#commands), [routes](#routes), [remote use](#remote-use), [config keys](#config-keys).",
    "## Commands",
    `${aliases()} Every command takes:`,
    usage(PROGRAM),
    ...COMMANDS.map(describeCommand),
    "## Routes",
    `[The HTTP API](api.md) explains tokens, paging and errors, and these routes: ${fixedRoutes().map(code).join(", ")}.`,
    "Each of the others is a command. Fields in bold are required.",
    table(["Path", "Methods", "Roles", "Fields"], routeRows().sort()),
    "## Remote use",
    "Over HTTP and MCP nobody can name a path on the server, choose a command or handle tokens. Every operation that this table leaves out is offered whole.",
    table(["Limit", "Operations"], remoteUseRows()),
    "## Config keys",
    "[hearsay.yaml](config.md) says what they mean. Which keys a source, agent or forge takes depends on its `kind`, and so may a default.",
    table(
      ["Key", "Takes", "Default"],
      keys.map(([key, { types, defaults }]) => [code(key), [...types].join(", "), [...defaults].join(", ")]),
    ),
  ];
  return `${parts.join("\n\n")}\n`;
}
