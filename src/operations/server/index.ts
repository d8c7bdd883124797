import { z } from "zod";
import { forbidden } from "../../core/errors.ts";
import type { Delivery, Receipt } from "../../core/ports/source.ts";
import { Visibility } from "../../core/records/signal.ts";
import { type Actor, permissionsOf, permits, ROLE_NAMES } from "../../core/roles.ts";
import { wakeByDelivery } from "../../stages/intake/collect-step.ts";
import { operation, projectOperation, Text } from "../operation.ts";
import type { Session } from "../session.ts";

const PORTS = "expected a whole number from 0 to 65535";
const SITES = "expected a site with no path, such as https://example.com";
const Site = z
  .url({ protocol: /^https?$/, error: SITES, abort: true })
  .refine((url) => new URL(url).href === `${new URL(url).origin}/`, SITES)
  .transform((url) => new URL(url).origin);

export const ServeSettings = z.strictObject({
  port: z.coerce.number(PORTS).int(PORTS).min(0, PORTS).max(65_535, PORTS).default(7433),
  host: Text.default("127.0.0.1"),
  public_url: Site.optional(),
  form_origin: z.array(Site).default([]),
  engine: z.boolean().default(true),
});
export type ServeSettings = z.output<typeof ServeSettings>;
export type ServeInput = z.input<typeof ServeSettings>;

export async function storeVersion(session: Session): Promise<number> {
  return (await session.project()).store.version();
}

export async function isStoreReadable(session: Session): Promise<boolean> {
  const { db } = (await session.project()).store;
  const query = db.selectFrom("migrations").select("version").executeTakeFirst();
  return query.then(Boolean, () => false);
}

/** Not an operation, since it has no actor: the source checks a signature. */
export async function receiveDelivery(session: Session, kind: string, delivery: Delivery): Promise<Receipt> {
  return wakeByDelivery(await session.project(), kind, delivery);
}

export const serverOperations = {
  /** Says as whom a person's agent acts. The command line then serves it. */
  mcp: operation({
    permission: "read",
    remote: false,
    input: z.strictObject({
      role: z.enum(ROLE_NAMES).default("worker"),
      clearance: Visibility.default("public"),
      name: z
        .string()
        .regex(/^[a-z\d][a-z\d._-]{0,63}$/, "expected up to 64 lower-case letters, digits, dots and dashes")
        .optional(),
    }),
    async run({ role, clearance, name }, _session, person): Promise<Actor> {
      // Unnamed, all of a person's agents are one identity, so a change of role alone makes no independent reviewer.
      const agent = { id: `mcp:${name ?? person.id}`, roles: [role], clearance };
      if (permissionsOf(agent).every((permission) => permits(person, permission))) return agent;
      throw forbidden(
        "forbidden",
        `${person.id} does not have the role ${role}, and so cannot give it to an agent.`,
        "Choose another `role`, or ask one of the people listed under `owners` in hearsay.yaml.",
        { field: "role" },
      );
    },
  }),

  /** Checks the caller, the project and the settings. Listening is left to the HTTP face. */
  serve: projectOperation({
    permission: "check",
    remote: false,
    input: ServeSettings,
    refUse: () => "endless",
    run: async (settings) => settings,
  }),
};
