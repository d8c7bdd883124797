import { expect, test } from "vitest";
import { z } from "zod";
import { OPERATIONS, remoteOperations } from "../../src/operations/index.ts";
import { operation, type RemoteUse, Text } from "../../src/operations/operation.ts";
import { performer } from "../../src/operations/perform.ts";
import { testProject } from "../support/project.ts";
import { SUBJECTS, UNCHECKED_IDS } from "./expected.ts";

const LOOKS_LIKE_AN_ID = /(^|_)ids?$|^(cluster|problem|signal|report|task|proposal|subject)s?$/;

/** Reads get a store without the hidden records, and a caller with private clearance has none hidden. */
const ACTS = remoteOperations().filter(({ reads, clearance }) => !reads && clearance !== "private");

test.for(ACTS)("$name declares each field that takes a record's id", ({ name, input }) => {
  const expected = Object.keys(input.shape).flatMap((field) => {
    const listed = UNCHECKED_IDS[`${name}: ${field}`] ?? SUBJECTS[`${name}: ${field}`] ?? SUBJECTS[field];
    return listed || LOOKS_LIKE_AN_ID.test(field) ? [[field, listed ?? "a kind from expected.ts"]] : [];
  });
  expect(OPERATIONS[name].remote).toHaveProperty("subjects", Object.fromEntries(expected));
});

test("a caller below private clearance gets to an act only through a declared subject that it may see", async () => {
  const { call, importRows, session } = testProject();
  await importRows([
    { title: "Sync stalls", kind: "bug_candidate", visibility: "private" },
    { title: "Toolbar flickers", kind: "bug_candidate", visibility: "public" },
  ]);
  const signals = await call("signal list", {});
  const [hidden, open] = ["private", "public"].map((wanted) => signals.find((each) => each.visibility === wanted));
  const remote = session().as({ id: "token:test", roles: ["owner"], clearance: "public" }, { remote: true });
  function poke(subjects: RemoteUse["subjects"], which: unknown) {
    const input = z.object({ which: Text });
    const definition = operation({ permission: "decide", remote: { subjects }, input, run: async (given) => given });
    return performer({ poke: definition })(remote, "poke", { which: String(which) });
  }
  await expect(poke({}, open?.cluster_id)).rejects.toMatchObject({ code: "not_cleared" });
  await expect(poke({ which: "problem" }, hidden?.cluster_id)).rejects.toMatchObject({ code: "not_found" });
  expect(await poke({ which: "problem" }, open?.cluster_id?.slice(0, 8))).toEqual({ which: open?.cluster_id });
});
