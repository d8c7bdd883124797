import manifest from "../../package.json" with { type: "json" };
import { permits, ROLE_NAMES } from "../core/roles.ts";
import type { Route } from "./routes.ts";

const TEXT = { type: "string" };
const json = (schema: object): object => ({ "application/json": { schema } });
const record = (required: object, optional = {}): object => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});

const FAILURES = {
  400: "The input is wrong; `field` and the message name the field.",
  401: "The token is missing, unknown, expired or revoked.",
  403: "The token's role does not allow it, or the Host or Origin is another site's.",
  404: "An id names nothing that the token may see.",
  409: "The rules or the current state do not allow it.",
  413: "The body is too large.",
  415: "The body is not JSON.",
  429: "There were too many requests; see Retry-After.",
  503: "Something outside the request keeps it from running.",
};

function responses(success: object, status = 200): object {
  const failures = Object.keys(FAILURES).map((code) => [code, { $ref: `#/components/responses/${code}` }]);
  return { [status]: success, ...Object.fromEntries(failures) };
}

const RESULT = { description: "The operation's result.", content: json({}) };
const PAGE = {
  description: "One page of the list.",
  headers: {
    Link: { description: 'The next page, as rel="next", if there is one.', schema: TEXT },
    "Rows-Key": { description: "The key that holds the rows, if the answer is not itself the list.", schema: TEXT },
  },
  content: { ...json({}), "text/csv": { schema: TEXT } },
};
const IDEMPOTENCY_KEY = {
  name: "Idempotency-Key",
  in: "header",
  description: "For 24 hours, a repeat with this key and token gets the first answer and changes nothing.",
  schema: { type: "string", minLength: 1, maxLength: 255 },
};

function describe(route: Route, summary: string | undefined): object {
  const { name, permission, reads, paging, schema, fields } = route;
  const id = name.replace(/\W/g, "_");
  const roles = ROLE_NAMES.filter((role) => permits({ roles: [role] }, permission));
  const shared = {
    summary,
    description: `The same as \`hearsay ${name}\`. Roles: ${roles.join(", ")}.`,
    tags: [name.split(" ")[0]],
    responses: responses(paging ? PAGE : RESULT),
  };
  const required = schema.required ?? [];
  const requestBody = { required: required.length > 0, content: json(schema) };
  if (!reads) return { post: { operationId: id, ...shared, parameters: [IDEMPOTENCY_KEY], requestBody } };
  const parameters = Object.entries(fields).map(([field, type]) => ({
    name: field,
    in: "query",
    required: required.includes(field),
    schema: type,
  }));
  return {
    get: { operationId: `get_${id}`, ...shared, parameters },
    post: { operationId: id, ...shared, requestBody },
  };
}

const OTHER_PATHS = {
  "/api/sign-in": {
    post: {
      operationId: "sign_in",
      summary: "Exchange a sign-in link's code, sent as the bearer, for a token",
      responses: responses({ description: "The token.", content: json(record({ token: TEXT })) }),
    },
  },
  "/api/events": {
    get: {
      operationId: "get_events",
      summary: "Hear `event: change` whenever the store changes",
      responses: responses({ description: "The stream.", content: { "text/event-stream": { schema: TEXT } } }),
    },
  },
};

export function describeApi(routes: readonly Route[], summaries: Record<string, string>): object {
  const content = json({ $ref: "#/components/schemas/Error" });
  return {
    openapi: "3.1.0",
    info: { title: "Hearsay", version: manifest.version, description: manifest.description },
    servers: [{ url: "/" }],
    security: [{ token: [] }],
    paths: {
      ...Object.fromEntries(routes.map((route) => [route.path, describe(route, summaries[route.name])])),
      ...OTHER_PATHS,
    },
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer", description: "From `hearsay token create`." } },
      schemas: { Error: record({ error: record({ code: TEXT, message: TEXT, hint: TEXT }, { field: TEXT }) }) },
      responses: Object.fromEntries(
        Object.entries(FAILURES).map(([status, description]) => [status, { description, content }]),
      ),
    },
  };
}
