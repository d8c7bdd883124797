import { z } from "zod";
import { forbidden } from "../../core/errors.ts";
import { Visibility } from "../../core/records/signal.ts";
import { type Actor, permissionsOf, permits, ROLE_NAMES } from "../../core/roles.ts";
import { operation, projectOperation } from "../operation.ts";
import { ServeSettings } from "./serve.ts";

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
    run: async (settings) => settings,
  }),
};
