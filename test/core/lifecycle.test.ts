import { expect, test } from "vitest";
import { canMove, movesFrom, STATES, type State } from "../../src/core/lifecycle.ts";
import { authorize, isProgram, mayBePerson, personActor } from "../../src/core/roles.ts";
import { weakest } from "../../src/core/verdicts.ts";

function reachable(start: State, avoiding?: State) {
  const seen = new Set([start]);
  for (const state of seen) for (const next of movesFrom(state)) if (next !== avoiding) seen.add(next);
  return seen;
}

test("every state can be reached, and none is a dead end", () => {
  expect([...reachable("observed")].sort()).toEqual([...STATES].sort());
  expect(STATES.filter((state) => state !== "closed" && !canMove(state, "closed"))).toEqual([]);
});

test("nothing is verified or announced without a release", () => {
  const states = reachable("observed", "released");
  expect([states.has("verified"), states.has("notification_pending")]).toEqual([false, false]);
});

test("fail outranks blocked, which outranks unobserved", () => {
  expect(weakest(["pass", "fail", "blocked"])).toBe("fail");
  expect(weakest(["unobserved", "blocked"])).toBe("blocked");
  expect(weakest(["pass", "unobserved"])).toBe("unobserved");
});

test.each([
  ["collector", "reply"],
  ["triager", "release"],
  ["triager", "reverse_decision"],
  ["worker", "review"],
  ["worker", "release"],
  ["reviewer", "work"],
  ["releaser", "waive"],
  ["maintenance", "release"],
] as const)("a %s may never %s", (role, permission) => {
  expect(() => authorize({ id: "someone", roles: [role] }, permission)).toThrow(/someone may not/);
});

test("the person at the CLI is an owner when listed, or when nobody is", () => {
  const identity = { name: "Maintainer", email: "Maintainer@example.com" };
  expect(personActor(identity, []).roles).toEqual(["owner"]);
  expect(personActor(identity, ["maintainer@example.com"]).roles).toEqual(["owner"]);
  expect(personActor(identity, ["other@example.com"]).roles).not.toContain("owner");
  const ids = [personActor(identity, []).id, "github:ada", "token:ada", "mcp:editor", "agent:worker"];
  expect([ids.filter(mayBePerson), ids.filter(isProgram)]).toEqual([ids.slice(0, 3), ids.slice(2)]);
});
