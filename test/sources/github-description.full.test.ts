import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, onTestFinished, test } from "vitest";
import { installed } from "../support/counterparts.ts";
import { reader } from "./github-stage.ts";
import { githubWorld } from "./github-world.ts";

/** Every kind of request that the source makes, with the stand-in's answer to it. */
async function exchanges() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const app = {
    config: { app: { id: 1, installation_id: 7 } },
    env: { GITHUB_APP_PRIVATE_KEY: privateKey.export({ type: "pkcs1", format: "pem" }) },
  };
  const all = [];
  for (const threads of ["issues", "discussions"]) {
    const isApp = threads === "discussions";
    const world = await githubWorld({ threads, pageSize: 2, appKey: isApp ? publicKey : undefined });
    onTestFinished(world.close);
    const { source, read, send, find } = reader(world, isApp ? app : {});
    const [thread, gone] = [world.post("Bug", { labels: [{ name: "bug" }] }), world.post("Bug", { login: null })];
    world.post("Patch", { isPull: true });
    const parent = world.reply(thread, "Comment");
    for (const fields of [{}, {}, { parent }, { parent }, { parent }]) world.reply(thread, "More", fields);
    world.reply(gone, "Soon gone");
    await read();
    world.remove(gone);
    await send(parent);
    await find(parent);
    await read({ sweep: true });
    await source.examine();
    all.push(...world.exchanges);
  }
  return all;
}

test("REST requests and the stand-in's answers fit GitHub's OpenAPI description", async (context) => {
  const api = JSON.parse(readFileSync(installed(context, "github-api/rest.json"), "utf8"));
  const resolved = (node) =>
    node?.$ref
      ? node.$ref
          .split("/")
          .slice(1)
          .reduce((at, key) => at[key], api)
      : node;
  const schemaOf = (message) => resolved(message)?.content?.["application/json"].schema;

  /** The stand-in leaves out fields that nobody reads, but each that it has must be described, and of that type. */
  function faults(value, node, at) {
    const schema = resolved(node);
    if (!schema) return [`${at} is not described`];
    if (value === null) return schema.nullable ? [] : [`${at} is never null`];
    const options = (schema.oneOf ?? schema.anyOf ?? schema.allOf)?.map((option) => faults(value, option, at));
    if (options) return options.find((found) => found.length === 0) ?? options.flat();
    const type = Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value;
    if (type !== schema.type || schema.enum?.includes(value) === false) return [`${at} cannot be ${value}`];
    if (typeof value !== "object") return [];
    return Object.entries(value).flatMap(([key, part]) =>
      faults(part, schema.items ?? schema.properties?.[key], `${at}.${key}`),
    );
  }

  const used = new Set();
  for (const { request, answer } of await exchanges()) {
    if (request.url.pathname === "/api/graphql") continue;
    const path = request.url.pathname
      .replace("/api/v3", "")
      .replace("acme/app", "{owner}/{repo}")
      .replace(
        /\/(issue|comment|installation)s\/\d+/,
        (_, noun) => `/${noun}s/{${noun}_${noun === "issue" ? "number" : "id"}}`,
      );
    const operation = api.paths[path][request.method.toLowerCase()];
    const parameters = (operation.parameters ?? []).map(resolved);
    const { status = 200, body } = answer;
    used.add(operation.operationId);
    expect(request.headers).toMatchObject({ "x-github-api-version": "2022-11-28", "user-agent": "hearsay" });
    expect([
      ...[...request.url.searchParams].flatMap(([name, text]) =>
        faults(Number(text) || text, parameters.find((known) => known.name === name)?.schema, `${path}?${name}`),
      ),
      ...(request.body ? faults(JSON.parse(request.body), schemaOf(operation.requestBody), `${path} body`) : []),
      ...faults(body, schemaOf(operation.responses[status]), `${path} ${status}`),
    ]).toEqual([]);
  }
  expect(used.size).toBe(11);
});

test("GitHub's GraphQL schema accepts each query, and gives the stand-in's answer to it", async (context) => {
  const file = installed(context, "github-api/graphql.json");
  const { buildClientSchema, graphql } = createRequire(file)("graphql");
  const introspection = JSON.parse(readFileSync(file, "utf8"));
  const schema = buildClientSchema(introspection.data ?? introspection, { assumeValid: true });

  const used = new Set();
  for (const { request, answer } of await exchanges()) {
    if (request.url.pathname !== "/api/graphql") continue;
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
  expect(used.size).toBe(5);
});
