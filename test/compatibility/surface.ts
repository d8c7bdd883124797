import type { Command } from "commander";
import { buildProgram } from "../../src/cli/program.ts";
import { Case } from "../../src/core/cases/case.ts";
import { Config } from "../../src/core/config/config.ts";
import { fileSchema } from "../../src/core/config/shorthand.ts";
import { Lesson } from "../../src/core/records/lesson.ts";
import { createApp } from "../../src/http/app.ts";
import { operationRoutes } from "../../src/http/routes.ts";
import { Sessions } from "../../src/http/sessions.ts";
import { OPERATIONS } from "../../src/operations/index.ts";
import { ServeSettings } from "../../src/operations/server/index.ts";
import { inputSchema, type Schema } from "./schema.ts";

export const PROGRAM = buildProgram(async () => {});

export const COMMANDS: Array<[string, Command]> = PROGRAM.commands.flatMap((noun): Array<[string, Command]> => {
  const verbs = noun.commands.map((verb): [string, Command] => [`${noun.name()} ${verb.name()}`, verb]);
  return noun.name() in OPERATIONS ? [[noun.name(), noun], ...verbs] : verbs;
});

export const FILE_SCHEMAS = {
  config: { title: "hearsay.yaml", ...fileSchema(Config) },
  case: { title: "A case in hearsay/cases", ...fileSchema(Case) },
  lesson: { title: "A lesson in hearsay/lessons", ...fileSchema(Lesson.partial().required({ rule: true })) },
};

/** The routes that are not operations, as the server registers them. */
export function fixedRoutes(): string[] {
  const sessions = new Sessions({ cwd: "." });
  const app = createApp({ sessions, settings: ServeSettings.parse({}), summaries: {}, engineState: () => "off" });
  const generated = new Set(operationRoutes().map(({ path }) => path));
  const routes = app.routes.filter(
    ({ path, method }) => !generated.has(path) && !path.includes("*") && (method !== "ALL" || path === "/mcp"),
  );
  return [...new Set(routes.map(({ method, path }) => `${method === "ALL" ? "POST" : method} ${path}`))];
}

/** What may be typed after a command, as a schema: arguments by position, and flags by each of their spellings. */
function usageSchema({ registeredArguments, options }: Command): Schema {
  const positions = registeredArguments.map(({ variadic, required }, index) => ({
    name: `argument ${index + 1}`,
    required,
    schema: { enum: variadic ? ["one", "several"] : ["one"] },
  }));
  const flags = options.flatMap(({ long, short, required, argChoices }) => {
    const schema = required ? { type: "string", enum: argChoices } : { type: "boolean" };
    return [long, short].flatMap((name) => (name ? [[name, schema]] : []));
  });
  return {
    properties: Object.fromEntries([...positions.map(({ name, schema }) => [name, schema]), ...flags]),
    required: positions.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** Everything that a user can type, send or configure. */
export function inputs(): Record<string, Schema> {
  return Object.fromEntries([
    ["hearsay", usageSchema(PROGRAM)],
    ...COMMANDS.map(([name, command]) => [`hearsay ${name}`, usageSchema(command)]),
    ...Object.entries(OPERATIONS).map(([name, { input }]) => [`input of ${name}`, inputSchema(input)]),
    ...fixedRoutes().map((route) => [route, {}]),
    ...operationRoutes().flatMap(({ path, reads, schema }) => [
      [`POST ${path}`, schema],
      ...(reads ? [[`GET ${path}`, {}]] : []),
    ]),
    ...Object.entries(FILE_SCHEMAS).map(([name, schema]) => [`${name} file`, schema]),
  ]);
}
