import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, type TestContext } from "vitest";
import { installed } from "./counterparts.ts";
import type { StandInAnswer, StandInRequest } from "./stand-in.ts";

type Exchange = { request: StandInRequest; answer: StandInAnswer };

const ANYWHERE = { 403: "forbidden", 404: "not_found" };

const isGraphql = ({ request }: Exchange) => request.url.pathname === "/api/graphql";

/** Holds requests and a stand-in's answers to GitHub's OpenAPI description. Returns the operations that they used. */
export function checkRest(context: TestContext, exchanges: Exchange[]): string[] {
  const api = JSON.parse(readFileSync(installed(context, "github-api/rest.json"), "utf8"));
  const resolved = (node) =>
    node?.$ref
      ? node.$ref
          .split("/")
          .slice(1)
          .reduce((at, key) => at[key], api)
      : node;
  const schemaOf = (message) => resolved(message)?.content?.["application/json"]?.schema;

  /** The stand-in leaves out fields that nobody reads, but each that it has must be described, and of that type. */
  function faults(value, node, at) {
    const schema = resolved(node);
    if (!schema) return [`${at} is not described`];
    if (value === null) return schema.nullable ? [] : [`${at} is never null`];
    if (schema.allOf && typeof value === "object") {
      // Each part describes some of the fields.
      const parts = schema.allOf.map(resolved);
      return Object.entries(value).flatMap(([key, field]) =>
        faults(field, parts.find(({ properties }) => properties?.[key])?.properties[key], `${at}.${key}`),
      );
    }
    const options = (schema.oneOf ?? schema.anyOf ?? schema.allOf)?.map((option) => faults(value, option, at));
    if (options) return options.find((found) => found.length === 0) ?? options.flat();
    const type = Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value;
    if (type !== schema.type || schema.enum?.includes(value) === false) return [`${at} cannot be ${value}`];
    if (typeof value !== "object") return [];
    return Object.entries(value).flatMap(([key, part]) =>
      faults(part, schema.items ?? schema.properties?.[key] ?? schema.additionalProperties, `${at}.${key}`),
    );
  }

  /** Of the templates that fit, the one with the fewest placeholders: `issues/comments` is no issue's number. */
  const templateOf = (path: string) =>
    Object.keys(api.paths)
      .filter((template) => new RegExp(`^/api/v3${template.replace(/{\w+}/g, "[^/]+")}$`).test(path))
      .sort((a, b) => a.split("{").length - b.split("{").length)[0];

  const used = new Set<string>();
  for (const { request, answer } of exchanges.filter((exchange) => !isGraphql(exchange))) {
    const path = templateOf(request.url.pathname);
    const operation = api.paths[path][request.method.toLowerCase()];
    const parameters = (operation.parameters ?? []).map(resolved);
    const { status = 200, body } = answer;
    const sent = request.body ? JSON.parse(request.body) : {};
    const bodySchema = schemaOf(operation.requestBody);
    // Any operation may refuse a token or miss its subject, which few descriptions say.
    const response = operation.responses[status] ?? api.components.responses[ANYWHERE[status]];
    used.add(operation.operationId);
    expect(request.headers).toMatchObject({ "x-github-api-version": "2022-11-28", "user-agent": "hearsay" });
    expect([
      ...[...request.url.searchParams].flatMap(([name, text]) =>
        faults(Number(text) || text, parameters.find((known) => known.name === name)?.schema, `${path}?${name}`),
      ),
      ...(request.body ? faults(sent, bodySchema, `${path} body`) : []),
      ...(resolved(bodySchema)?.required ?? []).flatMap((key) => (key in sent ? [] : `${path} body lacks ${key}`)),
      ...(response && body === undefined ? [] : faults(body, schemaOf(response), `${path} ${status}`)),
    ]).toEqual([]);
  }
  return [...used];
}

/** Runs each query against GitHub's GraphQL schema, which has to give the stand-in's data. Returns the queries. */
export async function checkGraphql(context: TestContext, exchanges: Exchange[]): Promise<string[]> {
  const file = installed(context, "github-api/graphql.json");
  const { buildClientSchema, graphql } = createRequire(file)("graphql");
  const introspection = JSON.parse(readFileSync(file, "utf8"));
  const schema = buildClientSchema(introspection.data ?? introspection, { assumeValid: true });

  const used = new Set<string>();
  for (const { request, answer } of exchanges.filter(isGraphql)) {
    const { query, variables } = JSON.parse(request.body);
    used.add(query);
    const result = await graphql({
      schema,
      source: query,
      variableValues: variables,
      rootValue: answer.body.data,
      fieldResolver: (parent, _arguments, _context, { path }) => parent[path.key],
      typeResolver: ({ __typename }) => __typename ?? /\.\.\. on (\w+)/.exec(query)[1],
    });
    expect(result).toEqual({ data: answer.body.data });
  }
  return [...used];
}
