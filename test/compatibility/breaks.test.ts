import { expect, test } from "vitest";
import { z } from "zod";
import { inputBreaks, keysOf, outputBreaks } from "./breaks.ts";
import { inputSchema } from "./schema.ts";

const INPUT = z.strictObject({
  name: z.string().max(10),
  mode: z.enum(["a", "b"]).optional(),
  list: z.array(z.union([z.string(), z.object({ size: z.int() })])).default([]),
});
const breaksOf = (now: z.ZodType) => inputBreaks(inputSchema(INPUT), inputSchema(now), "x");

test.for<[z.ZodType, string]>([
  [INPUT.omit({ mode: true }), "x.mode: is gone"],
  [INPUT.extend({ more: z.string() }), "x.more: is now required"],
  [INPUT.required({ mode: true }), "x.mode: is now required"],
  [INPUT.extend({ mode: z.enum(["a"]).optional() }), "x.mode: no longer takes b"],
  [INPUT.extend({ name: z.string().max(9) }), "x.name: maxLength fell"],
  [INPUT.extend({ name: z.string().regex(/a/) }), "x.name: has another pattern"],
  [INPUT.extend({ list: z.array(z.string()).optional() }), "x.list[]: no longer takes object"],
])("a breaking input is named (%#)", ([now, fault]) => {
  expect(breaksOf(now)).toEqual([fault]);
});

test("an input may gain keys, values and types, and lose limits", () => {
  const wider = INPUT.extend({
    name: z.union([z.number(), z.string()]).optional(),
    mode: z.enum(["a", "b", "c"]).optional(),
    more: z.string().default(""),
  });
  expect(breaksOf(wider)).toEqual([]);
});

test("an output may gain keys, but not lose one or change its type", () => {
  const old = keysOf([{ id: "a", task: null }]);
  expect(outputBreaks(old, keysOf([{ id: "a", task: "t", more: 1 }]), "x")).toEqual([]);
  expect(outputBreaks(old, keysOf([{ id: 1 }]), "x")).toEqual(["x [].id: is now number", "x [].task: is gone"]);
});
