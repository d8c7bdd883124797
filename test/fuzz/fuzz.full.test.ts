import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { FINDINGS } from "./findings.ts";
import { Fuzzer } from "./fuzzer.ts";
import { inputAt, type Plan } from "./mutate.ts";
import { COSTLY, TARGETS } from "./targets/index.ts";

const { HEARSAY_FUZZ, HEARSAY_SEED } = process.env;
const HANG_MS = 10_000;
const seed = Number(HEARSAY_SEED ?? (HEARSAY_FUZZ ? Date.now() % 1e6 : 1));
const count = Number(HEARSAY_FUZZ ?? 200);
// On demand, repetitions are long and the cap is tight, so that a quadratic cost stands out from a linear one.
const plan: Plan = HEARSAY_FUZZ ? { seed, length: 60_000, repeatEvery: 4 } : { seed, length: 2000, repeatEvery: 10 };
const capMs = HEARSAY_FUZZ ? 1500 : HANG_MS;

let fuzzer: Fuzzer;
beforeAll(async () => {
  fuzzer = await Fuzzer.build();
});
afterAll(() => fuzzer.stop());

describe(`with HEARSAY_SEED=${seed}, a parser returns or throws a HearsayError`, () => {
  test.for(Object.entries(TARGETS))("%s", { timeout: 0 }, async ([target, { seeds }]) => {
    const inputs = Array.from({ length: COSTLY.has(target) ? count / 4 : count }, (_, index) =>
      inputAt(seeds, plan, index),
    );
    const finding = await fuzzer.run({ target, inputs, capMs });
    expect(finding?.fault, `${JSON.stringify([target, finding?.input])}\n${finding?.fault}`).toBeUndefined();
  });
});

describe("an input that once broke a parser no longer does", () => {
  test.for(FINDINGS)("%s, finding %$", async ([target, input]) => {
    expect(await fuzzer.run({ target, inputs: [input], capMs: HANG_MS })).toBeUndefined();
  });
});

describe("the fuzzer names the input on which a parser", () => {
  test.for([
    ["throws", [["1"], ["{"]], HANG_MS, /SyntaxError/],
    ["hangs", [["", "a", 100, "!"]], 30, /still running/],
    ["grows", [["a"]], HANG_MS, /memory/],
  ] as const)("%s", async ([target, inputs, cap, fault]) => {
    const finding = await fuzzer.run({ target, inputs, capMs: cap });
    expect(finding).toEqual({ input: inputs.at(-1), fault: expect.stringMatching(fault) });
  });
});
