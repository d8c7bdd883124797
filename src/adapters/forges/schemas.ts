import { z } from "zod";

/** Gitea writes times in its own zone. Stored times are compared as text, so all are turned into UTC. */
export const ForgeTime = z.iso.datetime({ offset: true }).transform((time) => new Date(time).toISOString());

export const Account = z.object({ id: z.number().optional(), login: z.string(), type: z.string().optional() });
