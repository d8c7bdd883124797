import { z } from "zod";
import { refuseAt, Text, VariableName } from "../config/values.ts";
import { isTimeZone } from "../time/calendar.ts";
import { Duration } from "../time/duration.ts";
import { Visit } from "./browser.ts";
import {
  asText,
  Command,
  exactlyOneOf,
  Handle,
  HttpRequest,
  InnerPath,
  oneOrMore,
  orJust,
  Pattern,
  Url,
} from "./values.ts";

const triggers = {
  run: Command.optional(),
  http: HttpRequest.optional(),
  browser: Visit.optional(),
};

/** What starts a case: a command, an HTTP request or a browser visit. */
export const Trigger = z
  .strictObject({ ...triggers, handle: Handle.optional(), timeout: Duration.optional() })
  .superRefine(exactlyOneOf(triggers));
export type Trigger = z.infer<typeof Trigger>;

const Port = asText(
  z.string().regex(/^(\d{1,5}|\$\w+|\$\{\w+\})$/, "expected a number, or a variable such as $HEARSAY_PORT"),
);

const signsOfLife = { port: Port.optional(), http: Url.optional(), log: Pattern.optional(), run: Command.optional() };

const Service = z.strictObject({
  name: Text.optional(),
  run: Command,
  ready: z.strictObject({ ...signsOfLife, deadline: Duration.optional() }).superRefine(exactlyOneOf(signsOfLife)),
});
export type Service = z.infer<typeof Service>;

const Fixture = orJust(
  "path",
  z.strictObject({
    path: InnerPath,
    as: InnerPath.optional(),
    sha256: Text.toLowerCase()
      .regex(/^[0-9a-f]{64}$/, "expected 64 hexadecimal digits")
      .optional(),
  }),
);
export type Fixture = z.infer<typeof Fixture>;

const Variables = z.record(z.string(), asText(z.string())).superRefine((variables, context) => {
  for (const name of Object.keys(variables).filter((key) => !/^(?!HEARSAY_)[A-Za-z_]\w*$/.test(key)))
    refuseAt(context, [name], "expected a variable's name that does not start with HEARSAY_");
});

/** The keys of a case that set up what it runs in, such as ports and the time zone. */
export const surroundings = {
  services: oneOrMore(Service).optional(),
  /** Variables that each get a free port. */
  ports: oneOrMore(VariableName).optional(),
  fixtures: oneOrMore(Fixture).optional(),
  timezone: Text.refine(isTimeZone, "expected a time zone such as UTC or Asia/Tokyo").optional(),
  locale: Text.regex(/^(C|POSIX|[a-z]{2,3}([-_][A-Z]{2})?)(\.[\w-]+)?$/, "expected a locale such as de_DE").optional(),
  env: Variables.optional(),
  /** Cases that share one of these names never run side by side. */
  exclusive: oneOrMore(asText(Text)).optional(),
};
