import { expect, test } from "vitest";
import { HearsayError, prove, verify } from "../../src/library/index.ts";
import { FIX, PRODUCT } from "../support/loop.ts";
import { commit, repository } from "../support/repository.ts";

test("prove judges a patch, and reports its progress", async () => {
  const cwd = repository(PRODUCT);
  commit(cwd, FIX);
  const messages: string[] = [];
  const proof = await prove({ cwd, base: "HEAD~1", onProgress: ({ message }) => messages.push(message) });
  expect(proof).toMatchObject({ verdict: "pass", reasons: [] });
  expect(messages).not.toEqual([]);
});

test("a verdict resolves, bad input rejects with its cure, and an abort with its reason", async () => {
  const cwd = repository();
  expect(await verify({ cwd, all: true })).toMatchObject({ verdict: "blocked", cases: [] });
  const error = await verify({ cwd }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(HearsayError);
  expect(error).toMatchObject({ kind: "invalid", code: "invalid_input" });
  await expect(prove({ cwd, base: "HEAD", signal: AbortSignal.abort(new Error("Enough")) })).rejects.toThrow("Enough");
});
