import { z } from "zod";
import { Visibility } from "../records/signal.ts";
import { Duration } from "../time/duration.ts";
import { WEEKDAYS } from "../time/schedule.ts";
import { refuseAt, VariableName } from "./values.ts";

const TIME = 'expected a time of day such as "09:00"';
export const Mailbox = z.email({
  pattern: z.regexes.html5Email,
  error: "expected an address such as team@example.com",
});

/** The keys of every destination. Any that ends in `_env` is withheld from agents and tests. */
const everyDestination = {
  url_env: VariableName,
  name: z
    .string()
    .regex(/^\w[\w.-]{0,63}$/, "expected up to 64 letters, digits, dots and dashes")
    .optional(),
  clearance: Visibility.default("public"),
  /** While watching, how long the first thing that waits is held back for others to join it. */
  window: Duration.default("1m"),
  digest: z.enum(["weekly", "daily", "off"]).default("weekly"),
  digest_day: z.enum(WEEKDAYS).default("monday"),
  digest_at: z
    .string(TIME)
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/, TIME)
    .default("09:00"),
};

const DestinationConfig = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("webhook"), ...everyDestination, secret_env: VariableName.optional() }),
  z.strictObject({ kind: z.literal("slack"), ...everyDestination }),
  z.strictObject({ kind: z.literal("discord"), ...everyDestination }),
  z.strictObject({
    kind: z.literal("email"),
    ...everyDestination,
    to: z.union([Mailbox, z.array(Mailbox).min(1).max(50)], { error: "expected an address, or a list of up to 50" }),
    from: Mailbox.optional(),
    /** In place of a password in the URL. */
    password_env: VariableName.optional(),
  }),
]);
export type DestinationConfig = z.infer<typeof DestinationConfig>;
export type ConfigOf<Kind extends DestinationConfig["kind"]> = Extract<DestinationConfig, { kind: Kind }>;

/** What a destination has been told is kept under this name, so its place in the list and its URL may change. */
export function destinationName({ name, kind, url_env }: DestinationConfig): string {
  return name ?? `${kind}:${url_env}`;
}

/** Whether a message carries the notice's id, by which its receiver can drop a second copy. */
export function carriesId({ kind }: DestinationConfig): boolean {
  return kind === "webhook" || kind === "email";
}

/** The subject of its lease and its failures, and its topic in `doctor`. */
export function noticeSubject(destination: DestinationConfig): string {
  return `notices:${destinationName(destination)}`;
}

export const NoticesConfig = z.array(DestinationConfig).superRefine((destinations, context) => {
  const names = destinations.map(destinationName);
  for (const [index, name] of names.entries()) {
    if (names.indexOf(name) < index)
      refuseAt(context, [index, "name"], `expected a name of its own, since an earlier destination is called ${name}`);
  }
});
