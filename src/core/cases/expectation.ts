import { z } from "zod";
import { shorthand } from "../config/shorthand.ts";
import { refuseAt, Text } from "../config/values.ts";
import { listOf } from "../text.ts";
import { Duration } from "../time/duration.ts";
import { Screenshot } from "./browser.ts";
import { asText, Command, exactlyOneOf, HttpRequest, InnerPath, JsonPath, oneOrMore, Pattern } from "./values.ts";

const SqlQuery = z.strictObject({
  database: Text,
  query: Text.refine(
    (query) => !query.includes("'$HEARSAY_HANDLE'"),
    "expected $HEARSAY_HANDLE without quotes; it is a bound parameter",
  ),
});
export type SqlQuery = z.infer<typeof SqlQuery>;

const probes = {
  run: Command.optional(),
  file: Text.optional(),
  http: HttpRequest.optional(),
  sql: SqlQuery.optional(),
  /** A selector, on the page that a browser trigger left open. */
  page: Text.optional(),
  /** What the trigger itself printed or answered. */
  trigger: z.literal(true).optional(),
};

const Probe = shorthand(
  z.literal("trigger"),
  (value) => (value === "trigger" ? { trigger: true } : value),
  z.strictObject({ ...probes, timeout: Duration.optional() }).superRefine(exactlyOneOf(probes)),
);
export type Probe = z.infer<typeof Probe>;

const isExact = (value: unknown): boolean => !Number.isInteger(value) || Number.isSafeInteger(value);

const assertions = {
  exit_code: z.int().min(0).max(255).optional(),
  status: z.int().min(100).max(599).optional(),
  equals: z.unknown().refine(isExact, "expected quotes around a number this long").optional(),
  contains: oneOrMore(asText(z.string().min(1, "expected some text")))
    .refine((parts) => parts.length > 0, "expected some text")
    .optional(),
  matches: asText(Pattern).optional(),
  schema: z
    .record(z.string(), z.unknown())
    .refine((schema) => Object.keys(schema).length > 0, "expected a JSON Schema that says something")
    .optional(),
  golden: InnerPath.optional(),
  screenshot: Screenshot.optional(),
};

/** Every key that is given has to hold. */
const Assertion = z
  .strictObject({ ...assertions, json_path: JsonPath.optional(), tolerance: z.number().min(0).optional() })
  .refine(
    (assertion) => Object.keys(assertions).some((key) => key in assertion),
    `expected at least one of ${listOf(Object.keys(assertions), "or")}`,
  )
  .refine(({ tolerance, equals }) => tolerance === undefined || typeof equals === "number", {
    path: ["tolerance"],
    error: "expected a number in equals beside it",
  });
export type Assertion = z.infer<typeof Assertion>;

const Wait = z.strictObject({
  until: Assertion,
  deadline: Duration,
  every: Duration.optional(),
  backoff: z.number().min(1, "expected a factor of 1 or more").optional(),
});

/** One write target, how it is observed, and what must hold there. */
export const Expectation = z
  .strictObject({ target: Text, probe: Probe, wait: Wait.optional(), assert: Assertion })
  .superRefine(({ probe, wait, assert }, context) => {
    const refuse = (path: string[], message: string): void => refuseAt(context, path, message);
    if (probe.trigger && wait) refuse(["wait"], "the trigger's own output cannot change; wait on another probe");
    if (assert.screenshot && !probe.page) refuse(["assert", "screenshot"], "only a page probe has a screenshot");
    if (wait?.until.screenshot) refuse(["wait", "until", "screenshot"], "wait for text, and assert the screenshot");
    if (probe.trigger) return;
    const refuseMisfits = (path: string[], { exit_code, status }: Assertion): void => {
      if (exit_code !== undefined && !probe.run) refuse([...path, "exit_code"], "only a run probe has an exit code");
      if (status !== undefined && !probe.http) refuse([...path, "status"], "only an http probe has a status");
    };
    refuseMisfits(["assert"], assert);
    if (wait) refuseMisfits(["wait", "until"], wait.until);
  });
export type Expectation = z.infer<typeof Expectation>;
