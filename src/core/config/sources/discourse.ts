import { z } from "zod";
import { Address, Text, VariableName } from "../values.ts";
import { everySource } from "./common.ts";

export const DISCOURSE_KEY_VARIABLE = "DISCOURSE_API_KEY";

export const DiscourseSource = z.strictObject({
  kind: z.literal("discourse"),
  url: Address,
  /** Ids of the categories to read, with their subcategories. With none, all are read. */
  categories: z.array(z.int("expected a category's id, the number that ends its address").positive()).default([]),
  /** Whom an "all users" key acts as. */
  username: Text.optional(),
  ...everySource,
  token_env: VariableName.default(DISCOURSE_KEY_VARIABLE),
});
export type DiscourseSource = z.infer<typeof DiscourseSource>;
