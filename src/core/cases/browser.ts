import { z } from "zod";
import { Text } from "../config/values.ts";
import { asText, exactlyOneOf, InnerPath, oneOrMore, orJust, Url } from "./values.ts";

const MOST_STEPS = 200;
const Pixels = z.int().min(1).max(4096);
const Typed = asText(z.string());

const actions = {
  goto: Text,
  click: Text,
  fill: z.strictObject({ selector: Text, text: Typed }),
  select: z.strictObject({ selector: Text, option: Typed }),
  press: asText(Text),
  wait_for: Text,
};

const Step = z.strictObject(actions).partial().superRefine(exactlyOneOf(actions));
export type Step = z.infer<typeof Step>;

/** A page to open, and what a person would do there. */
export const Visit = orJust(
  "url",
  z.strictObject({
    url: Url,
    viewport: z.strictObject({ width: Pixels, height: Pixels }).optional(),
    steps: z.array(Step).max(MOST_STEPS).optional(),
  }),
);
export type Visit = z.infer<typeof Visit>;

/** How the element that a `page` probe names has to look. */
export const Screenshot = orJust(
  "baseline",
  z.strictObject({
    baseline: InnerPath.endsWith(".png", "expected the name of a .png file, such as cart.png"),
    /** Selectors of what differs from run to run, such as a clock. */
    mask: oneOrMore(Text).optional(),
    /** The share of the pixels that may differ. */
    tolerance: z.number().min(0).lt(1, "expected a share of the pixels below 1, such as 0.01").optional(),
  }),
);
export type Screenshot = z.infer<typeof Screenshot>;
