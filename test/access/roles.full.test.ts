import { expect, test } from "vitest";
import { codeOf } from "../../src/core/errors.ts";
import { ROLE_NAMES } from "../../src/core/roles.ts";
import { OPERATIONS, type OperationName, perform, remoteOperations } from "../../src/operations/index.ts";
import { testProject } from "../support/project.ts";
import { serveProject } from "../support/server.ts";
import { ALL_ROLES, ALLOWED, LOCAL_ONLY } from "./expected.ts";

const NAMES = Object.keys(OPERATIONS) as OperationName[];
const OWNER = { id: "token:test", roles: ["owner"] } as const;

test("every operation and role has its expectation", () => {
  expect([...ALLOWED.keys()].sort()).toEqual(NAMES.toSorted());
  expect(ALL_ROLES.toSorted()).toEqual(ROLE_NAMES.toSorted());
  const remote = remoteOperations().map(({ name }) => name);
  expect(NAMES.filter((name) => !remote.includes(name)).sort()).toEqual(LOCAL_ONLY.toSorted());
});

// No operation takes this input, so a caller who is let through is stopped next, before anything runs.
test.for(ALL_ROLES)("the role %s is let through to its own operations and no others", async (role) => {
  const session = testProject().session({ actor: { id: "token:test", roles: [role] } });
  for (const name of NAMES) {
    const local = await perform(session, name, null as never).catch(codeOf);
    const remote = await perform(session.as(await session.actor(), { remote: true }), name, null as never).catch(
      codeOf,
    );
    const passed = LOCAL_ONLY.includes(name) ? "local_only" : "invalid_input";
    expect([local, remote], name).toEqual(
      ALLOWED.get(name)?.includes(role) ? ["invalid_input", passed] : ["forbidden", "forbidden"],
    );
  }
});

test("over HTTP, no token gets 401, the wrong role 403, and a local operation is not there", async () => {
  const served = await serveProject(testProject().dir);
  const status = async (token: string, name: string) => {
    const response = await served.call(token, name.replaceAll(" ", "/"), { no_such_field: 1 });
    await response.arrayBuffer();
    return response.status;
  };
  for (const role of ALL_ROLES) {
    const token = await served.token(role);
    for (const name of NAMES) {
      const expected = LOCAL_ONLY.includes(name) ? 404 : ALLOWED.get(name)?.includes(role) ? 400 : 403;
      expect(await status(token, name), `${role}: ${name}`).toBe(expected);
    }
  }
  for (const name of NAMES) expect(await status("", name), name).toBe(401);
});

test.for([
  ["task claim", { task_id: "t-1", dir: "elsewhere" }, "dir"],
  ["lesson add", { rule: "Say so", check: "true" }, "check"],
  ["run", { watch: true }, "watch"],
  ["verify", { case: ["a"], draft: true }, "draft"],
] as const)("a remote %s is refused a field of the command line", async ([name, input, field]) => {
  const remote = testProject().session().as(OWNER, { remote: true });
  await expect(perform(remote, name, input as never)).rejects.toThrow(`${field}: only the command line`);
});

test("a new field reaches remote callers only once someone has looked at it", async () => {
  const lines = remoteOperations().map(({ name, input }) => `${[`${name}:`, ...Object.keys(input.shape)].join(" ")}\n`);
  await expect(lines.sort().join("")).toMatchFileSnapshot("remote-fields.txt");
});
