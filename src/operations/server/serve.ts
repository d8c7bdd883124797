import { z } from "zod";
import type { Delivery, Receipt } from "../../core/ports/source.ts";
import { wakeByDelivery } from "../../stages/intake/collect-step.ts";
import { Text } from "../operation.ts";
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

/** Throws unless the store answers a query. */
export async function readStore(session: Session): Promise<void> {
  await (await session.project()).store.db.selectFrom("migrations").select("version").executeTakeFirstOrThrow();
}

/** Not an operation, since it has no actor: the source checks a signature. */
export async function receiveDelivery(session: Session, kind: string, delivery: Delivery): Promise<Receipt> {
  return wakeByDelivery(await session.project(), kind, delivery);
}
